import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type en from "../locales/common.en";

export type Tone = "blue" | "green" | "red" | "orange" | "grey";
export type Standing = keyof typeof en.status;
export type TaskState = keyof typeof en.taskState;

const tones: Partial<Record<Standing | TaskState, Tone>> = {
  running: "blue",
  open: "blue",
  approved: "green",
  completed: "green",
  rejected: "red",
  failed: "red",
  withApplicant: "orange",
  suspended: "orange",
  returned: "orange",
};

export const toneOf = (state: string): Tone => tones[state as Standing] ?? "grey";

export function Tag({ tone = "grey", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`tag tone-${tone}`}>{children}</span>;
}

/** How an instance ended, or else its status. */
export function StatusTag({ of }: { of: { status?: string; outcome?: string; withApplicant?: boolean } }) {
  const { t } = useTranslation();
  const { status, outcome, withApplicant } = of;
  const standing = (status === "running" && withApplicant ? "withApplicant" : outcome || status) as
    | Standing
    | undefined;
  return standing ? <Tag tone={toneOf(standing)}>{t(`status.${standing}`)}</Tag> : null;
}

export function TaskStateTag({ state }: { state: string }) {
  const { t } = useTranslation();
  return <Tag tone={toneOf(state)}>{t(`taskState.${state as TaskState}`)}</Tag>;
}
