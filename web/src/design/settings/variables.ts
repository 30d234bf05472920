import { allSteps, type Field, type RunStep, type Step } from "../design";

/** What sets variables: the mapping of a `set` step, or a step of the built-in type `set`. */
export interface Setter extends Pick<RunStep, "type" | "settings"> {
  variables?: Record<string, unknown>;
}

function namesSetBy({ variables, type, settings }: Setter): string[] {
  const rows: ({ name?: unknown } | null)[] =
    type === "set" && Array.isArray(settings?.variables) ? settings.variables : [];
  return [...Object.keys(variables ?? {}), ...rows.map((row) => String(row?.name ?? "").trim())];
}

/** The variables that are set and that the form lacks. A step can hide them as it does a field. */
export const variablesBeside = (fields: Field[], setters: Setter[]) =>
  [...new Set(setters.flatMap(namesSetBy))].filter((name) => name && !fields.some(({ field }) => field === name));

export const settersAmong = (steps: Step[]): Setter[] =>
  allSteps(steps).filter((step) => "set" in step || "run" in step);
