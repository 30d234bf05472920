export const outcomes = ["approved", "rejected", "completed", "cancelled", "terminated", "abandoned"] as const;

/** What a list is asked for, so that it gives the requests whose StatusTag says `standing`. */
export function standingQuery<Status extends string>(standing: string | undefined, statuses: readonly Status[]) {
  const outcome = outcomes.find((known) => known === standing);
  if (standing === "withApplicant") return { status: "running", withApplicant: "true" } as const;
  if (standing === "running") return { status: "running", withApplicant: "false" } as const;
  return { status: statuses.find((known) => known === standing) as Exclude<Status, "withApplicant">, outcome };
}
