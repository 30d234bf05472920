import { api, type Schemas } from "../../api/client";
import { readAll } from "../../api/queries";

export type Model = Schemas["ModelSummary"];
export type Definition = Schemas["Definition"];

/** A process as a designer thinks of it: its draft, its newest published version, or both. */
export interface Row {
  id: string;
  key: string;
  name: string;
  category: string;
  model?: Model;
  live?: Definition;
  /** The name of a draft that has this key but has not published it. Editing this process would replace that draft. */
  twin?: string;
}

export async function readRows(): Promise<Row[]> {
  const [models, definitions] = await Promise.all([
    readAll((query) => api.get("/models", { query })),
    readAll((paging) => api.get("/definitions", { query: { ...paging, latest: true } })),
  ]);
  const newest = new Map(definitions.map((definition) => [definition.key, definition]));
  const row = ({ id, key, name, category = "" }: Model | Definition) => ({
    id,
    key,
    name: name || key,
    // The category of a BPMN file is its namespace, which means nothing to a reader.
    category: /^(https?|urn):/.test(category) ? "" : category,
  });
  // A model that has never published is not the draft of a process that happens to have its key.
  const drafts = models.map((model) => ({
    ...row(model),
    model,
    live: model.published ? newest.get(model.key) : undefined,
  }));
  const names = new Map(drafts.map(({ key, name }) => [key, name]));
  const drafted = new Set(drafts.map(({ live }) => live));
  return [
    ...drafts,
    ...definitions
      .filter((live) => !drafted.has(live))
      .map((live) => ({ ...row(live), live, twin: names.get(live.key) })),
  ];
}

/** The rows that have some words, by category. Those with none come last. */
export function grouped(rows: Row[], search = ""): [string, Row[]][] {
  const words = search.toLowerCase().split(/\s+/);
  const found = rows.filter(({ key, name, category }) =>
    words.every((word) => `${key} ${name} ${category}`.toLowerCase().includes(word)),
  );
  const categories = [...new Set(found.map(({ category }) => category))];
  return categories
    .sort((one, other) => Number(!one) - Number(!other) || one.localeCompare(other))
    .map((category) => [
      category,
      found.filter((row) => row.category === category).sort((one, other) => one.name.localeCompare(other.name)),
    ]);
}
