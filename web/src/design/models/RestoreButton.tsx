import { useState } from "react";
import { useNavigate } from "react-router";
import { Dialog } from "../../admin/parts/Dialog";
import { RowButton } from "../../admin/parts/Table";
import { api, type Schemas } from "../../api/client";
import { useMe } from "../../shell/session";
import { editorOf } from "../editor/places";
import { unsavedWork } from "../editor/unsaved";
import { useTexts } from "../texts";

/** Makes a published version the draft of its process, and opens that. */
export function RestoreButton({ definition }: { definition: Schemas["Definition"] }) {
  const t = useTexts();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <RowButton onClick={() => setAsking(true)}>{t("versions.restore")}</RowButton>
      {asking && <RestoreDialog definition={definition} onClose={() => setAsking(false)} />}
    </>
  );
}

interface Props {
  definition: Schemas["Definition"];
  note?: string;
  onClose: () => void;
}

export function RestoreDialog({ definition, note, onClose }: Props) {
  const t = useTexts();
  const me = useMe();
  const navigate = useNavigate();
  const { id, name, key, version } = definition;
  return (
    <Dialog
      title={t("versions.restoreTitle", { name: name || key, version })}
      note={note ?? t("versions.restoreNote")}
      confirm={t("versions.restoreConfirm")}
      run={(_, key) => api.post("/definitions/{process}/model", { path: { process: id }, key })}
      onDone={(model) => {
        unsavedWork(me.id, model.id).forget();
        void navigate(editorOf(model.id));
      }}
      onClose={onClose}
    />
  );
}
