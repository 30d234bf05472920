import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { parseJSON, toJSON } from "../../api/json";
import type { Field, Values } from "../../form/values";
import { useSettled } from "../../ui/useSettled";
import { renameIn } from "../form/expressions";

/** Says whether a setting is shown. The path of a cell is as in `rows[1].cost`. */
export type Shown = (entry: Field, path: string) => boolean;

const withColumns = (entries: Field[]) => entries.flatMap((entry) => [entry, ...(entry.columns ?? [])]);

/** The names of the settings and cells that have a `${...}`, whose value is known only when the step is reached. */
const unknownIn = (values: Values): string[] =>
  Object.entries(values).flatMap(([name, value]) => {
    if (typeof value === "string") return /[$#]\{/.test(value) ? [name] : [];
    return Array.isArray(value) ? value.flatMap((row) => (row && typeof row === "object" ? unknownIn(row) : [])) : [];
  });

/** Asks the server which settings their conditions show. One that may turn out to be needed is shown. */
export function useShown(entries: Field[], values: Values): Shown {
  const content = toJSON({ process: "settings", form: entries, steps: [] });
  const variables = useSettled(toJSON(values));
  const state = useQuery({
    queryKey: ["design", "settings", content, variables],
    queryFn: () => api.post("/designs/evaluate", { body: { content, variables: parseJSON(variables) as Values } }),
    enabled: withColumns(entries).some(({ shownWhen }) => shownWhen),
    placeholderData: keepPreviousData,
  });
  const unknown = unknownIn(values);
  return ({ shownWhen }, path) => {
    if (!shownWhen || unknown.some((name) => renameIn(shownWhen, name, "") !== shownWhen)) return true;
    return state.data?.shown[path] ?? state.isError;
  };
}
