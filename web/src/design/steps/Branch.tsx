import { type ReactNode, useLayoutEffect, useRef } from "react";
import { type Arm, allSteps, armsOf, type BranchKind, type BranchStep, idOf, kindOf, type Step } from "../design";
import { freshKey } from "../names";
import { ConditionWords } from "../settings/ConditionWords";
import { useTexts } from "../settings/texts";
import { Card } from "./Card";
import { useDesigning } from "./designing";
import { ElementMenu } from "./ElementMenu";
import { armName, lookOf, stepName } from "./looks";
import { copies, defaultArm, newArm } from "./making";
import { PinnedProblem, toneOf } from "./ProblemNote";
import { Unfinished } from "./StepWords";
import { addArm, isDefault, replace, shiftArm, stepsOf, withArms, withoutArm } from "./tree";

interface Props {
  branch: BranchStep;
  /** Draws the steps of an arm. */
  children: (sequence: { list: Step[]; arm: Arm; after: string; lit: boolean }) => ReactNode;
}

/** Arms side by side, between the line that forks and the line that joins. */
export function Branch({ branch, children }: Props) {
  const t = useTexts();
  const { trail, moving } = useDesigning();
  const passed = trail.passed.has(branch);
  return (
    <section className={moving === branch ? "branch node-moving" : "branch"} aria-label={stepName(t, branch)}>
      <Fork branch={branch} />
      <div className="arms">
        {armsOf(branch).map((arm) => {
          const lit = passed || trail.entered.has(arm);
          return (
            <div key={arm.id} className={passed ? "arm lit" : "arm"}>
              <div className={lit ? "arm-entry lit" : "arm-entry"} />
              {trail.entered.has(arm) && <Turn />}
              <ArmCard branch={branch} arm={arm} />
              {children({
                list: stepsOf(arm),
                arm,
                after: armName(t, branch, arm),
                lit: passed || (lit && trail.target !== arm),
              })}
              <div className="arm-exit" />
            </div>
          );
        })}
      </div>
    </section>
  );
}

/** Lights the fork's line from its middle to one arm. Arms differ in width, so it is measured. */
function Turn() {
  const line = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const arm = line.current?.parentElement;
    if (!line.current || !arm?.parentElement) return;
    const [own, middle] = [arm.offsetWidth / 2, arm.parentElement.offsetWidth / 2 - arm.offsetLeft];
    line.current.style.left = `${Math.min(own, middle) - 1}px`;
    line.current.style.width = `${Math.abs(own - middle) + 2}px`;
  });
  return <div ref={line} className="arm-turn" />;
}

function Fork({ branch }: { branch: BranchStep }) {
  const t = useTexts();
  const { steps, change, selected, select, point, problemsOf, move } = useDesigning();
  const [id, kind, name] = [idOf(branch), kindOf(branch) as BranchKind, stepName(t, branch)];
  const arms = armsOf(branch);
  const problems = problemsOf(id);
  const { hue, icon } = lookOf(kind);
  const become = (...next: Step[]) => change(replace(steps, branch, ...next));
  const add = () => {
    const arm = newArm(t, kind, arms);
    become(addArm(branch, arm));
    if (kind !== "parallel") select(arm.id);
  };
  const lacksDefault = kind !== "parallel" && !arms.some((arm) => isDefault(branch, arm));
  return (
    <div
      className={`fork ${hue} ${toneOf(problems[0])}`}
      onPointerEnter={() => problems.length > 0 && point(id)}
      onPointerLeave={() => point(undefined)}
    >
      <PinnedProblem problems={problems} />
      <div className="fork-pill" aria-current={selected === id || undefined}>
        <button type="button" className="plain fork-name" onClick={() => select(id)}>
          {icon}
          <span className="clip">{name}</span>
        </button>
        <button type="button" className="plain fork-add" onClick={add}>
          {t(`branch.add.${kind}`)}
        </button>
        <ElementMenu
          name={name}
          commands={[
            { name: "settings", run: () => select(id) },
            lacksDefault && { name: "addDefault", run: () => become(withArms(branch, [...arms, defaultArm(t)])) },
            { name: "move", run: () => move(branch) },
            { name: "duplicate", run: () => become(branch, ...copies([branch])) },
            { name: "remove", run: () => become(), takes: allSteps([branch]).length - 1 },
          ]}
        />
      </div>
    </div>
  );
}

function ArmCard({ branch, arm }: { branch: BranchStep; arm: Arm }) {
  const t = useTexts();
  const { steps, fields, change } = useDesigning();
  const arms = armsOf(branch);
  const index = arms.indexOf(arm);
  const name = armName(t, branch, arm);
  const become = (...next: Step[]) => change(replace(steps, branch, ...next));
  const ordered = arms.filter((other) => !isDefault(branch, other));
  // The default is taken last wherever it stands, and without it a request could find no way on.
  const isOrdered = ordered.includes(arm);
  const isNeeded = !isOrdered && ordered.length === arms.length - 1;
  const duplicate = () => {
    const copy = { ...arm, id: freshKey("arm"), name: t("menu.copyName", { name }), steps: copies(stepsOf(arm)) };
    become(withArms(branch, arms.toSpliced(index + 1, 0, copy)));
  };
  return (
    <Card
      hue={`node-arm ${isOrdered ? lookOf(kindOf(branch)).hue : "hue-applicant"}`}
      icon={null}
      id={String(arm.id)}
      name={name}
      aside={"choose" in branch && isOrdered ? t("branch.priority", { number: ordered.indexOf(arm) + 1 }) : undefined}
      onRename={(next) => become(withArms(branch, arms.with(index, { ...arm, name: next })))}
      commands={[
        isOrdered && index > 0 && { name: "left", run: () => become(shiftArm(branch, arm, -1)) },
        isOrdered && arm !== ordered.at(-1) && { name: "right", run: () => become(shiftArm(branch, arm, 1)) },
        isOrdered && { name: "duplicate", run: duplicate },
        !isNeeded && {
          name: "remove",
          run: () => become(...withoutArm(branch, arm)),
          takes: allSteps(arm.steps).length,
        },
      ]}
    >
      {arm.when === undefined && (
        <Unfinished text={t("parallel" in branch ? "branch.parallelText" : "branch.otherwiseText")} />
      )}
      {arm.when === "" && <Unfinished text={t("card.unfinished.when")} />}
      {Boolean(arm.when) && (
        <span className="node-text">
          <ConditionWords value={String(arm.when)} fields={fields} />
        </span>
      )}
    </Card>
  );
}
