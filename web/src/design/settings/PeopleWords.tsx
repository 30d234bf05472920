import { Fragment } from "react";
import { useName } from "../../api/names";
import { labelOf } from "../../form/values";
import { Names } from "../../ui/Person";
import type { Field, People } from "../design";
import { type Entry, entriesOf, isUnfinished } from "./people";
import { type Texts, useTexts } from "./texts";

export const levelWords = (t: Texts, source: "leader" | "leaders" | "reportsTo", level: number) =>
  level === 1 ? t(`people.first.${source}`) : t(`people.level.${source}`, { level });

/** Who some selectors mean, in words and names, a line for each. */
export function PeopleWords({ people, fields }: { people?: People; fields: Field[] }) {
  const t = useTexts();
  const entries = entriesOf(people).filter((entry) => !isUnfinished(entry));
  return entries.map((entry, i) => (
    <Fragment key={i}>
      {i > 0 && <br />}
      <EntryWords entry={entry} fields={fields} />
      {entry.source !== "user" &&
        Number(entry.selector.levels) > 1 &&
        t("people.upwards", { level: entry.selector.levels })}
    </Fragment>
  ));
}

function EntryWords({ entry, fields }: { entry: Entry; fields: Field[] }) {
  const t = useTexts();
  if (entry.source === "user") return <Names kind="users" ids={entry.users} />;
  const { source, selector } = entry;
  switch (source) {
    case "leader":
    case "leaders":
    case "reportsTo":
      return levelWords(t, source, Number(selector[source]));
    case "field":
    case "leaderOfField": {
      const field = fields.find((other) => other.field === selector[source]);
      return t(`people.named.${source}`, { name: field ? labelOf(field) : selector[source] });
    }
    case "role":
    case "post":
    case "group":
    case "department":
    case "leaderOf":
      return <Members source={source} id={String(selector[source])} narrowed={Boolean(selector.within)} />;
    default:
      return t(`people.source.${source}`);
  }
}

interface MembersProps {
  source: "role" | "post" | "group" | "department" | "leaderOf";
  id: string;
  narrowed: boolean;
}

function Members({ source, id, narrowed }: MembersProps) {
  const t = useTexts();
  const name = useName(source === "leaderOf" ? "departments" : `${source}s`, id);
  const members = t(`people.named.${source}`, { name });
  return narrowed ? t("people.narrowed", { members }) : members;
}
