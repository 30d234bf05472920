import type { ProcessSettings } from "../design";
import { readSettings, writeSettings } from "./settingsText";
import {
  attributeOf,
  childrenOf,
  descendantsOf,
  insert,
  localOf,
  named,
  newTag,
  parse,
  prefixFor,
  print,
  remove,
  setAttribute,
  setText,
  spaces,
  type Tag,
  textOf,
} from "./xml";

export type Process = ProcessSettings & { process: string; name?: string; category?: string; description?: string };

const ownId = `{${spaces.assent}}id`;

/** The file, and its first executable process. */
function open(xml: string) {
  let file: Tag;
  try {
    file = parse(xml);
  } catch {
    return undefined;
  }
  const [root] = childrenOf(file);
  const all = root ? named(root, spaces.bpmn, "process") : [];
  const process = all.find((tag) => attributeOf(tag, "isExecutable") !== "false") ?? all[0];
  if (!root || !process) return undefined;
  const [documentation] = named(process, spaces.bpmn, "documentation");
  const [extensions] = named(process, spaces.bpmn, "extensionElements");
  const [settings] = extensions ? named(extensions, spaces.assent, "settings") : [];
  return { file, root, process, documentation, extensions, settings };
}

type Parts = NonNullable<ReturnType<typeof open>>;

function read({ root, process, documentation, settings }: Parts): Process {
  const category = attributeOf(root, "targetNamespace");
  return {
    ...readSettings(settings ? textOf(settings) : ""),
    process: attributeOf(process, ownId) ?? attributeOf(process, "id") ?? "",
    name: attributeOf(process, "name"),
    category: category === spaces.assent ? undefined : category,
    description: documentation && textOf(documentation),
  };
}

/** What a BPMN file says of its process as a whole. */
export function readProcess(xml: string): Process {
  const parts = open(xml);
  return parts ? read(parts) : { process: "" };
}

/** Makes a file say what readProcess would give. All else in it stays as it was written. */
export function writeProcess(xml: string, { process: key, name, category, description, ...rest }: Process): string {
  const parts = open(xml);
  if (!parts) return xml;
  const { file, root, process } = parts;
  const old = read(parts);
  if (key !== old.process) writeKey(parts, key);
  if (name !== old.name) setAttribute(process, "name", name || undefined);
  if (category !== old.category) setAttribute(root, "targetNamespace", category || spaces.assent);
  if (description !== old.description) {
    const documentation = parts.documentation ?? add(process, "documentation");
    if (description) setText(documentation, description);
    else remove(process, documentation);
  }

  const before = parts.settings ? textOf(parts.settings) : "";
  const after = writeSettings(before, rest);
  if (after !== before) {
    const extensions =
      parts.extensions ?? add(process, "extensionElements", named(process, spaces.bpmn, "documentation").at(-1));
    const settings = parts.settings ?? newTag(ownName(parts, "settings"), process.scope);
    if (!parts.settings) insert(extensions, settings);
    if (after) setText(settings, after);
    else remove(extensions, settings);
  }
  return print(file);
}

function add(process: Tag, local: string, after?: Tag): Tag {
  const tag = newTag(process.name.replace(/process$/, local), process.scope);
  insert(process, tag, after);
  return tag;
}

/** A name in our namespace, which is declared if need be. */
function ownName({ root, process }: Parts, local: string): string {
  const prefix = prefixFor(process.scope, "assent");
  if (!process.scope[prefix]) setAttribute(root, `xmlns:${prefix}`, spaces.assent);
  return `${prefix}:${local}`;
}

/** A key that cannot be the XML id goes in assent:id. */
function writeKey(parts: Parts, key: string) {
  const { root, process } = parts;
  const id = attributeOf(process, "id");
  const all = descendantsOf(root);
  const taken = all.some((tag) => tag !== process && attributeOf(tag, "id") === key);
  if (taken || !/^[a-z_][\w.-]*$/i.test(key)) return setAttribute(process, ownName(parts, "id"), key);
  setAttribute(process, `${prefixFor(process.scope, "assent")}:id`, undefined);
  setAttribute(process, "id", key);
  for (const tag of all)
    for (const reference of ["bpmnElement", "processRef"])
      if (localOf(attributeOf(tag, reference) ?? "") === id) setAttribute(tag, reference, key);
}
