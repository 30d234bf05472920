const word = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const quoted = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;

// In order: the name that a var: function is given, a text, a member or a function, a variable.
const tokens = new RegExp(
  String.raw`((?:vars?|variables):\w+\(\s*['"])([^'"]*)(['"])|${quoted}|\.\s*${word}|${word}\s*\(|\d\w*|(${word})`,
  "gu",
);
const templates = new RegExp(String.raw`(?<!\\)([$#]\{)((?:${quoted}|[^}'"])*)\}`, "gu");
const reserved = "and or not eq ne lt le gt ge div mod empty true false null instanceof applicant".split(" ");

/** Whether an expression can read a field by this key. */
export const isReadable = (key: string) => new RegExp(`^${word}$`, "u").test(key) && !reserved.includes(key);

/** A bare expression in which a variable has another name. Texts, members and functions stay as they are. */
export const renameIn = (expression: string, from: string, to: string) =>
  expression.replace(tokens, (token, call, name, close, variable) => {
    if (variable === from) return to;
    return name === from ? call + to + close : token;
  });

/** The same in each `${...}` of a text. */
export const renameInText = (text: string, from: string, to: string) =>
  text.replace(templates, (_, open, expression) => `${open}${renameIn(expression, from, to)}}`);

/** Whether an expression has a text, in either kind of quotation marks. */
export const hasText = (expression: string, text: string) =>
  (expression.match(new RegExp(quoted, "g")) ?? []).some(
    (found) => found.slice(1, -1).replace(/\\(.)/g, "$1") === text,
  );

const sums = new RegExp(String.raw`\bsum\(\s*(${word})\s*,\s*['"]([^'"]*)['"]\s*\)`, "gu");

/** A bare expression in which the totals of a column go by its new name. */
export const renameTotals = (expression: string, table: string, from: string, to: string) =>
  expression.replace(sums, (sum, of, column) =>
    of === table && column === from ? formulaText({ kind: "total", table, column: to }) : sum,
  );

export const operators = ["*", "+", "-", "/"] as const;

/** How a computed field gets its value, in the shapes that can be made by clicking. */
export type Formula =
  | { kind: "total"; table: string; column: string }
  | { kind: "days"; range: string; calendar?: string }
  | { kind: "allDays"; range: string }
  | { kind: "arithmetic"; left: string; operator: string; right: string }
  | { kind: "expression"; text: string };

export function formulaOf(text: string): Formula {
  const match = (pattern: string) => text.trim().match(new RegExp(`^${pattern}$`, "u")) ?? [];
  const [, table, column] = match(sums.source);
  if (table && column) return { kind: "total", table, column };
  const [, range, calendar] = match(String.raw`workingDays\(\s*(${word})\s*(?:,\s*'([^'\\]*)'\s*)?\)`);
  if (range) return { kind: "days", range, calendar };
  const [, whole] = match(String.raw`calendarDays\(\s*(${word})\s*\)`);
  if (whole) return { kind: "allDays", range: whole };
  const [, left, operator, right] = match(String.raw`(${word})\s*([-+*/])\s*(${word})`);
  if (left && operator && right) return { kind: "arithmetic", left, operator, right };
  return { kind: "expression", text };
}

const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

export function formulaText(formula: Formula): string {
  switch (formula.kind) {
    case "total":
      return `sum(${formula.table}, ${quote(formula.column)})`;
    case "days":
      return `workingDays(${formula.range}${formula.calendar ? `, ${quote(formula.calendar)}` : ""})`;
    case "allDays":
      return `calendarDays(${formula.range})`;
    case "arithmetic":
      return `${formula.left} ${formula.operator} ${formula.right}`;
    case "expression":
      return formula.text;
  }
}
