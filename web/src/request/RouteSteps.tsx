import { useTranslation } from "react-i18next";
import type { Schemas } from "../api/client";
import { Names, Person } from "../ui/Person";
import { PersonPicker } from "../ui/Picker";
import { Tag } from "../ui/Tag";
import { Step } from "./Step";
import { isBasis } from "./timeline";

type RouteStep = Schemas["RouteStep"];
export type Chosen = NonNullable<Schemas["Submission"]["chosen"]>;

const isHuman = ({ kind }: RouteStep) => ["approve", "handle", "copy", "userTask"].includes(kind);

/** Leaves out the applicant, and the machinery that has no name. */
export const stepsToShow = (steps: RouteStep[]) =>
  steps.filter((step) => step.kind !== "applicant" && (isHuman(step) || step.unknown || step.name));

/** How a round of several people is decided. */
export function VoteRule({ need = 0, total = 0, inOrder }: Pick<RouteStep, "need" | "total" | "inOrder">) {
  const { t } = useTranslation("everyone");
  if (total < 2) return null;
  if (inOrder) return <Tag>{t("route.inOrder")}</Tag>;
  if (need === total) return <Tag>{t("route.all")}</Tag>;
  return <Tag>{need === 1 ? t("route.any") : t("route.some", { need, total })}</Tag>;
}

interface Props {
  steps: RouteStep[];
  chosen?: Chosen;
  /** With it, the applicant chooses the people of the steps that ask them to. */
  onChoose?: (chosen: Chosen) => void;
}

/** The steps ahead, as items of a list. */
export function RouteSteps({ steps, chosen = {}, onChoose }: Props) {
  const { t } = useTranslation("everyone");
  const remark = (step: RouteStep) => {
    if (step.problem) return t("route.problem");
    if (isBasis(step.automatic)) return t(`timeline.basis.${step.automatic}`, { name: "" });
    if (step.chosenBy && !step.people)
      return t(step.chosenBy === "previous" ? "route.byPrevious" : "route.byApplicant");
    if (step.unknown) return t("route.unknown");
    return isHuman(step) ? undefined : t("route.automatic");
  };
  return steps.map((step, i) => {
    const people = [...(step.people ?? []), ...(step.passed ?? [])];
    const name = step.name || (isHuman(step) ? step.node : t("route.later"));
    return (
      <Step
        key={`${step.node} ${i}`}
        title={name}
        tags={
          step.kind === "copy" ? (
            step.name !== t("timeline.copy") && <Tag>{t("timeline.copy")}</Tag>
          ) : (
            <VoteRule {...step} />
          )
        }
      >
        {onChoose && step.chosenBy === "applicant" ? (
          <fieldset className="bare" aria-label={name}>
            <PersonPicker
              multiple
              value={chosen[step.node] ?? []}
              onChange={(ids) => onChoose({ ...chosen, [step.node]: ids })}
            />
          </fieldset>
        ) : (
          <>
            <div className="step-people">
              {people.map((id) => (
                <Person key={id} id={id} />
              ))}
              {step.groups && <Names kind="groups" ids={step.groups} />}
            </div>
            {remark(step) && <p className={step.problem ? "small step-problem" : "small muted"}>{remark(step)}</p>}
          </>
        )}
      </Step>
    );
  });
}
