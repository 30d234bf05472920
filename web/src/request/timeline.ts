import type { Schemas } from "../api/client";
import en from "../locales/everyone.en";

export type Task = Schemas["Task"];
export type Action = keyof typeof en.timeline.record;

export const isApplicant = (task: Task) => task.seat?.kind === "applicant" || task.node === "applicant";

export const isBasis = (basis?: string): basis is keyof typeof en.timeline.basis =>
  basis !== undefined && basis in en.timeline.basis;

export interface History {
  tasks: Task[];
  records: Schemas["Record"][];
  comments: Schemas["Comment"][];
  copies: Schemas["Copy"][];
  attachments: Schemas["Attachment"][];
}

/** Something that someone did or wrote. */
export interface Deed {
  sequence: number;
  task?: string;
  by?: string;
  at: string;
  action?: Action;
  people?: string[];
  step?: string;
  version?: string;
  text?: string;
  files?: string[];
}

export type Entry =
  | { kind: "round"; sequence: number; seats: { task: Task; deeds: Deed[] }[] }
  | { kind: "copies"; sequence: number; copies: Schemas["Copy"][] }
  | ({ kind: "deed" } & Deed);

function groupBy<T>(items: T[], keyOf: (item: T) => unknown): Map<unknown, [T, ...T[]]> {
  const groups = new Map<unknown, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The records that people care about, and the comments. A comment that came with an action joins it. */
function deedsOf({ records, comments, copies }: History): Deed[] {
  const deeds = records
    .filter(({ action }) => action in en.timeline.record)
    .map(({ sequence, task, by, at, action, details = {} }): Deed => {
      const people = [details.users, details.user, details.assignee].flat().filter((id) => typeof id === "string");
      const step = details.to as string | undefined;
      return { sequence, task, by, at, action: action as Action, people, step, version: details.toVersion?.toString() };
    });
  for (const { sequence, task, by, at, text } of comments) {
    if (copies.some((copy) => copy.sent === at && copy.by === by && copy.reason === text)) continue;
    const action = deeds.find(
      (deed) => deed.action && !deed.text && deed.task === task && deed.by === by && deed.at === at,
    );
    if (action) action.text = text;
    else deeds.push({ sequence, task, by, at, text });
  }
  return deeds.sort((a, b) => a.sequence - b.sequence);
}

/** Orders all that has happened to a request. `placed` are the files that its form shows. */
export function buildTimeline(history: History, placed: string[]): Entry[] {
  const { tasks, copies, attachments } = history;
  const deeds = groupBy(deedsOf(history), (deed) => deed.task);
  const entries: Entry[] = (deeds.get(undefined) ?? []).map((deed) => ({ kind: "deed", ...deed }));
  for (const round of groupBy(tasks, (task) => task.visit).values()) {
    entries.push({
      kind: "round",
      sequence: round[0].visit,
      seats: round.map((task) => ({ task, deeds: deeds.get(task.id) ?? [] })),
    });
  }
  for (const sent of groupBy(copies, (copy) => `${copy.node} ${copy.by} ${copy.sent}`).values()) {
    entries.push({ kind: "copies", sequence: sent[0].sequence, copies: sent });
  }
  entries.sort((a, b) => a.sequence - b.sequence);

  const shown = new Set([...placed, ...tasks.map((task) => task.seat?.signature)]);
  for (const { id, by, at } of attachments.filter(({ id }) => !shown.has(id))) {
    // A file has a time, and no sequence. Those of a comment are sent just before it.
    const later = entries.findIndex((entry) => Date.parse(timeOf(entry)) >= Date.parse(at));
    const next = entries[later];
    if (next?.kind === "deed" && !next.action && next.by === by && Date.parse(next.at) - Date.parse(at) < 60_000) {
      next.files = [...(next.files ?? []), id];
    } else {
      entries.splice(next ? later : entries.length, 0, {
        kind: "deed",
        sequence: -entries.length - 1,
        by,
        at,
        files: [id],
      });
    }
  }
  return entries;
}

function timeOf(entry: Entry): string {
  if (entry.kind === "deed") return entry.at;
  return (entry.kind === "round" ? entry.seats[0]?.task.created : entry.copies[0]?.sent) ?? "";
}
