import { listOf } from "../../form/values";
import type { People, Selector } from "../design";

const forStarters = ["user", "department", "role", "post", "group", "leaderOf"] as const;
const forManagers = [...forStarters, "leader", "leaders", "reportsTo", "field", "leaderOfField", "expression"] as const;

const forCopies = [
  "user",
  "leader",
  "leaders",
  "reportsTo",
  "role",
  "post",
  "group",
  "department",
  "leaderOf",
  "chosenByApplicant",
  "chosenByPrevious",
  "applicant",
  "field",
  "leaderOfField",
  "expression",
] as const;

/** The sources of people that each setting takes, the most common first. */
export const sourcesFor = {
  starters: forStarters,
  managers: forManagers,
  copy: forCopies,
  fallback: forCopies.filter((source) => !source.startsWith("chosenBy")),
  by: [...forCopies, "nobody"],
} as const;

export type Use = keyof typeof sourcesFor;
export type Source = (typeof sourcesFor.by)[number];

/** One line of the editor: a selector, or a run of named users. */
export type Entry = { source: "user"; users: string[] } | { source: Exclude<Source, "user">; selector: Selector };

function entryOf(item: Selector | string): Entry {
  const selector = typeof item === "object" ? (item ?? {}) : { user: item };
  if (selector.chosenBy) {
    return { source: selector.chosenBy === "previous" ? "chosenByPrevious" : "chosenByApplicant", selector };
  }
  const source = sourcesFor.by.find((key) => key in selector) ?? "user";
  return source === "user" ? { source, users: selector.user ? [String(selector.user)] : [] } : { source, selector };
}

export function entriesOf(people: People | undefined): Entry[] {
  const entries: Entry[] = [];
  for (const entry of listOf<Selector | string>(people).map(entryOf)) {
    const last = entries.at(-1);
    if (entry.source !== "user" || last?.source !== "user") entries.push(entry);
    else last.users.push(...entry.users.filter((user) => !last.users.includes(user)));
  }
  return entries;
}

/** A line that names nobody yet is kept as a blank, which the check of the design will not let through. */
export function peopleOf(entries: Entry[]): (Selector | string)[] {
  return entries.flatMap<Selector | string>((entry) => {
    if (entry.source !== "user") return entry.selector;
    if (entry.users.length === 0) return { user: "" };
    return entry.users.map((user) => (/[,，、]/.test(user) ? { user } : user)); // a bare one would look like a list
  });
}

export function newEntry(source: Source): Entry {
  switch (source) {
    case "user":
      return { source, users: [] };
    case "leader":
    case "reportsTo":
      return { source, selector: { [source]: 1 } };
    case "leaders":
      return { source, selector: { leaders: 2 } };
    case "applicant":
    case "nobody":
      return { source, selector: { [source]: true } };
    case "chosenByApplicant":
      return { source, selector: { chosenBy: "applicant" } };
    case "chosenByPrevious":
      return { source, selector: { chosenBy: "previous" } };
    default:
      return { source, selector: { [source]: "" } };
  }
}

export const isUnfinished = (entry: Entry) =>
  entry.source === "user" ? entry.users.length === 0 : Object.values(entry.selector).includes("");

/** The users, if they are all named outright. */
export function namedUsers(people: People | undefined): string[] | undefined {
  const [entry, ...others] = entriesOf(people);
  return entry?.source === "user" && others.length === 0 ? entry.users : undefined;
}

/** Whether it surely comes to one person at most, so that there is nothing to vote on. */
export function isOnePerson(people: People | undefined): boolean {
  const [entry, ...others] = entriesOf(people);
  if (!entry || others.length > 0) return !entry;
  if (entry.source === "user") return entry.users.length <= 1;
  return ["leader", "reportsTo", "leaderOf", "applicant", "nobody"].includes(entry.source) && !entry.selector.levels;
}
