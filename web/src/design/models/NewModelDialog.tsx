import {
  AccountBookOutlined,
  CoffeeOutlined,
  OrderedListOutlined,
  PartitionOutlined,
  ShoppingCartOutlined,
} from "@ant-design/icons";
import { Form, Input } from "antd";
import { useState } from "react";
import { useNavigate } from "react-router";
import { Dialog, exists, refuseTaken } from "../../admin/parts/Dialog";
import { api } from "../../api/client";
import { useMe } from "../../shell/session";
import { editorOf } from "../editor/places";
import { freshKey, processKey } from "../names";
import { useTexts as useSettingsTexts } from "../settings/texts";
import { usualTitle } from "../settings/title";
import { useTexts } from "../texts";
import { type Beginning, createModel } from "./creating";
import { templateNames } from "./templates";

const icons = {
  steps: OrderedListOutlined,
  diagram: PartitionOutlined,
  leave: CoffeeOutlined,
  expense: AccountBookOutlined,
  purchase: ShoppingCartOutlined,
};

type Values = { name: string; process: string };

/** Makes a model, blank or from a template, and opens it. */
export function NewModelDialog({ onClose }: { onClose: () => void }) {
  const t = useTexts();
  const settingsTexts = useSettingsTexts();
  const me = useMe();
  const navigate = useNavigate();
  const [form] = Form.useForm<Values>();
  const [from, setFrom] = useState<Beginning>("steps");
  const [initial] = useState(() => ({ process: freshKey("process") }));
  const suggestion = (from: Beginning) => (from === "steps" || from === "diagram" ? "" : t(`templates.${from}.name`));

  function choose(next: Beginning) {
    if ((form.getFieldValue("name") ?? "") === suggestion(from)) form.setFieldsValue({ name: suggestion(next) });
    setFrom(next);
  }
  async function run({ name, process }: Values, key: string) {
    // A new model with the key of a published process would be published over it.
    refuseTaken(await exists(api.get("/definitions/{process}", { path: { process } })));
    const basics = { process, name: name.trim(), title: usualTitle(settingsTexts, name.trim()), managers: [me.id] };
    return createModel(from, basics, t, key);
  }
  const group = (legend: string, beginnings: readonly Beginning[]) => (
    <fieldset className="bare" aria-label={legend}>
      <p className="field-label" aria-hidden>
        {legend}
      </p>
      <div className="beginnings">
        {beginnings.map((each) => {
          const Icon = icons[each];
          return (
            <label key={each} className="beginning">
              <input type="radio" name="beginning" checked={each === from} onChange={() => choose(each)} />
              <strong className="row">
                <Icon aria-hidden />
                {t(`templates.${each}.name`)}
              </strong>
              <span className="small muted">{t(`templates.${each}.description`)}</span>
            </label>
          );
        })}
      </div>
    </fieldset>
  );
  return (
    <Dialog
      {...{ form, initial, run, onClose }}
      title={t("models.new")}
      width={720}
      confirm={t("models.create")}
      explain={{ duplicate: t("models.keyTaken") }}
      onDone={({ id }) => navigate(editorOf(id, from === "diagram" ? "flow" : "form"))}
    >
      {group(t("models.blank"), ["steps", "diagram"])}
      {group(t("models.templates"), templateNames)}
      <Form.Item
        name="name"
        label={t("admin:name")}
        rules={[{ required: true, whitespace: true, message: t("admin:required") }]}
      >
        <Input autoComplete="off" maxLength={100} />
      </Form.Item>
      <details className="models-advanced">
        <summary>{t("models.forDevelopers")}</summary>
        <Form.Item
          name="process"
          label={t("models.key")}
          extra={t("models.keyHelp")}
          rules={[{ required: true }, { pattern: processKey, message: t("models.badKey") }]}
        >
          <Input className="admin-code" autoComplete="off" maxLength={100} />
        </Form.Item>
      </details>
    </Dialog>
  );
}
