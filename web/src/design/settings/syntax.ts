/** The patterns of a name and of a text in quotes, as docs/expressions.md has them. */
export const namePattern = String.raw`[\p{L}_$][\p{L}\p{Nd}\p{M}_$]*`;
export const quotedPattern = String.raw`'(?:[^'\\]|\\['"\\])*'|"(?:[^"\\]|\\['"\\])*"`;

export const quote = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

export const unquote = (quoted: string) => quoted.slice(1, -1).replace(/\\(.)/g, "$1");

/** Reads a field. Its bare name would be an error whenever the applicant leaves it blank. */
export const reading = (field: string) => `var:get(${quote(field)})`;

/** What stands for a field in a text that is evaluated. */
export const mention = (field: string) => `\${${reading(field)}}`;

const mentions = new RegExp(String.raw`(?<!\\)\$\{(?:(${namePattern})|var:get\((${quotedPattern})\))\}`, "gu");

/** Replaces each mention of a field, in either spelling. One for which there is no replacement stays. */
export const replaceMentions = (text: string, replace: (field: string) => string | undefined) =>
  text.replace(mentions, (whole, bare?: string, quoted = "") => replace(bare ?? unquote(quoted)) ?? whole);

/** Whether a text is nothing but a mention of this field. */
export const isMentionOf = (text: string, field: string) => replaceMentions(text, mention) === mention(field);
