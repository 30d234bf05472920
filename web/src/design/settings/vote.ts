import type { ApprovalKind, ApprovalSettings, Vote } from "../design";
import { namedUsers } from "./people";
import type { Texts } from "./texts";

export const voteModes = ["any", "all", "inOrder", "random", "count", "percent"] as const;

export type VoteMode = (typeof voteModes)[number];

export function modeOf(vote: Vote = "any"): VoteMode {
  if (typeof vote === "string") return vote;
  return String(vote.need).includes("%") ? "percent" : "count";
}

/** The number that a rule needs, be it a weight or a share. */
export const needOf = (need: number | string) => Number.parseFloat(String(need));

/** A vote in a few words, such as "2 of 3". */
export function voteWords(t: Texts, kind: ApprovalKind, { vote = "any", by }: ApprovalSettings): string {
  if (typeof vote === "string") return t(`vote.short.${kind === "approve" ? "approve" : "handle"}.${vote}`);
  const need = needOf(vote.need);
  if (modeOf(vote) === "percent") return t("vote.short.percent", { need });
  const total = namedUsers(by)?.reduce((sum, user) => sum + Number(vote.weights?.[user] ?? 1), 0);
  return total ? t("vote.short.outOf", { need, total }) : t("vote.short.count", { need });
}
