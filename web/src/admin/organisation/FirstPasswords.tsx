import { useQuery } from "@tanstack/react-query";
import { Alert, Button, Progress } from "antd";
import { useState } from "react";
import { api, type Schemas } from "../../api/client";
import { readAll } from "../../api/queries";
import { useMe } from "../../shell/session";
import { Sheet } from "../../ui/Sheet";
import { Loaded } from "../../ui/states";
import { Dialog } from "../parts/Dialog";
import { saveFile } from "../parts/files";
import { useTexts } from "../texts";
import { nameOf } from "./directory";

/** 32 characters, so that a byte picks one evenly. None is easily taken for another. */
const alphabet = "abcdefghijkmnpqrstuvwxyz23456789";
const mostNamed = 20;

const randomPassword = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => alphabet[byte % alphabet.length]).join("");

/** Lets in those who have no password, such as everyone who has just been imported. */
export function FirstPasswords() {
  const t = useTexts();
  const [open, setOpen] = useState(false);
  if (useMe().method === "host") return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>{t("passwords.action")}</Button>
      {open && <Lacking onClose={() => setOpen(false)} />}
    </>
  );
}

function Lacking({ onClose }: { onClose: () => void }) {
  const t = useTexts();
  const lacking = useQuery({
    queryKey: ["admin", "withoutPassword"],
    queryFn: () => readAll((query) => api.get("/users-without-password", { query })),
    staleTime: "static",
    gcTime: 0,
  });
  if (lacking.data?.length) return <Giving users={lacking.data} onClose={onClose} />;
  return (
    <Sheet title={t("passwords.action")} onClose={onClose}>
      <Loaded query={lacking}>{() => <p>{t("passwords.nobody")}</p>}</Loaded>
    </Sheet>
  );
}

function Giving({ users, onClose }: { users: Schemas["User"][]; onClose: () => void }) {
  const t = useTexts();
  const [list] = useState(() => users.map((user) => ({ user, password: randomPassword() })));
  const [given, setGiven] = useState(0);
  // It is plain text, since a spreadsheet would drop the zeros of an id.
  function save() {
    const rows = list.map(({ user, password }) => [nameOf(user), user.id, password]);
    const lines = [[t("people.name"), t("people.id"), t("passwords.password")], ...rows].map((row) => row.join("\t"));
    saveFile(t("passwords.fileName"), new Blob([lines.join("\r\n")], { type: "text/plain" }));
  }
  // The file comes first, so that no password is set and then lost with the page.
  async function give() {
    if (given === 0) save();
    for (const { user, password } of list.slice(given)) {
      await api.put("/users/{id}/password", { path: { id: user.id }, body: { password } });
      setGiven((count) => count + 1);
    }
  }
  if (given === list.length) {
    return (
      <Sheet title={t("passwords.action")} onClose={onClose} command={{ isPending: false, error: null }}>
        <div className="stack">
          <Alert type="success" showIcon title={t("passwords.done", { count: given })} />
          <Button onClick={save}>{t("passwords.again")}</Button>
        </div>
      </Sheet>
    );
  }
  return (
    <Dialog
      title={t("passwords.action")}
      note={t("passwords.note", { count: users.length })}
      confirm={t("passwords.confirm")}
      run={give}
      onDone={() => undefined}
      onClose={onClose}
    >
      <p className="muted">
        {users.slice(0, mostNamed).map(nameOf).join(t("common:separator"))}
        {users.length > mostNamed && "…"}
      </p>
      {given > 0 && <Progress aria-label={t("passwords.action")} percent={Math.floor((100 * given) / list.length)} />}
    </Dialog>
  );
}
