import { type Arm, allSteps, armsOf, type BranchStep, idOf, isBranch, kindOf, type Step } from "../design";

// Each edit gives a new tree, in which all that it did not touch is the same object.
// Steps are told apart by identity, since a draft may repeat an id.

/** A place between steps: in an arm, or else in the process itself. */
export interface Slot {
  arm?: Arm;
  index: number;
}

export const stepsOf = (arm: Arm) => arm.steps ?? [];

export const withArms = (branch: BranchStep, arms: Arm[]): BranchStep => ({
  ...branch,
  [kindOf(branch) as string]: arms,
});

export const isDefault = (branch: BranchStep, arm: Arm) => !("parallel" in branch) && arm.when === undefined;

/** Rewrites every list of steps, the innermost first. The edit also gets the list as it was. */
function rewrite(steps: Step[], edit: (list: Step[], was: Step[], arm?: Arm) => Step[], owner?: Arm): Step[] {
  const inner = steps.map((step) => {
    const arms = armsOf(step).map((arm) => {
      const was = stepsOf(arm);
      const now = rewrite(was, edit, arm);
      return now.length === was.length && now.every((other, i) => other === was[i]) ? arm : { ...arm, steps: now };
    });
    return isBranch(step) && arms.some((arm, i) => arm !== armsOf(step)[i]) ? withArms(step, arms) : step;
  });
  return edit(inner, steps, owner);
}

/** Puts other steps, or none, in the place of one. */
export const replace = (steps: Step[], old: Step, ...fresh: Step[]) =>
  rewrite(steps, (list, was) => list.flatMap((step, i) => (was[i] === old ? fresh : [step])));

/** Puts a step in a slot. If it is in the tree already, it moves there. */
export const place = (steps: Step[], step: Step, slot: Slot) =>
  rewrite(steps, (list, was, arm) => {
    const kept = list.map((other, i) => (was[i] === step ? [] : [other]));
    return (arm === slot.arm ? kept.toSpliced(slot.index, 0, [step]) : kept).flat();
  });

/** Whether a step would move by going to a slot of this list. It cannot go inside itself. */
export const canMove = (step: Step, list: Step[], { arm, index }: Slot) =>
  list[index] !== step &&
  list[index - 1] !== step &&
  !allSteps([step]).some((inner) => arm && armsOf(inner).includes(arm));

/** A new arm goes before the default, where that is the last. */
export function addArm(branch: BranchStep, arm: Arm): BranchStep {
  const arms = armsOf(branch);
  const last = arms.at(-1);
  return withArms(branch, arms.toSpliced(last && isDefault(branch, last) ? -1 : arms.length, 0, arm));
}

/** What stands for a branch once it has lost an arm. A lone arm that is always taken is just its steps. */
export function withoutArm(branch: BranchStep, arm: Arm): Step[] {
  const arms = armsOf(branch).filter((other) => other !== arm);
  const isPlain = arms.length <= 1 && arms.every((other) => other.when === undefined);
  return isPlain ? arms.flatMap(stepsOf) : [withArms(branch, arms)];
}

export function shiftArm(branch: BranchStep, arm: Arm, by: -1 | 1): BranchStep {
  const from = armsOf(branch).indexOf(arm);
  return withArms(
    branch,
    armsOf(branch)
      .toSpliced(from, 1)
      .toSpliced(from + by, 0, arm),
  );
}

/** A step, or one arm of a branch. */
export type Element = { step: Step; arm?: undefined } | { step: BranchStep; arm: Arm };

export function find(steps: Step[], id: string | undefined): Element | undefined {
  if (!id) return undefined;
  for (const step of allSteps(steps)) {
    if (idOf(step) === id) return { step };
    const arm = armsOf(step).find((other) => String(other.id) === id);
    if (arm && isBranch(step)) return { step, arm };
  }
}

/** What a request can pass on its way to an element: whole steps, and the branches and arms that it is inside. */
export interface Approach {
  passed: Step[];
  entered: (Step | Arm)[];
}

export function approachTo(steps: Step[], target: Step | Arm): Approach | undefined {
  for (const [i, step] of steps.entries()) {
    if (step === target) return { passed: allSteps(steps.slice(0, i)), entered: [] };
    for (const arm of armsOf(step)) {
      const inner = arm === target ? { passed: [], entered: [] } : approachTo(stepsOf(arm), target);
      if (!inner) continue;
      return { passed: [...allSteps(steps.slice(0, i)), ...inner.passed], entered: [step, arm, ...inner.entered] };
    }
  }
}

/** Gives an id to each branch and arm that has none, so that it can be selected and have problems pinned on it. */
export function identified(steps: Step[]): Step[] {
  const taken = new Set(allSteps(steps).flatMap((step) => [idOf(step), ...armsOf(step).map((arm) => arm.id)]));
  let count = 0;
  const withId = <T extends { id?: string }>(element: T, stem: string): T => {
    if (element.id) return element;
    do count++;
    while (taken.has(stem + count));
    return { ...element, id: stem + count };
  };
  return rewrite(steps, (list) =>
    list.map((step) => {
      if (!isBranch(step) || (step.id && armsOf(step).every((arm) => arm.id))) return step;
      const arms = armsOf(step).map((arm) => withId(arm, "arm"));
      return withId(withArms(step, arms), "branch");
    }),
  );
}
