import { Alert, App, Button, Input } from "antd";
import { useId, useState } from "react";
import { useBlocker, useNavigate, useParams } from "react-router";
import { api, problemOf } from "../../api/client";
import { refresh, useCommand } from "../../api/queries";
import { ErrorAlert } from "../../ui/errors";
import { Labelled } from "../../ui/Labelled";
import { Page } from "../../ui/Page";
import { Sheet } from "../../ui/Sheet";
import { Empty, Loaded } from "../../ui/states";
import { FormBuilder } from "../form/FormBuilder";
import { patched } from "../settings/patched";
import { type IconName, icons, isEmoji, NodeIcon } from "./NodeIcon";
import { Translations } from "./Translations";
import { useTexts } from "./texts";
import { type NodeType, typeName, useNodeTypes } from "./useNodeTypes";
import { blankType, useOpenedType, useTypeDraft } from "./useTypeDraft";

const catalogue = "/design/types";

export default function TypePage() {
  const { key } = useParams();
  return <Loaded query={useNodeTypes()}>{(all) => <OpenedType key={key} typeKey={key} all={all} />}</Loaded>;
}

function OpenedType({ typeKey, all }: { typeKey?: string; all: NodeType[] }) {
  const t = useTexts();
  const old = useOpenedType(typeKey, all);
  return typeKey && !old ? <Empty text={t("common:notFound")} /> : <TypeForm {...{ old, all }} />;
}

/** A key that is like a topic, and that no type has. */
function keyFor(topic: string, all: NodeType[]) {
  const stem = topic.match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "type";
  let key = stem;
  for (let number = 2; all.some((type) => type.key === key); number++) key = `${stem}-${number}`;
  return key;
}

function TypeForm({ old, all }: { old?: NodeType; all: NodeType[] }) {
  const t = useTexts();
  const { message } = App.useApp();
  const navigate = useNavigate();
  const categories = useId();
  const draft = useTypeDraft(old ?? blankType);
  const { type, setType } = draft;
  const [tried, setTried] = useState(false);
  const patch = (change: Partial<NodeType>) => setType(patched(type, change));
  const topic = type.runs.topic?.trim();

  const finish = () => {
    draft.forget();
    void navigate(catalogue, { state: "finished" });
  };
  const saving = useCommand(
    async (revision: number | undefined) => {
      // A key that is taken would be refused, so a new type looks at the catalogue as it is now.
      const key = type.key || keyFor(topic ?? "", (await api.get("/node-types")).items);
      return api.put("/node-types/{key}", {
        path: { key },
        body: { ...type, key, revision, runs: { ...type.runs, topic } },
      });
    },
    () => {
      void message.success(t("common:saved"));
      finish();
    },
  );
  const leaving = useBlocker(({ nextLocation }) => draft.unsaved && nextLocation.state !== "finished");
  const leave = () => {
    draft.forget();
    leaving.proceed?.();
  };
  const save = (revision = type.revision) => {
    setTried(true);
    if (type.name.trim() && (topic || type.runs.builtin)) saving.mutate(revision, { onError: refresh });
  };
  // A refusal reads the catalogue again, so `old` becomes what the other person saved.
  const stale = old && problemOf(saving.error)?.code === "staleNodeType";
  const theirs = stale && old.revision !== saving.variables ? old : undefined;
  const deleted = problemOf(saving.error)?.code === "nodeTypeDeleted";
  const adopt = () => {
    saving.reset();
    draft.adopt(old ?? blankType);
  };

  const text = (label: string, value: string | undefined, onChange: (text: string) => void, more: More = {}) => (
    <Labelled label={label} {...more} fault={tried && more.required && !value?.trim() ? t("required") : undefined}>
      {(control) => (
        <Input {...control} list={more.list} value={value} onChange={({ target }) => onChange(target.value)} />
      )}
    </Labelled>
  );
  const actions = (
    <Button type="primary" loading={saving.isPending} onClick={() => save()}>
      {t("common:save")}
    </Button>
  );
  return (
    <Page title={old ? typeName(old) : t("add")} back={catalogue} actions={actions}>
      {draft.restored && (
        <Alert
          showIcon
          type="info"
          title={t("restored")}
          action={
            <Button size="small" onClick={adopt}>
              {t("discard")}
            </Button>
          }
        />
      )}
      {!theirs && !deleted && <ErrorAlert error={saving.error} />}
      {deleted && (
        <Sheet title={t("conflict.title")} onClose={saving.reset}>
          <div className="stack">
            <p>{t("conflict.deleted")}</p>
            <Button onClick={() => save(0)}>{t("conflict.addAgain")}</Button>
            <Button danger onClick={finish}>
              {t("conflict.leaveDeleted")}
            </Button>
          </div>
        </Sheet>
      )}
      {theirs && (
        <Sheet title={t("conflict.title")} onClose={saving.reset}>
          <div className="stack">
            <p>{t("conflict.note")}</p>
            <Button onClick={adopt}>{t("conflict.theirs")}</Button>
            <Button danger onClick={() => save(theirs.revision)}>
              {t("conflict.mine")}
            </Button>
          </div>
        </Sheet>
      )}
      <section className="card type-basics" aria-label={t("basics")}>
        {text(t("name"), type.name, (name) => patch({ name }), { required: true })}
        {!type.runs.builtin &&
          text(t("topic"), type.runs.topic, (next) => patch({ runs: { topic: next } }), {
            required: true,
            help: t("topicHelp"),
          })}
        {text(t("category"), type.category, (category) => patch({ category }), { list: categories })}
        {text(t("description"), type.description, (description) => patch({ description }))}
        <datalist id={categories}>
          {[...new Set(all.flatMap(({ category }) => category || []))].map((category) => (
            <option key={category} value={category} />
          ))}
        </datalist>
        <IconChoice value={type.icon} onChange={(icon) => patch({ icon })} />
      </section>
      <section className="stack" aria-label={t("form")}>
        <div>
          <h2>{t("form")}</h2>
          <p className="muted">{t("formHelp")}</p>
        </div>
        <div className="card flush type-builder">
          <FormBuilder fields={type.formConfig} onChange={(formConfig) => patch({ formConfig })} />
        </div>
      </section>
      <Translations value={type} patch={patch} />
      {leaving.state === "blocked" && (
        <Sheet danger title={t("leave")} confirm={t("discard")} onConfirm={leave} onClose={leaving.reset}>
          {t("leaveNote")}
        </Sheet>
      )}
    </Page>
  );
}

interface More {
  required?: boolean;
  help?: string;
  list?: string;
}

function IconChoice({ value, onChange }: { value?: string; onChange: (icon: string) => void }) {
  const t = useTexts();
  return (
    <Labelled group label={t("icon")}>
      {() => (
        <div className="type-icons">
          {(Object.keys(icons) as IconName[]).map((name) => (
            <button
              key={name}
              type="button"
              className="plain"
              aria-label={t(`icons.${name}`)}
              aria-pressed={name === value}
              onClick={() => onChange(name)}
            >
              <NodeIcon name={name} />
            </button>
          ))}
          <Input
            aria-label={t("emoji")}
            placeholder={t("emoji")}
            value={isEmoji(value) ? value : ""}
            onChange={({ target }) => {
              const last = [...new Intl.Segmenter().segment(target.value)].at(-1)?.segment ?? "";
              onChange(isEmoji(last) ? last : "box");
            }}
          />
        </div>
      )}
    </Labelled>
  );
}
