import { useQuery } from "@tanstack/react-query";
import { api } from "../../api/client";
import { readAll } from "../../api/queries";

export interface Option {
  value: string;
  label?: string;
}

const useOptions = (name: string, read: () => Promise<Option[]>) =>
  useQuery({ queryKey: ["design", "options", name], queryFn: read, staleTime: 60_000 }).data ?? [];

export const useLabelOptions = (kind: "roles" | "posts" | "groups") =>
  useOptions(kind, async () =>
    (await readAll((query) => api.get(`/${kind}`, { query }))).map(({ id, name }) => ({ value: id, label: name })),
  );

export const readCalendarOptions = async (): Promise<Option[]> =>
  (await readAll((query) => api.get("/calendars", { query }))).map(({ name }) => ({ value: name }));

export const useCalendarOptions = () => useOptions("calendars", readCalendarOptions);

/** The calendar that working days are counted by at first: an organisation's only one. */
export const usualCalendar = (calendars: Option[]) => (calendars.length === 1 ? calendars[0]?.value : undefined);

const useDefinitions = () =>
  useQuery({
    queryKey: ["design", "options", "definitions"],
    queryFn: () => readAll((paging) => api.get("/definitions", { query: { ...paging, latest: true } })),
    staleTime: 60_000,
  }).data ?? [];

export const useProcessOptions = (): Option[] => useDefinitions().map(({ key, name }) => ({ value: key, label: name }));

export const useCategories = () => [...new Set(useDefinitions().flatMap(({ category }) => category || []))];

/** A select must be able to show what a design says, also when that is no longer on offer. */
export const including = (options: Option[], value: string | undefined, label?: string) =>
  !value || options.some((option) => option.value === value) ? options : [...options, { value, label }];
