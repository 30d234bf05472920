import { useQuery } from "@tanstack/react-query";
import { api, type Schemas } from "../../api/client";
import type { Field } from "../../form/values";
import { language } from "../../locales/i18n";
import { regular } from "../form/fields";

export type NodeType = Schemas["NodeType"];

/** The catalogue of node types. */
export const useNodeTypes = () =>
  useQuery({ queryKey: ["node-types"], queryFn: async () => (await api.get("/node-types")).items });

/** The name of a type in the reader's language. */
export const typeName = (type: NodeType) => type.names?.[language()] || type.name || type.key;

/** A type with other words for each text that can be translated, but for its name. */
function reworded(type: NodeType, reword: (text: string) => string): NodeType {
  const say = (text?: string) => text && reword(text);
  const inField = (field: Field): Field => ({
    ...field,
    label: say(field.label),
    help: say(field.help),
    placeholder: say(field.placeholder),
    options: field.options?.map((option) => ({ ...option, label: say(option.label || option.value) })),
    columns: field.columns?.map(inField),
  });
  return {
    ...type,
    description: say(type.description),
    category: say(type.category),
    formConfig: regular(type.formConfig ?? []).map(inField),
  };
}

/** A type with its texts in the reader's language. */
export function translated(type: NodeType): NodeType {
  const words = new Map(Object.entries(type.translations?.[language()] ?? {}));
  return { ...reworded(type, (text) => words.get(text) ?? text), name: typeName(type) };
}

/** The texts that a type's translations are for. */
export function textsOf(type: NodeType): string[] {
  const texts = new Set<string>();
  reworded(type, (text) => {
    texts.add(text);
    return text;
  });
  return [...texts];
}

/** The settings that a new step of a type begins with. */
export const defaultSettings = (type: NodeType): Record<string, unknown> =>
  Object.fromEntries(
    (type.formConfig ?? []).flatMap((field) => (field.default === undefined ? [] : [[field.field, field.default]])),
  );
