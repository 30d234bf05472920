import { parseJSON, toJSON } from "../../api/json";
import { allSteps, armsOf, idOf, type NamedProcess, type Step, type StepsDesign } from "../design";
import { readProcess, writeProcess } from "../diagram/process";
import { attributeOf, descendantsOf, localOf, parse, spaceOf, spaces, type Tag } from "../diagram/xml";
import { regular } from "../form/fields";

/** What the editor works on: a steps design, or the XML of a BPMN file. */
export type Draft = StepsDesign | string;

/** What both kinds of draft say about their process. */
export type Basics = NamedProcess & { process: string };

export const isDiagram = (draft: Draft) => typeof draft === "string";

/** Reads the content of a model, which may be incomplete. */
export function draftOf(content: string): Draft {
  if (!content.trimStart().startsWith("{")) return content;
  const design = parseJSON(content) as StepsDesign;
  return { ...design, form: design.form && regular(design.form), steps: design.steps ?? [] };
}

export const contentOf = (draft: Draft) => (isDiagram(draft) ? draft : toJSON(draft, 2));

export function basicsOf(draft: Draft): Basics {
  if (!isDiagram(draft)) return draft;
  const basics = readProcess(draft);
  return { ...basics, form: basics.form && regular(basics.form) };
}

export const withBasics = (draft: Draft, basics: Basics): Draft =>
  isDiagram(draft) ? writeProcess(draft, basics) : { ...basics, steps: draft.steps };

/** Whether a tag is a process or something that is drawn in one, and not a detail of that. */
export const isElement = (tag: Tag) =>
  spaceOf(tag) === spaces.bpmn &&
  attributeOf(tag, "id") !== undefined &&
  !/^(definitions|documentation|\w+(Definition|Characteristics|Expression))$/.test(localOf(tag.name));

/** The id that the engine knows an element of a diagram by. */
export const engineId = (tag: Tag) => attributeOf(tag, `{${spaces.assent}}id`) ?? attributeOf(tag, "id") ?? "";

function elementsOf(xml: string): Tag[] {
  try {
    return descendantsOf(parse(xml)).filter((tag) => isElement(tag) && localOf(tag.name) !== "process");
  } catch {
    return []; // the server's check says what is wrong with it
  }
}

/** The name of each step, arm or element of a draft by its id, which is empty if it has none. */
export function namesOf(draft: Draft): Map<string, string> {
  if (isDiagram(draft)) return new Map(elementsOf(draft).map((tag) => [engineId(tag), attributeOf(tag, "name") ?? ""]));
  return new Map(
    allSteps(draft.steps).flatMap((step): [string, string][] => [
      [idOf(step), step.name ?? ""],
      ...armsOf(step).flatMap(({ id, name = "" }): [string, string][] => (id ? [[id, name]] : [])),
    ]),
  );
}

const kinds = [
  ["arrow", /Flow$/],
  ["branch", /Gateway$/],
  ["event", /Event$/],
] as const;

/** What each element of a diagram is by its id, if it is not a step. */
export const kindsOf = (draft: Draft) =>
  new Map(
    (isDiagram(draft) ? elementsOf(draft) : []).map((tag) => [
      engineId(tag),
      kinds.find(([, ending]) => ending.test(tag.name))?.[0],
    ]),
  );

function stepsBefore(steps: Step[], id: string): string[] | undefined {
  for (const [i, step] of steps.entries()) {
    const before = () => steps.slice(0, i).map(idOf);
    if (idOf(step) === id) return before();
    for (const arm of armsOf(step)) {
      if (arm.id === id) return before();
      const within = stepsBefore(arm.steps ?? [], id);
      if (within) return [...before(), arm.id ?? "", ...within];
    }
  }
}

/** The ids that lead to a step or an arm. The server traces a path only in a design that it can read to the end. */
export const wayTo = (draft: Draft, id: string) => (!isDiagram(draft) && stepsBefore(draft.steps, id)) || [];

/**
 * Joins two people's changes to one steps design, unless both changed the same part of it. The form, the steps
 * and each setting of the process are the parts.
 */
export function combine(base: Draft, mine: Draft, theirs: Draft): Draft | undefined {
  if (contentOf(mine) === contentOf(theirs)) return theirs; // as when the answer to a save was lost
  if (isDiagram(base) || isDiagram(mine) || isDiagram(theirs)) return undefined;
  const keys = Object.keys({ ...base, ...mine }) as (keyof StepsDesign)[];
  const differ = (one: StepsDesign, other: StepsDesign, key: keyof StepsDesign) =>
    toJSON(one[key]) !== toJSON(other[key]);
  const changed = keys.filter((key) => differ(base, mine, key));
  if (changed.some((key) => differ(base, theirs, key) && differ(mine, theirs, key))) return undefined;
  return { ...theirs, ...Object.fromEntries(changed.map((key) => [key, mine[key]])) };
}
