import { useQuery } from "@tanstack/react-query";
import { Alert, App } from "antd";
import dayjs from "dayjs";
import { useNavigate } from "react-router";
import { problemOf } from "../../api/client";
import { useName } from "../../api/names";
import { useCommand } from "../../api/queries";
import { Sheet } from "../../ui/Sheet";
import { Loaded } from "../../ui/states";
import { createCopy } from "../models/creating";
import { useTexts } from "../texts";
import { combine, draftOf } from "./draft";
import { openModel } from "./opening";
import { editorOf } from "./places";
import type { Editing } from "./useEditing";

/** The ways on for someone whose save was refused, since another had saved or deleted the model first. */
export function ConflictSheet({ editing, onClose }: { editing: Editing; onClose: () => void }) {
  const t = useTexts();
  const { message } = App.useApp();
  const navigate = useNavigate();
  const { id } = editing.model;
  const latest = useQuery({
    queryKey: ["design", "latest", id],
    queryFn: () => openModel(id).catch((error) => (problemOf(error)?.status === 404 ? null : Promise.reject(error))),
    gcTime: 0,
  });
  const who = useName("users", latest.data?.updatedBy) || t("conflict.someone");
  const copy = useCommand(
    (_: undefined) => createCopy(editing.present, t),
    (model) => {
      editing.forget();
      void message.success(t("conflict.copied"));
      return navigate(editorOf(model.id), { replace: true });
    },
  );
  const way = (name: "combine" | "copy" | "theirs", choose: () => void) => (
    <button type="button" className="plain conflict-way" disabled={copy.isPending} onClick={choose}>
      <strong>{t(`conflict.${name}`)}</strong>
      <span className="small muted">{t(`conflict.${name}Note`)}</span>
    </button>
  );
  return (
    <Sheet title={t("conflict.title")} width={520} command={copy} onClose={onClose}>
      <Loaded query={latest}>
        {(theirs) => {
          const combined = theirs && combine(draftOf(editing.base.content), editing.present, draftOf(theirs.content));
          const when = dayjs(theirs?.updated).format(t("common:time.thisYear"));
          return (
            <div className="stack">
              <Alert
                type="warning"
                showIcon
                title={theirs ? t("conflict.saved", { who, when }) : t("conflict.deleted")}
              />
              {combined &&
                way("combine", () => {
                  editing.adopt(theirs, combined);
                  onClose();
                })}
              {way("copy", () => copy.mutate(undefined))}
              {theirs &&
                way("theirs", () => {
                  editing.adopt(theirs);
                  onClose();
                })}
            </div>
          );
        }}
      </Loaded>
    </Sheet>
  );
}
