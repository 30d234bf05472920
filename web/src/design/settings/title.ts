import { labelOf } from "../../form/values";
import type { Field, NamedProcess } from "../design";
import { mention, replaceMentions } from "./syntax";
import type { Texts } from "./texts";

const applicant = `\${applicant.name}`;

/** The title that a blank process begins with. Its name stays text. */
export const usualTitle = (t: Texts, name = "") =>
  t("process.usualTitle", { who: applicant, name: name.replace(/[$#]\{/g, "\\$&") });

/** The changes that give a process another name. A title that nobody has reworded follows it. */
export const renaming = (t: Texts, process: NamedProcess, name?: string) => ({
  name,
  title: process.title === usualTitle(t, process.name) ? usualTitle(t, name) : process.title,
});

/** Something that a title can quote: `[Amount]` as it is shown, and the expression that is stored. */
export interface Quotable {
  label: string;
  shown: string;
  stored: string;
}

// Other fields would print an id, or a whole table.
const readsWell = ({ type, options = [] }: Field) =>
  ["text", "longText", "number", "money", "date"].includes(type) ||
  (type === "choice" && options.every((option) => !option.label || option.label === option.value));

/** A label that two fields share could not be told apart, so it is left out. */
export function quotables(fields: Field[], applicantLabel: string): Quotable[] {
  const all = [
    { label: applicantLabel, stored: applicant },
    ...fields.filter(readsWell).map((field) => ({ label: labelOf(field), stored: mention(field.field) })),
  ];
  return all
    .filter(({ label }) => !/[[\]]/.test(label) && all.filter((other) => other.label === label).length === 1)
    .map((quotable) => ({ ...quotable, shown: `[${quotable.label}]` }));
}

export function showTitle(stored: string, known: Quotable[]): string {
  const shown = (expression: string) => known.find((quotable) => quotable.stored === expression)?.shown;
  return replaceMentions(stored, (field) => shown(mention(field))).replace(
    /(?<!\\)\$\{applicant\.name\}/g,
    (name) => shown(name) ?? name,
  );
}

/** Brackets inside an expression are its own. */
export const storeTitle = (shown: string, known: Quotable[]) =>
  shown.replace(
    /\$\{[^}]*\}|\[[^[\]]*\]/g,
    (part) => known.find((quotable) => quotable.shown === part)?.stored ?? part,
  );
