import type { Connection, Element } from "bpmn-js/lib/model/Types";
import { readSettings, type Settings } from "./settingsText";
import { localOf, prefixOf, spaces } from "./xml";

/** An XML element as bpmn-js holds it. One that it does not know has `$body` and `$children`, and no `$attrs`. */
export interface Part {
  $type: string;
  $parent?: Part;
  $attrs?: Record<string, string>;
  $body?: string;
  $children?: Part[];
  $descriptor: { isGeneric?: boolean; ns: { uri?: string } };
  $instanceOf: (type: string) => boolean;
  get: <T = string>(name: string) => T | undefined;
  set: (name: string, value: unknown) => void;
  id: string;
  name?: string;
  body?: string;
  text?: string;
  values?: Part[];
  extensionElements?: Part;
  documentation?: Part[];
  eventDefinitions?: Part[];
  flowElements?: Part[];
  rootElements?: Part[];
}

export type Space = "assent" | "engine";

/** The server reads these three as one vocabulary. */
const engines = [spaces.flowable, spaces.activiti, spaces.camunda];

const isIn = (space: Space, uri = "") => (space === "assent" ? uri === spaces.assent : engines.includes(uri));

export const partOf = (element: Element): Part => element.businessObject;

export const flowsFrom = (element: Element) =>
  (element.outgoing as Connection[]).filter(({ type }) => type === "bpmn:SequenceFlow");

/** The namespace of each prefix that is declared on a part or around it. */
export function scopeOf(part?: Part): Record<string, string> {
  if (!part) return {};
  const declared = Object.entries(part.$attrs ?? {}).filter(([name]) => name.startsWith("xmlns:"));
  return { ...scopeOf(part.$parent), ...Object.fromEntries(declared.map(([name, uri]) => [localOf(name), uri])) };
}

/** The name under which a part has an attribute, whatever prefix the file gave it. */
export const attributeName = (part: Part, space: Space, local: string) =>
  Object.keys(part.$attrs ?? {}).find((name) => localOf(name) === local && isIn(space, scopeOf(part)[prefixOf(name)]));

export const attribute = (part: Part, space: Space, local: string) =>
  part.$attrs?.[attributeName(part, space, local) ?? ""];

/** The prefix for something new. A file goes on in the dialect that it has. */
export function prefixIn(definitions: Part, space: Space): { prefix: string; uri: string } | undefined {
  const [prefix, uri] = Object.entries(scopeOf(definitions)).find(([, uri]) => isIn(space, uri)) ?? [];
  return prefix && uri ? { prefix, uri } : undefined;
}

/** The extensions of an element, or the children of an extension. */
export const extensions = (part: Part, space: Space, local: string) =>
  (part.extensionElements?.values ?? part.$children ?? []).filter(
    (extension) => localOf(extension.$type) === local && isIn(space, extension.$descriptor.ns.uri),
  );

export const settingsTextOf = (part: Part) => extensions(part, "assent", "settings")[0]?.$body ?? "";

export const settingsOf = (part: Part): Settings => readSettings(settingsTextOf(part));

/** The id by which the engine knows an element. */
export const nodeOf = (element: Element) => attribute(partOf(element), "assent", "id") ?? element.id;

export const stepKinds = ["approve", "handle", "copy"] as const;

/** The kind of an approval step, or nothing for anything else. */
export function stepKind(part: Part) {
  if (!part.$instanceOf("bpmn:UserTask")) return undefined;
  const { final: _, ...settings } = settingsOf(part);
  if (Object.keys(settings).length === 0) return undefined;
  return stepKinds.find((kind) => kind === settings.kind) ?? "approve";
}
