import { DownOutlined } from "@ant-design/icons";
import { Button, Dropdown, Form, Select } from "antd";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useMe } from "../../shell/session";
import { CommentField, Dialog, required } from "../parts/Dialog";
import { useTexts } from "../texts";
import { isMovable, MoveDialog, type Subject } from "../versions/MoveDialog";

const actions = ["resume", "suspend", "reopen", "jump", "terminate", "abandon", "delete"] as const;

type Action = (typeof actions)[number];

const isDangerous = (action: Action) => action === "terminate" || action === "abandon" || action === "delete";

/** Those of a manager's actions that the server offers. */
export function InstanceActions({ instance, request }: { instance: Schemas["Instance"]; request: Schemas["Request"] }) {
  const t = useTexts();
  const navigate = useNavigate();
  const [chosen, setChosen] = useState<Action>();
  const [moving, setMoving] = useState<Subject>();
  const mayMove = useMe().has("administrator") && isMovable(instance);
  const path = { id: request.instance.id };
  const run = async (action: Action, { to, comment }: { to: string; comment: string }, key: string) => {
    if (action === "jump") return api.post("/instances/{id}/jump", { path, body: { to, comment }, key });
    if (action !== "delete") return api.post(`/instances/{id}/${action}`, { path, body: { comment }, key });
    await api.delete("/instances/{id}", { path, key });
    await navigate("/admin/instances", { replace: true });
  };
  const offered = actions.filter((action) => request.actions.includes(action));
  const endings = offered.filter(isDangerous).map((action) => ({
    key: action,
    danger: action === "delete",
    onClick: () => setChosen(action),
    label: (
      <div className="admin-explained">
        <strong>{t(`steer.${action}`)}</strong>
        <p className="small">{t(`steer.notes.${action}`)}</p>
      </div>
    ),
  }));
  return (
    <div className="row wrap">
      {mayMove && (
        <Button onClick={() => setMoving({ process: instance.process, instances: [instance] })}>
          {t("move.action")}
        </Button>
      )}
      {moving && <MoveDialog subject={moving} onClose={() => setMoving(undefined)} />}
      {offered
        .filter((action) => !isDangerous(action))
        .map((action) => (
          <Button key={action} onClick={() => setChosen(action)}>
            {t(`steer.${action}`)}
          </Button>
        ))}
      {endings.length > 0 && (
        <Dropdown autoFocus trigger={["click"]} menu={{ items: endings }}>
          <Button danger aria-haspopup="menu" icon={<DownOutlined aria-hidden />} iconPlacement="end">
            {t("steer.end")}
          </Button>
        </Dropdown>
      )}
      {chosen && (
        <Dialog
          title={t(`steer.${chosen}`)}
          note={t(`steer.notes.${chosen}`)}
          confirm={t(`steer.${chosen}`)}
          danger={isDangerous(chosen)}
          run={(values: { to: string; comment: string }, key) => run(chosen, values, key)}
          onClose={() => setChosen(undefined)}
        >
          {chosen === "jump" && (
            <Form.Item name="to" label={t("step")} rules={required}>
              <Select
                virtual={false}
                options={request.jumpTargets?.map(({ node, name }) => ({ value: node, label: name || node }))}
              />
            </Form.Item>
          )}
          {chosen !== "delete" && <CommentField needed={chosen === "jump" || chosen === "abandon"} />}
        </Dialog>
      )}
    </div>
  );
}
