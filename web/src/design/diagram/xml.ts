/**
 * XML as it was written. A DOM forgets quotes, entities and the space inside tags, so writing one out would change
 * every line of a file in which one value was edited.
 */
export interface Tag {
  name: string;
  /** Each has its source, with the space before it. */
  attributes: { name: string; value: string; source: string }[];
  /** Tags, and the source of all else: text, CDATA and comments. */
  content: (Tag | string)[];
  /** The source from the last attribute to the end of the start tag. */
  opened: string;
  closed: string;
  /** The namespace of each prefix that is in force. The default one is under "". */
  scope: Record<string, string>;
}

export const spaces = {
  bpmn: "http://www.omg.org/spec/BPMN/20100524/MODEL",
  assent: "https://assent-bpm.github.io/bpmn",
  flowable: "http://flowable.org/bpmn",
  activiti: "http://activiti.org/bpmn",
  camunda: "http://camunda.org/schema/1.0/bpmn",
};

const token =
  /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<\/[^>]+>|<([^\s/>!?]+)((?:\s+[^\s=/>]+\s*=\s*(?:"[^"]*"|'[^']*'))*)(\s*\/?>)|[^<]+/sy;
const attribute = /\s+([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const entities: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

const decode = (source: string) =>
  source.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(lt|gt|amp|quot|apos));/gi, (all, code?: string, name = "") =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (entities[name] ?? all),
  );
const encode = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const newTag = (name: string, scope: Tag["scope"]): Tag => ({
  name,
  attributes: [],
  content: [],
  opened: "/>",
  closed: "",
  scope,
});

/** Gives a nameless tag that holds the whole file. It throws if the file is not XML. */
export function parse(source: string): Tag {
  const open: Tag[] = [];
  let parent = newTag("", {});
  for (token.lastIndex = 0; token.lastIndex < source.length; ) {
    const [text, name, attributes = "", opened = ""] = token.exec(source) ?? [];
    if (text === undefined) throw new SyntaxError("not XML");
    if (name) {
      const tag = newTag(name, parent.scope);
      tag.opened = opened;
      for (const [source, name = "", double, single = ""] of attributes.matchAll(attribute)) {
        const value = decode((double ?? single).replace(/\r\n|[\t\n\r]/g, " "));
        tag.attributes.push({ name, value, source });
        if (isDeclaration(name)) tag.scope = { ...tag.scope, [name.slice("xmlns:".length)]: value };
      }
      parent.content.push(tag);
      if (opened.endsWith("/>")) continue;
      open.push(parent);
      parent = tag;
    } else if (text.startsWith("</")) {
      const outer = open.pop();
      if (!outer || text.slice(2, -1).trim() !== parent.name) throw new SyntaxError(`unexpected ${text}`);
      parent.closed = text;
      parent = outer;
    } else parent.content.push(text);
  }
  if (open.length > 0) throw new SyntaxError(`<${parent.name}> is not closed`);
  return parent;
}

export function print(tag: Tag | string): string {
  if (typeof tag === "string") return tag;
  const content = tag.content.map(print).join("");
  if (!tag.name) return content;
  const start = `<${tag.name}${tag.attributes.map(({ source }) => source).join("")}`;
  return content && !tag.closed ? `${start}>${content}</${tag.name}>` : start + tag.opened + content + tag.closed;
}

export const isDeclaration = (name: string) => name === "xmlns" || name.startsWith("xmlns:");
export const prefixOf = (name: string) => name.slice(0, Math.max(0, name.indexOf(":")));
export const localOf = (name: string) => name.slice(name.indexOf(":") + 1);
export const spaceOf = (tag: Tag) => tag.scope[prefixOf(tag.name)];
export const childrenOf = (tag: Tag) => tag.content.filter((part) => typeof part !== "string");
export const descendantsOf = (tag: Tag): Tag[] => childrenOf(tag).flatMap((child) => [child, ...descendantsOf(child)]);

export const named = (parent: Tag, space: string, local: string) =>
  childrenOf(parent).filter((tag) => spaceOf(tag) === space && localOf(tag.name) === local);

/** A name that does not depend on the prefix. */
export const fullName = (tag: Tag, name: string) =>
  prefixOf(name) && !isDeclaration(name) ? `{${tag.scope[prefixOf(name)] ?? prefixOf(name)}}${localOf(name)}` : name;

export const attributeOf = (tag: Tag, full: string) =>
  tag.attributes.find(({ name }) => fullName(tag, name) === full)?.value;

/** Sets an attribute in its place, or with no value removes it. */
export function setAttribute(tag: Tag, name: string, value: string | undefined) {
  const at = tag.attributes.findIndex((old) => fullName(tag, old.name) === fullName(tag, name));
  const old = tag.attributes[at];
  if (old?.value === value) return;
  if (value === undefined) {
    tag.attributes = tag.attributes.toSpliced(at, 1);
    return;
  }
  const quoted = encode(value)
    .replaceAll('"', "&quot;")
    .replace(/[\t\n\r]/g, (space) => `&#${space.charCodeAt(0)};`);
  const lead = old ? old.source.slice(0, old.source.indexOf("=")) : ` ${name}`;
  const made = { name: old?.name ?? name, value, source: `${lead}="${quoted}"` };
  tag.attributes = old ? tag.attributes.with(at, made) : [...tag.attributes, made];
}

const isCData = (part: Tag | string) => typeof part === "string" && part.startsWith("<![CDATA[");
const isText = (part: Tag | string): part is string =>
  isCData(part) || (typeof part === "string" && !part.startsWith("<"));
export const isBlank = (part?: Tag | string): part is string => typeof part === "string" && !part.trim();

export const textOf = (tag: Tag) =>
  tag.content
    .filter(isText)
    .map((part) => (isCData(part) ? part.slice("<![CDATA[".length, -"]]>".length) : decode(part)))
    .join("")
    .replaceAll("\r\n", "\n");

/** Replaces the text. It stays CDATA if it was. */
export function setText(tag: Tag, text: string) {
  const source = tag.content.some(isCData) && !text.includes("]]>") ? `<![CDATA[${text}]]>` : encode(text);
  tag.content = [...tag.content.filter((part) => !isText(part)), source];
}

/** Puts a tag after a sibling, or with none before all, on a line of its own like its neighbour. */
export function insert(parent: Tag, tag: Tag, after?: Tag) {
  const neighbour = after ?? childrenOf(parent)[0];
  const at = neighbour ? parent.content.indexOf(neighbour) : 0;
  const before = parent.content[at - 1];
  const margin = isBlank(before) ? before.replace(/^\s*?(\r?\n[ \t]*)$/, "$1") : "";
  parent.content = after
    ? parent.content.toSpliced(at + 1, 0, margin, tag)
    : parent.content.toSpliced(at, 0, tag, margin);
}

/** Takes a tag out, with its line. */
export function remove(parent: Tag, tag: Tag) {
  const at = parent.content.indexOf(tag);
  parent.content = isBlank(parent.content[at - 1])
    ? parent.content.toSpliced(at - 1, 2)
    : parent.content.toSpliced(at, 1);
}

/** The prefix that a scope has for a namespace, or else one that is free for it. */
export function prefixFor(scope: Tag["scope"], space: "assent" | "flowable"): string {
  const known = Object.keys(scope).find((prefix) => prefix && scope[prefix] === spaces[space]);
  let free: string = space;
  while (free in scope) free += "_";
  return known ?? free;
}
