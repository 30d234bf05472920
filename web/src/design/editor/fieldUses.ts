import { toJSON } from "../../api/json";
import { allSteps, armsOf, idOf, isBranch, type StepsDesign } from "../design";
import { readSettings, type Settings, writeSettings } from "../diagram/settingsText";
import {
  attributeOf,
  childrenOf,
  localOf,
  parse,
  print,
  setAttribute,
  setText,
  spaceOf,
  spaces,
  type Tag,
  textOf,
} from "../diagram/xml";
import { hasText, renameIn, renameInText } from "../form/expressions";
import { type Draft, engineId, isDiagram, isElement } from "./draft";

/** The keys that lead to a text in some settings. Lists add none. */
type Path = string[];

/** Gives the new form of a text, or of the key of a mapping. Nothing removes it. */
type Edit = (text: string, path: Path, isKey: boolean) => string | undefined;

const unevaluated = ["name", "description", "category", "number", "formKey", "webhook"];
const ownValues = ["variables", "set", "settings", "headers"];

/** Summaries and permissions only list a field, and do as well without it. */
const lists = (path: Path, isKey: boolean) =>
  !path.some((key) => ownValues.includes(key)) && path.at(-1) === (isKey ? "fields" : "summary");

const renaming =
  (from: string, to: string): Edit =>
  (text, path, isKey) => {
    const key = path.at(-1) ?? "";
    const whole = text === from ? to : text;
    if (path[0] === "form" || path[0] === "nodeTypes") return text;
    if (lists(path, isKey)) return whole;
    if (isKey) return text;
    if (path.some((key) => ownValues.includes(key))) return renameInText(text, from, to);
    if (key === "field" || key === "leaderOfField") return whole;
    if (key === "when" || key === "each" || key === "expression") return renameIn(text, from, to);
    return unevaluated.includes(key) ? text : renameInText(text, from, to);
  };

function editValue(value: unknown, edit: Edit, path: Path = []): unknown {
  if (typeof value === "string") return edit(value, path, false);
  if (Array.isArray(value))
    return value.map((item) => editValue(item, edit, path)).filter((item) => item !== undefined);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value as object).flatMap(([key, item]) => {
      const next = edit(key, path, true);
      return next === undefined ? [] : [[next, editValue(item, edit, [...path, key])]];
    }),
  );
}

/** Edits what is in a tag of a diagram, in place, and adds the elements that it changes to a set. */
function editTag(tag: Tag, owner: Tag, edit: Edit, changed: Set<Tag>) {
  for (const { name, value } of tag.attributes) {
    const next = edit(value, [], false);
    if (next === value) continue;
    setAttribute(tag, name, next);
    changed.add(owner);
  }
  const text = textOf(tag);
  const isSettings = spaceOf(tag) === spaces.assent && localOf(tag.name) === "settings";
  const next = isSettings
    ? writeSettings(text, editValue(readSettings(text), edit) as Settings)
    : edit(text, [], false);
  if (next !== text) {
    setText(tag, next ?? "");
    changed.add(owner);
  }
  for (const child of childrenOf(tag)) editTag(child, isElement(child) ? child : owner, edit, changed);
}

function editXML(xml: string, edit: Edit) {
  const file = parse(xml);
  const changed = new Set<Tag>();
  editTag(file, file, edit, changed);
  return { xml: print(file), changed: [...changed] };
}

const editDraft = (draft: Draft, edit: Edit): Draft =>
  isDiagram(draft) ? editXML(draft, edit).xml : (editValue(draft, edit) as StepsDesign);

/** Gives a field its new key wherever the draft names it, outside the form. */
export const renameField = (draft: Draft, from: string, to: string) => editDraft(draft, renaming(from, to));

/** Takes a deleted field out of the summary and of each step's permissions. */
export const forgetField = (draft: Draft, field: string) =>
  editDraft(draft, (text, path, isKey) => (text === field && lists(path, isKey) ? undefined : text));

/** The steps and arms that cannot do without a field. One with no id stands for the settings of the process. */
export function readersOf(draft: Draft, field: string): { id?: string; name?: string }[] {
  const rename = renaming(field, `${field}_`);
  const probe: Edit = (text, path, isKey) => (lists(path, isKey) ? text : rename(text, path, isKey));
  if (isDiagram(draft)) {
    return editXML(draft, probe).changed.map((tag) =>
      isElement(tag) && localOf(tag.name) !== "process" ? { id: engineId(tag), name: attributeOf(tag, "name") } : {},
    );
  }
  const reads = (settings: object) => toJSON(editValue(settings, probe)) !== toJSON(settings);
  const steps = allSteps(draft.steps).flatMap((step) => {
    if (!isBranch(step)) return reads(step) ? [{ id: idOf(step), name: step.name }] : [];
    return armsOf(step)
      .filter(({ when }) => reads({ when }))
      .map(({ id = idOf(step), name }) => ({ id, name }));
  });
  return reads({ ...draft, steps: [] }) ? [{}, ...steps] : steps;
}

/** Whether anything outside the form quotes a text, as a condition does the option that it compares with. */
export function quotes(draft: Draft, quoted: string): boolean {
  let found = false;
  editDraft(draft, (text, path) => {
    found ||= path[0] !== "form" && hasText(text, quoted);
    return text;
  });
  return found;
}
