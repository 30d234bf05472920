import { LeftOutlined, RollbackOutlined } from "@ant-design/icons";
import { useMutation } from "@tanstack/react-query";
import { Alert, App, Button } from "antd";
import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { problemOf } from "../../api/client";
import { ErrorText } from "../../ui/errors";
import { Page, useTitle } from "../../ui/Page";
import { Empty } from "../../ui/states";
import { useTexts } from "../texts";
import { ConflictSheet } from "./ConflictSheet";
import { basicsOf, isDiagram } from "./draft";
import { type OpenModel, openModel } from "./opening";
import { Panes } from "./Panes";
import { PublishSheet } from "./PublishSheet";
import { editorOf, type Place, tabs } from "./places";
import { ProblemsButton, useCheck } from "./problems";
import { type Editing, useEditing } from "./useEditing";
import { textBoxInUse } from "./useHistory";
import "./editor.css";

/** Someone else has saved or deleted the model since it was opened. */
const isConflict = (error: unknown) => problemOf(error)?.code === "staleModel" || problemOf(error)?.status === 404;

/** The frame around the designers: it saves, checks and publishes one model. */
export function Editor({ opened, narrow }: { opened: OpenModel; narrow: boolean }) {
  const t = useTexts();
  const { message } = App.useApp();
  const navigate = useNavigate();
  const params = useParams();
  const tab = tabs.find((tab) => tab === params.tab) ?? "flow";
  const editing = useEditing(opened);
  const { present: draft, content, unsaved } = editing;
  const basics = useMemo(() => basicsOf(draft), [draft]);
  const check = useCheck(content);
  const [selected, setSelected] = useState<{ flow?: string; form?: string }>({});
  const [sheet, setSheet] = useState<"publish" | "conflict">();
  const name = basics.name || basics.process;
  useTitle(name);

  function show({ tab, id }: Place) {
    setSelected({ ...selected, [tab]: id });
    setSheet(undefined);
    void navigate(editorOf(opened.id, tab), { replace: true });
  }

  const saving = useMutation({ mutationFn: editing.save });
  const save = () =>
    saving.isPending ||
    saving.mutate(undefined, {
      onError: (error) => (isConflict(error) ? setSheet("conflict") : message.error(<ErrorText error={error} />)),
    });
  // The diagram has an undo of its own.
  const undoable = tab !== "try" && !(tab === "flow" && isDiagram(draft));
  useShortcuts({ save, ...(undoable && { undo: editing.undo, redo: editing.redo }) });

  if (narrow) {
    return (
      <Page title={name} back="/design/models">
        <Empty text={t("editor.needsDesk")} />
      </Page>
    );
  }
  return (
    <div className="model-editor">
      <header className="model-head">
        <div className="row">
          <Link to="/design/models" className="model-back" aria-label={t("editor.back")}>
            <LeftOutlined aria-hidden />
          </Link>
          <div className="grow">
            <h1 className="clip">{name}</h1>
            <p className="clip small muted" role="status">
              {t(`editor.state.${stateOf(editing)}`)}
            </p>
          </div>
        </div>
        <nav className="model-tabs" aria-label={t("editor.parts")}>
          {tabs.map((each, i) => (
            <Link key={each} to={editorOf(opened.id, each)} replace aria-current={each === tab ? "page" : undefined}>
              <span aria-hidden>{i + 1}</span>
              {t(`editor.tabs.${each}`)}
            </Link>
          ))}
        </nav>
        <div className="row model-actions">
          {undoable &&
            (["undo", "redo"] as const).map((move) => (
              <Button
                key={move}
                type="text"
                title={t(`editor.${move}`)}
                aria-label={t(`editor.${move}`)}
                icon={<RollbackOutlined aria-hidden className={`model-${move}`} />}
                disabled={!editing[move]}
                onClick={editing[move]}
              />
            ))}
          <ProblemsButton check={check} draft={draft} onShow={show} />
          <Button disabled={!unsaved} loading={saving.isPending} onClick={save}>
            {t("common:save")}
          </Button>
          <Button type="primary" disabled={saving.isPending} onClick={() => setSheet("publish")}>
            {t("publish.action")}
          </Button>
        </div>
      </header>
      <Notices editing={editing} />
      <Panes
        {...{ tab, draft, basics, content, selected }}
        published={Boolean(editing.model.published)}
        problems={check.problems}
        onChange={editing.change}
        onShow={show}
        onSelect={(flow) => setSelected((now) => ({ ...now, flow }))}
      />
      {sheet === "publish" && (
        <PublishSheet
          {...{ check, name, draft }}
          model={editing.model}
          save={editing.save}
          onPublished={editing.setModel}
          onShow={show}
          onError={(error) => isConflict(error) && setSheet("conflict")}
          onClose={() => setSheet(undefined)}
        />
      )}
      {sheet === "conflict" && <ConflictSheet editing={editing} onClose={() => setSheet(undefined)} />}
    </div>
  );
}

function stateOf({ unsaved, model }: Editing) {
  if (unsaved) return "unsaved";
  if (!model.published) return "draft";
  return model.changed ? "changed" : "published";
}

function Notices({ editing }: { editing: Editing }) {
  const t = useTexts();
  const { message } = App.useApp();
  const discard = useMutation({
    mutationFn: () => openModel(editing.model.id),
    onSuccess: (latest) => editing.adopt(latest),
    onError: (error) => void message.error(<ErrorText error={error} />),
  });
  return (
    <>
      {editing.restored && (
        <Alert
          banner
          type="info"
          title={t("editor.restored")}
          action={
            <Button size="small" loading={discard.isPending} onClick={() => discard.mutate()}>
              {t("editor.discard")}
            </Button>
          }
        />
      )}
      {!editing.kept && <Alert banner type="warning" title={t("editor.notKept")} />}
      {editing.model.kind === "graph" && <Alert banner type="info" title={t("editor.graph")} />}
    </>
  );
}

function useShortcuts(commands: Partial<Record<"save" | "undo" | "redo", () => unknown>>) {
  const press = useEffectEvent((event: KeyboardEvent) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
    const key = event.key.toLowerCase();
    let command = key === "s" ? commands.save : undefined;
    // A text box undoes its own typing.
    if ((key === "z" || key === "y") && !textBoxInUse())
      command = key === "y" || event.shiftKey ? commands.redo : commands.undo;
    if (!command) return;
    event.preventDefault();
    command();
  });
  useEffect(() => {
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
}
