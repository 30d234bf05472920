import { useQuery } from "@tanstack/react-query";
import { Alert, Button, Result } from "antd";
import { Link, useNavigate } from "react-router";
import { api, problemOf, type Schemas } from "../../api/client";
import { useCommand } from "../../api/queries";
import { useMe } from "../../shell/session";
import { Sheet } from "../../ui/Sheet";
import { Loaded } from "../../ui/states";
import { useTexts } from "../texts";
import { type Draft, draftOf } from "./draft";
import { type Model, type OpenModel, openModel } from "./opening";
import type { Place } from "./places";
import { editorOf } from "./places";
import { type Check, errorsOf, ProblemList, useCheck } from "./problems";

interface Props {
  model: Model;
  name: string;
  draft: Draft;
  check: Check;
  /** Saves what is unsaved, and gives the revision to publish. */
  save: () => Promise<number>;
  onShow: (place: Place) => void;
  onPublished?: (model: Model) => void;
  onError?: (error: unknown) => void;
  onClose: () => void;
}

/** Shows what stands in the way of publishing, or else publishes. */
export function PublishSheet({ model, name, draft, check, save, onShow, onPublished, onError, onClose }: Props) {
  const t = useTexts();
  const offers = useQuery({ queryKey: ["offers"], queryFn: () => api.get("/processes") });
  const publish = useCommand(
    async (replace: string | undefined, key) =>
      api.post("/models/{id}/publish", { path: { id: model.id }, body: { revision: await save(), replace }, key }),
    (published) => onPublished?.(published.model),
  );
  const title = t("publish.title", { name });

  if (publish.data) {
    const { definition } = publish.data;
    const offered = Boolean(offers.data?.items.some(({ process }) => process === definition.key));
    return (
      <Sheet title={title} onClose={onClose}>
        <Published {...{ definition, offered, onClose }} />
      </Sheet>
    );
  }

  const refusal = problemOf(publish.error);
  const problems = refusal?.problems ?? (check.current ? check.problems : []);
  const blocked = errorsOf(problems).length > 0;
  // The newest version came from elsewhere, and the server wants to hear that it may be superseded.
  const rival = refusal?.code === "keyTaken" || refusal?.code === "deployedOtherwise" ? refusal.params : undefined;
  return (
    <Sheet
      title={title}
      width={560}
      confirm={t(rival ? "publish.replace" : "publish.action")}
      danger={Boolean(rival)}
      disabled={blocked || !(check.current || check.query.isError)}
      command={{ isPending: publish.isPending, error: refusal?.problems || rival ? null : publish.error }}
      onConfirm={() => publish.mutate(rival?.definition, { onError })}
      onClose={onClose}
    >
      <div className="stack">
        {blocked && <Alert type="error" showIcon title={t("publish.blocked")} />}
        {rival && <Alert type="warning" showIcon title={t("publish.rival", { name: rival.name ?? name })} />}
        {!blocked && !rival && <p>{t(model.published ? "publish.again" : "publish.first")}</p>}
        {!blocked && problems.length > 0 && <p className="muted">{t("publish.warned")}</p>}
        {problems.length > 0 && <ProblemList {...{ problems, draft, onShow }} />}
      </div>
    </Sheet>
  );
}

/** Says what has become of the requests under way, and where to go from here. */
function Published(props: { definition: Schemas["Definition"]; offered: boolean; onClose: () => void }) {
  const { definition, offered, onClose } = props;
  const t = useTexts();
  const navigate = useNavigate();
  const mayMove = useMe().has("administrator");
  const key = encodeURIComponent(definition.key);
  const underWay = (
    <>
      <p>{t("publish.underWay")}</p>
      {mayMove ? <Link to={`/admin/processes?process=${key}`}>{t("publish.move")}</Link> : t("publish.askToMove")}
    </>
  );
  return (
    <Result
      className="model-published"
      status="success"
      title={t("publish.done", { version: definition.version })}
      subTitle={definition.version > 1 && underWay}
      extra={
        <>
          {offered && <Button onClick={() => navigate(`/start/${key}`)}>{t("publish.start")}</Button>}
          <Button type="primary" autoFocus onClick={onClose}>
            {t("common:ok")}
          </Button>
        </>
      }
    />
  );
}

/** Publishes a model as it is saved, from outside the editor. */
export function PublishSaved({ id, ...sheet }: { id: string } & Pick<Props, "name" | "onClose">) {
  const t = useTexts();
  const opened = useQuery({
    queryKey: ["design", "publishing", id],
    queryFn: () => openModel(id),
    staleTime: "static",
    gcTime: 0,
  });
  if (opened.data) return <PublishOpened model={opened.data} {...sheet} />;
  return (
    <Sheet title={t("publish.title", { name: sheet.name })} width={560} onClose={sheet.onClose}>
      <Loaded query={opened}>{() => null}</Loaded>
    </Sheet>
  );
}

function PublishOpened({ model, ...sheet }: { model: OpenModel } & Pick<Props, "name" | "onClose">) {
  const navigate = useNavigate();
  return (
    <PublishSheet
      {...sheet}
      model={model}
      draft={draftOf(model.content)}
      check={useCheck(model.content)}
      save={async () => model.revision}
      onShow={({ tab }) => navigate(editorOf(model.id, tab))}
    />
  );
}
