import { api, type Schemas } from "../../api/client";
import { contentOf, draftOf } from "./draft";

export type Model = Schemas["Model"];
export type OpenModel = Model & { content: string };

/** Reads a model, with its content as the editor would write it. A graph is drawn as BPMN. */
export async function openModel(id: string): Promise<OpenModel> {
  const model = await api.get("/models/{id}", { path: { id } });
  const { content = "", kind } = model;
  if (kind !== "graph") return { ...model, content: contentOf(draftOf(content)) };
  return { ...model, content: (await api.post("/designs/bpmn", { body: { content } })).bpmn };
}
