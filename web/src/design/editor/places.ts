export const tabs = ["basics", "form", "flow", "try"] as const;

export type Tab = (typeof tabs)[number];

/** A tab, and perhaps a step or a field in it. */
export interface Place {
  tab: Tab;
  id?: string;
}

/** The address of a model's editor. */
export const editorOf = (id: string, tab: Tab = "flow") => `/design/models/${encodeURIComponent(id)}/${tab}`;
