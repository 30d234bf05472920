import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../api/client";
import { queryClient } from "../api/queries";

/** Marks this person's notices of a request as read, since they are looking at it. */
export function useReadNotices(instance: string) {
  const { data: notices } = useQuery({
    queryKey: ["notices", "of", instance],
    queryFn: async () =>
      (await api.get("/me/notices", { query: { instance, unread: true } })).items.map(({ id }) => id),
    gcTime: 0,
  });
  useEffect(() => {
    // If it fails, they are still shown as unread.
    if (notices?.length)
      api.post("/me/notices/read", { body: { notices } }).then(
        () => queryClient.invalidateQueries({ queryKey: ["notices"] }),
        () => {},
      );
  }, [notices]);
}
