import type ModdleCopy from "bpmn-js/lib/features/copy-paste/ModdleCopy";
import type { Drawing } from "./drawing";
import { attributeName, extensions, type Part } from "./parts";

/** These say how a task of one type is done, and would be faults on another. */
const ofOneType = ["assignee", "candidateUsers", "candidateGroups", "dueDate", "priority", "formKey", "type", "topic"];

/** When it pastes an element or changes its type, bpmn-js leaves behind the extensions that it has no schema for. */
export function keepExtensions(drawing: Drawing) {
  const clone = (part: Part, parent: Part): Part => {
    const { $type, $children, ...properties } = part;
    const made: Part = drawing.get("moddle").createAny($type, part.$descriptor.ns.uri, properties);
    made.$parent = parent;
    if ($children) made.$children = $children.map((child) => clone(child, made));
    return made;
  };
  drawing.on<{ property?: Part; parent: Part }>("moddleCopy.canCopyProperty", 1500, ({ property, parent }) =>
    property?.$descriptor?.isGeneric ? clone(property, parent) : undefined,
  );

  const copier = drawing.get<ModdleCopy>("moddleCopy");
  const copyKnown = copier.copyElement.bind(copier);
  copier.copyElement = (source: Part, target: Part, ...rest) => {
    copyKnown(source, target, ...rest);
    Object.assign(target.$attrs ?? {}, source.$attrs);
    const drop = (name?: string) => name && target.set(name, undefined);
    const [, toClipboard] = rest;
    if (toClipboard) drop(attributeName(source, "assent", "id"));
    if (source.$type === target.$type) return target;
    drop(attributeName(source, "assent", "outcome"));
    for (const local of ofOneType) drop(attributeName(source, "engine", local));
    const ours = extensions(target, "assent", "settings");
    const holder = target.extensionElements;
    if (holder) holder.values = holder.values?.filter((value) => !ours.includes(value));
    return target;
  };
}
