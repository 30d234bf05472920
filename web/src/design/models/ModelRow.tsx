import { useMutation } from "@tanstack/react-query";
import { App, Button } from "antd";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { Dialog } from "../../admin/parts/Dialog";
import { saveFile } from "../../admin/parts/files";
import { MoreMenu } from "../../admin/parts/Table";
import { api } from "../../api/client";
import { refresh } from "../../api/queries";
import { useMe } from "../../shell/session";
import { ErrorText } from "../../ui/errors";
import { colourOf, PersonName } from "../../ui/Person";
import { Tag } from "../../ui/Tag";
import { Time } from "../../ui/Time";
import { draftOf } from "../editor/draft";
import { openModel } from "../editor/opening";
import { PublishSaved } from "../editor/PublishSheet";
import { editorOf } from "../editor/places";
import { unsavedWork } from "../editor/unsaved";
import { useTexts } from "../texts";
import { createCopy } from "./creating";
import { RestoreDialog } from "./RestoreButton";
import type { Row } from "./rows";

type Ask = "publish" | "switch" | "delete" | "restore";

/** One process in the list, with all that can be done to it. */
export function ModelRow({ row }: { row: Row }) {
  const t = useTexts();
  const { message } = App.useApp();
  const navigate = useNavigate();
  const { key, name, model, live } = row;
  const unsaved = unsavedWork(useMe().id, row.id);
  const [asking, setAsking] = useState<Ask>();
  const close = () => setAsking(undefined);
  const errand = useMutation({
    mutationFn: (run: () => Promise<unknown>) => run(),
    onError: (error) => void message.error(<ErrorText error={error} />),
  });
  const verb = live?.disabled ? "enable" : "disable";

  async function edit() {
    const { id } = model ?? (await api.post("/definitions/{process}/model", { path: { process: row.id } }));
    await navigate(editorOf(id));
  }
  async function download(format: "source" | "bpmn") {
    const file = await api.blob("/models/{id}/export", { path: { id: row.id }, query: { format } });
    saveFile(`${key || "process"}.${format === "bpmn" ? "bpmn" : "json"}`, file);
  }
  async function copy() {
    await createCopy(draftOf((await openModel(row.id)).content), t);
    await refresh();
  }
  const choices = [
    model?.changed && { label: t("publish.action"), choose: () => setAsking("publish") },
    live && {
      label: t("admin:processes.versions"),
      choose: () => navigate(`/admin/processes?process=${encodeURIComponent(key)}`),
    },
    model && { label: t("models.copy"), choose: () => errand.mutate(copy) },
    model &&
      model.kind !== "bpmn" && {
        label: t("models.exportSource"),
        choose: () => errand.mutate(() => download("source")),
      },
    model && { label: t("models.exportBPMN"), choose: () => errand.mutate(() => download("bpmn")) },
    live && { label: t(`admin:${verb}`), choose: () => setAsking("switch") },
    model && { label: t("models.delete"), danger: true, choose: () => setAsking("delete") },
  ].filter((choice) => typeof choice === "object");

  return (
    <li className="model" aria-label={name}>
      <span aria-hidden className="avatar" data-initials={[...name][0]} style={{ background: colourOf(key) }} />
      <div className="grow">
        <h3 className="clip">{model ? <Link to={editorOf(model.id)}>{name || t("models.unnamed")}</Link> : name}</h3>
        <p className="clip small muted">{model?.description}</p>
      </div>
      <div className="row wrap model-standing">
        {live && (
          <Tag tone={live.disabled ? "grey" : "green"}>
            {t(live.disabled ? "models.disabled" : "models.live", { version: live.version })}
          </Tag>
        )}
        {!live && <Tag tone="blue">{t("models.draft")}</Tag>}
        {live && model?.changed && <Tag tone="orange">{t("models.changed")}</Tag>}
        {live && model && model.published !== live.id && <Tag tone="orange">{t("models.behind")}</Tag>}
        {unsaved.read() && <Tag tone="orange">{t("editor.state.unsaved")}</Tag>}
      </div>
      <p className="clip small muted model-touched">
        <Time at={model?.updated ?? live?.deployed} />
        {model?.updatedBy && (
          <>
            {" · "}
            <PersonName id={model.updatedBy} />
          </>
        )}
      </p>
      <div className="row model-buttons">
        <Button
          type="link"
          size="small"
          disabled={errand.isPending}
          onClick={() => (row.twin ? setAsking("restore") : errand.mutate(edit))}
        >
          {t("admin:edit")}
        </Button>
        <MoreMenu
          name={name}
          choices={choices.map(({ label, danger }) => ({ key: label, label, danger }))}
          onChoose={(key) => choices.find(({ label }) => label === key)?.choose()}
        />
      </div>
      {asking === "publish" && <PublishSaved id={row.id} name={name} onClose={close} />}
      {asking === "restore" && live && (
        <RestoreDialog definition={live} note={t("versions.replacesTwin", { name: row.twin ?? "" })} onClose={close} />
      )}
      {asking === "switch" && live && (
        <Dialog
          title={name}
          note={t(`models.${verb}Note`)}
          confirm={t(`admin:${verb}`)}
          danger={!live.disabled}
          run={(_, key) => api.post(`/definitions/{process}/${verb}`, { path: { process: live.id }, key })}
          onClose={close}
        />
      )}
      {asking === "delete" && (
        <Dialog
          danger
          title={t("models.deleteTitle", { name })}
          note={t(live ? "models.deleteLiveNote" : "models.deleteNote")}
          confirm={t("models.delete")}
          run={(_, key) => api.delete("/models/{id}", { path: { id: row.id }, key }).then(unsaved.forget)}
          onClose={close}
        />
      )}
    </li>
  );
}
