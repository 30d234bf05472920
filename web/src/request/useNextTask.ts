import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useMe } from "../shell/session";
import type { TaskOptions } from "./useRequest";

/** The first of this person's other tasks, once the one that they had on this page is done. */
export function useNextTask(task: TaskOptions | undefined, wanted: boolean) {
  const user = useMe().id;
  const [had] = useState(task?.task);
  const done = wanted && had !== undefined && !task;
  const { data } = useQuery({
    queryKey: ["next task", had],
    queryFn: () => api.get("/tasks", { query: { user, limit: 1 } }),
    enabled: done,
    gcTime: 0,
  });
  return done ? data?.items[0]?.id : undefined;
}
