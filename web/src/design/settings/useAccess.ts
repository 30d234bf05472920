import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api } from "../../api/client";
import { useSettled } from "../../ui/useSettled";
import type { Access } from "../design";

/** The text of the design that is being edited. */
export const ContentContext = createContext("");

/** What a step may do with each field. Of one that it does not name, the server says whether it is hidden. */
export function useAccess() {
  const content = useSettled(use(ContentContext));
  const { data } = useQuery({
    queryKey: ["design", "hidden", content],
    queryFn: ({ signal }) => api.post("/designs/hidden", { body: { content }, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const hidden = new Map(Object.entries(data?.steps ?? {}));
  return (step: string, stated: Record<string, Access> = {}) => {
    const named = new Map(Object.entries(stated));
    return (field: string): Access => named.get(field) ?? (hidden.get(step)?.includes(field) ? "hidden" : "read");
  };
}
