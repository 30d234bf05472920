import {
  attributeOf,
  childrenOf,
  descendantsOf,
  fullName,
  insert,
  isDeclaration,
  localOf,
  parse,
  prefixOf,
  print,
  remove,
  setAttribute,
  setText,
  spaceOf,
  spaces,
  type Tag,
  textOf,
} from "./xml";

/**
 * bpmn-js writes a file in its own way, and leaves out comments and whatever it cannot read. So what it writes is
 * never kept. Given what it wrote before any edit, this gives a function that finds the edits in what it writes later,
 * and makes only those in the original.
 */
export function keeping(original: string, unedited: string): (edited: string) => string {
  const base = parse(unedited);
  const baseById = byId(base);
  return (edited) => {
    const file = parse(original);
    const [root, before, after] = [file, base, parse(edited)].map((tag) => childrenOf(tag)[0]);
    if (root && before && after) new Merge(root, byId(file), baseById).change(root, before, after);
    return print(file);
  };
}

/** bpmn-js writes a formalExpression as an expression with a type. */
const kindOf = (tag: Tag) => `{${spaceOf(tag)}}${localOf(tag.name).replace("formalExpression", "expression")}`;

/** Of several tags with one id, the first. */
function byId(file: Tag): Map<string | undefined, Tag> {
  const identified = descendantsOf(file).filter((tag) => spaceOf(tag) === spaces.bpmn && attributeOf(tag, "id"));
  return new Map(identified.reverse().map((tag) => [attributeOf(tag, "id"), tag]));
}

const references = ["incoming", "outgoing", "flowNodeRef"];

/** The children of a tag, each by what tells it from the others in all three files. */
function keyed(parent: Tag): Map<string, Tag> {
  const counts = new Map<string, number>();
  return new Map(
    childrenOf(parent).map((tag) => {
      const mark = references.includes(localOf(tag.name))
        ? textOf(tag).trim()
        : (attributeOf(tag, "id") ?? attributeOf(tag, "bpmnElement"));
      const key = `${kindOf(tag)} ${mark}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return [`${key} ${counts.get(key)}`, tag];
    }),
  );
}

class Merge {
  constructor(
    private readonly root: Tag,
    private readonly originals: Map<string | undefined, Tag>,
    private readonly bases: Map<string | undefined, Tag>,
  ) {}

  /** Does to a tag of the original what turned one of bpmn-js's tags into the other. */
  change(tag: Tag, before: Tag, after: Tag) {
    if (print(before) === print(after)) return;
    this.changeAttributes(tag, before, after);
    if (textOf(before).trim() !== textOf(after).trim()) setText(tag, textOf(after));

    const [own, old, now] = [keyed(tag), keyed(before), keyed(after)];
    let previous: Tag | undefined;
    for (const [key, child] of now) {
      const [kept, base] = [own.get(key), old.get(key)];
      if (kept) this.change(kept, base ?? { ...child, attributes: [], content: [] }, child);
      if (kept || (base && print(base) === print(child))) {
        previous = kept ?? previous;
        continue;
      }
      const made = this.adopt(child, tag.scope);
      insert(tag, made, previous);
      previous = made;
    }
    for (const [key, child] of own) if (old.has(key) && !now.has(key)) remove(tag, child);
  }

  private changeAttributes(tag: Tag, before: Tag, after: Tag) {
    for (const { name } of tag.attributes) {
      const full = fullName(tag, name);
      const gone = attributeOf(before, full) !== undefined && attributeOf(after, full) === undefined;
      if (gone && !isDeclaration(name)) setAttribute(tag, name, undefined);
    }
    for (const { name, value } of after.attributes) {
      if (isDeclaration(name) || attributeOf(before, fullName(after, name)) === value) continue;
      this.declare(tag, after, { name, value });
      setAttribute(tag, name, value);
    }
  }

  /** What to write for a tag that is new in its place. One that was moved there keeps its text. */
  private adopt(tag: Tag, scope: Tag["scope"]): Tag {
    const id = attributeOf(tag, "id");
    const [moved, base] = [this.originals.get(id), this.bases.get(id)];
    if (moved && base && kindOf(moved) === kindOf(tag)) {
      this.change(moved, base, tag);
      for (const [prefix, space] of Object.entries(moved.scope))
        if (scope[prefix] !== space && !this.root.scope[prefix]) setAttribute(moved, declarationOf(prefix), space);
      return moved;
    }
    const made = { ...tag, scope: { ...scope } };
    for (const { name, value } of tag.attributes)
      if (isDeclaration(name)) made.scope[name.slice("xmlns:".length)] = value;
    this.bind(made, prefixOf(tag.name), spaceOf(tag));
    for (const attribute of tag.attributes) this.declare(made, tag, attribute);
    made.content = tag.content.map((part) => (typeof part === "string" ? part : this.adopt(part, made.scope)));
    return made;
  }

  /** Declares the prefixes of an attribute that is taken from one of bpmn-js's tags. */
  private declare(tag: Tag, from: Tag, { name, value }: { name: string; value: string }) {
    const prefixes = [prefixOf(name), name === "xsi:type" ? prefixOf(value) : ""];
    for (const prefix of prefixes) if (prefix) this.bind(tag, prefix, from.scope[prefix]);
  }

  private bind(tag: Tag, prefix: string, space?: string) {
    if (!space || tag.scope[prefix] === space) return;
    const free = prefix && !tag.scope[prefix] && (this.root.scope[prefix] ?? space) === space;
    const holder = free ? this.root : tag;
    setAttribute(holder, declarationOf(prefix), space);
    for (const reached of [holder, tag]) reached.scope = { ...reached.scope, [prefix]: space };
  }
}

const declarationOf = (prefix: string) => (prefix ? `xmlns:${prefix}` : "xmlns");
