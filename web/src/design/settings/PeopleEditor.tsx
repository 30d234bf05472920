import { Input } from "antd";
import { Choice } from "../../ui/Choice";
import { DepartmentPicker, PersonPicker } from "../../ui/Picker";
import type { Field, People, Selector } from "../design";
import { AddButton, FieldChoice, Options, RemoveButton, Tick } from "./controls";
import { including, useLabelOptions } from "./lists";
import { levelWords } from "./PeopleWords";
import { orNothing, type Patching, patched } from "./patched";
import { type Entry, entriesOf, newEntry, peopleOf, sourcesFor, type Use } from "./people";
import { useTexts } from "./texts";

interface Props {
  value?: People;
  /** Nobody is undefined. */
  onChange: (value: (Selector | string)[] | undefined) => void;
  fields?: Field[];
  use: Use;
}

/** Edits a list of selectors, with those sources of people that its use allows. */
export function PeopleEditor({ value, onChange, fields = [], use }: Props) {
  const t = useTexts();
  const stored = entriesOf(value);
  const entries = stored.length > 0 ? stored : [newEntry("user")];
  const change = (next: Entry[]) => {
    const [only] = next;
    onChange(
      next.length === 1 && only?.source === "user" && !only.users.length ? undefined : orNothing(peopleOf(next)),
    );
  };
  return (
    <div className="stack snug">
      {entries.map((entry, i) => {
        const name = t("people.entry", { number: i + 1 });
        const edit = (next: Entry) => change(entries.with(i, next));
        return (
          <fieldset key={name} className="setting-box" aria-label={name}>
            <div className="row">
              <Options
                aria-label={t("people.sourceLabel")}
                values={[...new Set([...sourcesFor[use], entry.source])]}
                words={(source) => t(`people.source.${source}`)}
                value={entry.source}
                onChange={(source) => edit(newEntry(source))}
              />
              {entries.length > 1 && <RemoveButton name={name} onClick={() => change(entries.toSpliced(i, 1))} />}
            </div>
            {entry.source === "user" ? (
              <PersonPicker multiple value={entry.users} onChange={(users) => edit({ ...entry, users })} />
            ) : (
              <Particulars
                source={entry.source}
                value={entry.selector}
                patch={(patch) => edit({ ...entry, selector: patched(entry.selector, patch) })}
                fields={fields}
                use={use}
              />
            )}
          </fieldset>
        );
      })}
      {stored.length > 0 && (
        <AddButton onClick={() => change([...entries, newEntry(entries.at(-1)?.source === "user" ? "role" : "user")])}>
          {t("people.add")}
        </AddButton>
      )}
    </div>
  );
}

const levels = [1, 2, 3, 4, 5, 6, 7, 8];

type ParticularsProps = Patching<Selector> & { source: Exclude<Entry["source"], "user">; fields: Field[]; use: Use };

function Particulars({ source, value, patch, fields, use }: ParticularsProps) {
  const t = useTexts();
  switch (source) {
    case "leader":
    case "leaders":
    case "reportsTo": {
      const offered = [...new Set([...levels, Number(value[source])])];
      return (
        <>
          <Choice
            aria-label={t("people.levelLabel")}
            options={offered.map((level) => ({ value: String(level), label: levelWords(t, source, level) }))}
            value={String(value[source])}
            onChange={(level) => patch({ [source]: Number(level) })}
          />
          <p className="small muted">{t(`people.help.${source}`)}</p>
        </>
      );
    }
    case "role":
    case "post":
    case "group":
      return (
        <>
          <LabelChoice source={source} value={value} patch={patch} />
          {use !== "starters" && (
            <Tick
              label={t("people.within")}
              checked={Boolean(value.within)}
              onChange={(within) => patch({ within: within ? "applicantDepartment" : undefined })}
            />
          )}
        </>
      );
    case "department":
    case "leaderOf":
      return (
        <>
          <DepartmentPicker
            value={value[source] ? [String(value[source])] : []}
            onChange={([id = ""]) => patch({ [source]: id })}
          />
          {source === "department" ? (
            <p className="small muted">{t("people.help.department")}</p>
          ) : (
            <Levels value={value} patch={patch} />
          )}
        </>
      );
    case "field":
    case "leaderOfField":
      return (
        <>
          <FieldChoice
            fields={fields.filter(({ type }) => type === (source === "field" ? "user" : "department"))}
            value={value[source]}
            onChange={(field) => patch({ [source]: field })}
          />
          {source === "leaderOfField" && <Levels value={value} patch={patch} />}
        </>
      );
    case "expression":
      return (
        <Input
          className="expression"
          aria-label={t("condition.expression")}
          spellCheck={false}
          value={value.expression}
          onChange={({ target }) => patch({ expression: target.value })}
        />
      );
    case "chosenByPrevious":
      return (
        <>
          <p className="small muted">{t("people.help.chosenByPrevious")}</p>
          <Tick
            label={t("people.mustChoose")}
            checked={value.required}
            onChange={(required) => patch({ required: required || undefined })}
          />
        </>
      );
    default:
      return <p className="small muted">{t(`people.help.${source}`)}</p>;
  }
}

function Levels({ value, patch }: Patching<Selector>) {
  const t = useTexts();
  const now = Number(value.levels ?? 1);
  return (
    <Choice
      aria-label={t("people.levelLabel")}
      options={[...new Set([...levels, now])].map((level) => ({
        value: String(level),
        label: level === 1 ? t("people.oneLevel") : t("people.levels", { level }),
      }))}
      value={String(now)}
      onChange={(level) => patch({ levels: level === "1" ? undefined : Number(level) })}
    />
  );
}

function LabelChoice({ source, value, patch }: Patching<Selector> & { source: "role" | "post" | "group" }) {
  const t = useTexts();
  const id = String(value[source]);
  return (
    <Choice
      aria-label={t(`people.label.${source}`)}
      blank={t("choose")}
      options={including(useLabelOptions(`${source}s`), id)}
      value={id}
      onChange={(next) => patch({ [source]: next })}
    />
  );
}
