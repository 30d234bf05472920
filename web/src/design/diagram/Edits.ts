import type { Element } from "bpmn-js/lib/model/Types";
import type { Drawing } from "./drawing";
import { attributeName, extensions, type Part, partOf, prefixIn, type Space, settingsTextOf } from "./parts";
import { type Settings, writeSettings } from "./settingsText";

/** The changes that can be made to one element. Each is one step of undo. */
export class Edits {
  readonly part: Part;

  constructor(
    readonly drawing: Drawing,
    readonly element: Element,
  ) {
    this.part = partOf(element);
  }

  /** Makes several changes as one. */
  together(changes: () => void) {
    this.drawing.get("commandStack").execute("together", { changes });
  }

  set(properties: Record<string, unknown>, part = this.part) {
    this.drawing.get("modeling").updateModdleProperties(this.element, part, properties);
  }

  create(type: string, properties: object = {}, parent = this.part): Part {
    return Object.assign(this.drawing.get("bpmnFactory").create(type, properties), { $parent: parent });
  }

  setName(name?: string) {
    this.drawing.get("modeling").updateProperties(this.element, { name });
  }

  setDescription(text?: string) {
    const [first, ...others] = this.part.documentation ?? [];
    if (first && text) this.set({ text }, first);
    else this.set({ documentation: text ? [this.create("bpmn:Documentation", { text })] : others });
  }

  /** Sets attributes of ours or of the engine's. With no value, one is removed. */
  setAttributes(space: Space, values: Record<string, string | undefined>, part = this.part) {
    const { prefix } = this.namespace(space);
    const named = Object.entries(values).map(([local, value]) => [
      attributeName(part, space, local) ?? `${prefix}:${local}`,
      value,
    ]);
    this.set(Object.fromEntries(named), part);
  }

  /** Sets the text of a child that holds an expression. */
  setExpression(property: string, body: string | undefined, part = this.part) {
    const old = part.get<Part>(property);
    if (body === undefined) this.set({ [property]: undefined }, part);
    else if (old) this.set({ body }, old);
    else this.set({ [property]: this.create("bpmn:FormalExpression", { body }, part) }, part);
  }

  setSettings(settings: Settings) {
    this.setSettingsText(writeSettings(settingsTextOf(this.part), settings));
  }

  setSettingsText(text: string) {
    const [old] = extensions(this.part, "assent", "settings");
    if (old && text.trim()) this.set({ $body: text }, old);
    else if (old) this.removeExtension(old);
    else if (text.trim()) this.addExtension("assent", "settings", { $body: text });
  }

  /** Adds an extension to the element, or inside another extension. */
  addExtension(space: Space, local: string, properties: Record<string, string>, within?: Part) {
    const { prefix, uri } = this.namespace(space);
    const made: Part = this.drawing.get("moddle").createAny(`${prefix}:${local}`, uri, properties);
    made.$parent = within;
    if (within) return this.set({ $children: [...(within.$children ?? []), made] }, within);
    const holder = this.part.extensionElements;
    made.$parent = holder ?? this.create("bpmn:ExtensionElements", { values: [made] });
    if (holder) this.set({ values: [...(holder.values ?? []), made] }, holder);
    else this.set({ extensionElements: made.$parent });
  }

  removeExtension(extension: Part, within?: Part) {
    if (within) return this.set({ $children: within.$children?.filter((other) => other !== extension) }, within);
    const holder = this.part.extensionElements;
    this.set({ values: holder?.values?.filter((other) => other !== extension) }, holder);
  }

  namespace(space: Space) {
    const found = prefixIn(this.drawing.getDefinitions(), space);
    if (!found) throw new Error(`opening a file declares the namespace ${space}`);
    return found;
  }
}
