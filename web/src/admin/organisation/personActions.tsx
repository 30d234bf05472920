import { Alert, Form, Input } from "antd";
import { useState } from "react";
import { Link } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useMe } from "../../shell/session";
import { RefusalText } from "../../ui/errors";
import { Sheet } from "../../ui/Sheet";
import { CommentField, Dialog, OnePerson, required } from "../parts/Dialog";
import { useTexts } from "../texts";
import { nameOf } from "./directory";

type User = Schemas["User"];

export type PersonActionName = "password" | "handOver" | "signOut" | "enable" | "disable" | "remove";

const isDangerous = (action: PersonActionName) => action === "disable" || action === "remove";

/** What can be done with someone. Nobody is offered a way to lock themself out. */
export function usePersonActions() {
  const t = useTexts();
  const me = useMe();
  return (user: User) => {
    const actions: PersonActionName[] =
      user.id === me.id
        ? ["handOver"]
        : ["password", "handOver", "signOut", user.disabled ? "enable" : "disable", "remove"];
    return actions
      .filter((key) => me.method !== "host" || (key !== "password" && key !== "signOut")) // the host keeps both
      .map((key) => ({ key, label: t(`people.actions.${key}`), danger: isDangerous(key) }));
  };
}

export function PersonAction({ action, user, onClose }: { action: PersonActionName; user: User; onClose: () => void }) {
  const t = useTexts();
  const [handed, setHanded] = useState<Schemas["BatchResult"]>();
  const path = { id: user.id };
  const confirm = t(`people.actions.${action}`);
  const dialog = {
    title: `${confirm} · ${nameOf(user)}`,
    note: t(`people.notes.${action}`),
    confirm,
    danger: isDangerous(action),
    onClose,
  };
  if (handed) {
    return (
      <Sheet title={dialog.title} onClose={onClose}>
        <div className="stack">
          <Alert
            showIcon
            type={handed.refused.length > 0 ? "warning" : "success"}
            title={t("people.handed", { count: handed.done })}
          />
          {handed.refused.map((refusal) => (
            <p key={`${refusal.instance} ${refusal.task}`}>
              <RefusalText refusal={refusal} />{" "}
              <Link to={`/admin/instances/${refusal.instance}`}>{t("people.openInstance")}</Link>
            </p>
          ))}
        </div>
      </Sheet>
    );
  }
  switch (action) {
    case "password":
      return (
        <Dialog
          {...dialog}
          run={(body: { password: string }) => api.put("/users/{id}/password", { path, body })}
          explain={{ password: t("people.weakPassword") }}
        >
          <Form.Item
            name="password"
            label={t("people.password")}
            rules={[...required, { min: 10, message: t("people.weakPassword") }]}
          >
            <Input.Password autoComplete="new-password" />
          </Form.Item>
        </Dialog>
      );
    case "handOver":
      return (
        <Dialog
          {...dialog}
          run={(body: Schemas["Referral"], key) => api.post("/users/{id}/hand-over", { path, body, key })}
          onDone={setHanded}
        >
          <Form.Item name="to" label={t("tasks.to")} rules={required}>
            <OnePerson exclude={[user.id]} />
          </Form.Item>
          <CommentField />
        </Dialog>
      );
    case "signOut":
      return <Dialog {...dialog} run={() => api.delete("/users/{id}/sessions", { path })} />;
    case "remove":
      return (
        <Dialog
          {...dialog}
          run={() => api.delete("/users/{id}", { path })}
          explain={{ state: t("people.stillNeeded") }}
        />
      );
    default:
      return (
        <Dialog {...dialog} run={() => api.patch("/users/{id}", { path, body: { disabled: action === "disable" } })} />
      );
  }
}
