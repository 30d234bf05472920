import { CloseCircleFilled, ExclamationCircleFilled } from "@ant-design/icons";
import { problemText } from "../../ui/problems";
import { useTexts } from "../settings/texts";
import type { Problem } from "./designing";

export const toneOf = (problem?: Problem) => (problem ? (problem.warning ? "tone-orange" : "tone-red") : "");

export function ProblemNote({ problem, more = 0 }: { problem: Problem; more?: number }) {
  const t = useTexts();
  const Icon = problem.warning ? ExclamationCircleFilled : CloseCircleFilled;
  return (
    <span className={`node-problem ${toneOf(problem)}`}>
      <Icon aria-hidden />
      <span>
        {problemText(problem)} {more > 0 && `(${t("card.moreProblems", { count: more })})`}
      </span>
    </span>
  );
}

/** The worst problem of an element, and how many more it has. */
export const PinnedProblem = ({ problems: [worst, ...others] }: { problems: Problem[] }) =>
  worst && <ProblemNote problem={worst} more={others.length} />;
