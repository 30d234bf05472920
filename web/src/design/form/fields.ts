import { listOf } from "../../form/values";
import type { Field } from "../design";
import { renameIn, renameTotals } from "./expressions";

export type FieldType = Field["type"];

/** Where a field is: by its key, and in a table also by the table's. */
export interface Spot {
  table?: string;
  key: string;
}

/** A spot as the server names it, as in `costs.amount`. A key has no dot. */
export const pathOf = ({ table, key }: Spot) => (table ? `${table}.${key}` : key);

export function spotOf(path: string): Spot {
  const [first = "", second] = path.split(".");
  return second ? { table: first, key: second } : { key: first };
}

export const isNumeric = ({ type }: Field) => type === "number" || type === "money";

const twins: FieldType[][] = [
  ["text", "longText"],
  ["number", "money"],
];

/** Whether two types hold the same values, so that whatever reads one can read the other. */
export const holdTheSame = (a: FieldType, b: FieldType) =>
  a === b || twins.some((pair) => pair.includes(a) && pair.includes(b));

/** A field with the type of a new one, and with those of its settings that still apply. */
export function retyped(old: Field, fresh: Field): Field {
  if (holdTheSame(old.type, fresh.type)) return { ...old, type: fresh.type, decimals: old.decimals ?? fresh.decimals };
  const { field, label, required, help, shownWhen } = old;
  return {
    ...fresh,
    field,
    label,
    required,
    help,
    shownWhen,
    options: fresh.options && (old.options ?? fresh.options),
  };
}

/** Fields in the shape that the server gives them. A file may have bare options, and bounds that are numbers. */
export function regular(fields: Field[]): Field[] {
  const text = (value: unknown) => (value === undefined || value === null ? undefined : String(value));
  return listOf<Field>(fields).map((field) => ({
    ...field,
    min: text(field?.min),
    max: text(field?.max),
    options:
      field?.options &&
      listOf<{ value?: unknown }>(field.options).map((option) =>
        option?.constructor === Object && "value" in option
          ? { ...option, value: String(option.value) }
          : { value: String(option) },
      ),
    columns: field?.columns && regular(field.columns),
  }));
}

/** The fields of the form, or the columns of one of its tables. */
export const groupOf = (fields: Field[], table?: string) =>
  table ? (fields.find(({ field }) => field === table)?.columns ?? []) : fields;

export const fieldAt = (fields: Field[], { table, key }: Spot) =>
  groupOf(fields, table).find(({ field }) => field === key);

export function withGroup(fields: Field[], table: string | undefined, change: (group: Field[]) => Field[]): Field[] {
  if (!table) return change(fields);
  return fields.map((field) => (field.field === table ? { ...field, columns: change(field.columns ?? []) } : field));
}

export const withField = (fields: Field[], { table, key }: Spot, next: Field) =>
  withGroup(fields, table, (group) => group.map((field) => (field.field === key ? next : field)));

/** Moves a field into one of the gaps of its group, of which the first is 0. */
export const moved = (fields: Field[], { table, key }: Spot, gap: number) =>
  withGroup(fields, table, (group) => {
    const others = (part: Field[]) => part.filter(({ field }) => field !== key);
    const moving = group.filter(({ field }) => field === key);
    return [...others(group.slice(0, gap)), ...moving, ...others(group.slice(gap))];
  });

/** The form with another key for a field, also in every rule that reads it. */
export function renamed(fields: Field[], { table, key }: Spot, to: string): Field[] {
  const rewrite = (group: Field[], within?: string): Field[] => {
    // In a row, a column hides the field of the form that has its key.
    const inScope = table ? within === table : !(within && group.some(({ field }) => field === key));
    const rule = (expression?: string) => {
      const next = expression && inScope ? renameIn(expression, key, to) : expression;
      return next && table ? renameTotals(next, table, key, to) : next;
    };
    return group.map((field) => ({
      ...field,
      field: within === table && field.field === key ? to : field.field,
      shownWhen: rule(field.shownWhen),
      computed: rule(field.computed),
      columns: field.columns && rewrite(field.columns, field.field),
    }));
  };
  return rewrite(fields);
}

/** Every field and column, with its spot. */
export const everyField = (fields: Field[], table?: string): { spot: Spot; field: Field }[] =>
  fields.flatMap((field) => [
    { spot: { table, key: field.field }, field },
    ...everyField(field.columns ?? [], field.field),
  ]);

/** The other fields whose rules read a field. A table's own columns do not count. */
export function dependants(fields: Field[], spot: Spot) {
  const after = everyField(renamed(fields, spot, `${spot.key}_`));
  return everyField(fields).filter(({ spot: other, field }, i) => {
    const own = pathOf(other) === pathOf(spot) || other.table === pathOf(spot);
    return !own && (field.computed !== after[i]?.field.computed || field.shownWhen !== after[i]?.field.shownWhen);
  });
}
