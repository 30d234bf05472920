import { api, type Query, type Schemas } from "../api/client";
import type { Page } from "../api/queries";
import { standingQuery } from "../ui/standings";

export const boxes = ["todo", "done", "started", "copied"] as const;
export type Box = (typeof boxes)[number];

export const statuses = ["running", "withApplicant", "suspended", "failed"] as const;

/** A task, an instance or a copy, as a list shows it. */
export interface Row {
  key: string;
  instance: string;
  task?: Schemas["Task"];
  title?: string;
  processName?: string;
  starter?: string;
  summary?: Schemas["SummaryField"][];
  status?: string;
  outcome?: string;
  withApplicant?: boolean;
  at?: string;
  unread?: boolean;
}

export interface Criteria {
  search?: string;
  process?: string;
  /** A status, an outcome, overdue or unread. */
  state?: string;
  variables?: Query<"/tasks">["variables"];
}

const mapPage = <T>(page: Page<T>, toRow: (item: T) => Row): Page<Row> => ({ ...page, items: page.items.map(toRow) });

export async function readBox(
  box: Box,
  me: string,
  { state, ...criteria }: Criteria,
  after?: string,
): Promise<Page<Row>> {
  const submitted = { ...criteria, ...standingQuery(state, statuses), after, limit: 30, withSummary: true };
  const ofTask = (task: Schemas["Task"]) => ({ ...task, key: task.id, task, at: task.closed ?? task.created });
  switch (box) {
    case "todo": {
      const dueBefore = state === "overdue" ? new Date().toISOString() : undefined;
      return mapPage(await api.get("/tasks", { query: { ...submitted, user: me, dueBefore } }), ofTask);
    }
    case "done":
      return mapPage(await api.get("/tasks", { query: { ...submitted, doneBy: me } }), ofTask);
    case "started": {
      const status = state === "draft" ? state : submitted.status;
      const page = await api.get("/instances", { query: { ...submitted, status, starter: me, outermost: true } });
      return mapPage(page, (instance) => ({
        ...instance,
        key: instance.id,
        instance: instance.id,
        at: instance.started,
      }));
    }
    case "copied": {
      const page = await api.get("/copies", {
        query: { ...submitted, user: me, unread: state === "unread" || undefined },
      });
      return mapPage(page, (copy) => ({
        ...copy,
        key: `${copy.instance} ${copy.sequence}`,
        at: copy.sent,
        unread: !copy.read,
      }));
    }
  }
}

export const titleOf = (row: Row) => row.title || row.processName || row.task?.name || "";
