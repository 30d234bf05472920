import {
  type Arm,
  allSteps,
  armsOf,
  type BranchKind,
  type BranchStep,
  idOf,
  isBranch,
  kindOf,
  type Step,
} from "../design";
import { freshKey, unusedName } from "../names";
import type { Texts } from "../settings/texts";
import { defaultSettings, type NodeType, typeName } from "../types/useNodeTypes";
import { stepsOf, withArms } from "./tree";

/** What the palette offers beside the node types. */
export type PlainKind = "approve" | "handle" | "copy" | "wait" | "call" | "run" | BranchKind;

/** A new arm. Its condition is blank, which the check of the design will not let through. */
export function newArm(t: Texts, kind: BranchKind, others: Arm[]): Arm {
  const name = (number: number) => t(kind === "parallel" ? "branch.arm" : "branch.condition", { number });
  let number = 1;
  while (others.some((arm) => arm.name === name(number))) number++;
  return { id: freshKey("arm"), name: name(number), ...(kind !== "parallel" && { when: "" }), steps: [] };
}

export const defaultArm = (t: Texts): Arm => ({ id: freshKey("arm"), name: t("branch.otherwise"), steps: [] });

function newBranch(t: Texts, kind: BranchKind): BranchStep {
  const id = freshKey("branch");
  const first = newArm(t, kind, []);
  if (kind === "parallel") return { id, parallel: [first, newArm(t, kind, [first])] };
  const arms = [first, defaultArm(t)];
  return kind === "choose" ? { id, choose: arms } : { id, include: arms };
}

/** A new step, whose name differs from those that there are. */
export function newStep(t: Texts, kind: PlainKind | NodeType, steps: Step[]): Step {
  const names = allSteps(steps).map((step) => step.name);
  if (typeof kind === "object") {
    return {
      run: freshKey("run"),
      name: unusedName(typeName(kind), names),
      type: kind.key,
      settings: defaultSettings(kind),
    };
  }
  if (kind === "choose" || kind === "include" || kind === "parallel") return newBranch(t, kind);
  const [id, name] = [freshKey(kind), unusedName(t(`newName.${kind}`), names)];
  const made: Record<typeof kind, Step> = {
    approve: { approve: id, name, by: { leader: 1 } },
    handle: { handle: id, name },
    copy: { copy: id, name },
    wait: { wait: id, name, for: "P1D" },
    call: { call: id, name },
    run: { run: id, name },
  };
  return made[kind];
}

/** Copies of steps with ids of their own. A return among them leads to the copy. */
export function copies(steps: Step[]): Step[] {
  const ids = new Map(allSteps(steps).map((step) => [idOf(step), freshKey(kindOf(step) ?? "step")]));
  const copy = (step: Step): Step => {
    const id = ids.get(idOf(step));
    if (isBranch(step)) {
      const arms = armsOf(step).map((arm) => ({ ...arm, id: freshKey("arm"), steps: stepsOf(arm).map(copy) }));
      return { ...withArms(step, arms), id };
    }
    const returnTo = "approve" in step && typeof step.ifRejected === "object" && ids.get(step.ifRejected.returnTo);
    return { ...step, [kindOf(step) as string]: id, ...(returnTo && { ifRejected: { returnTo } }) };
  };
  return steps.map(copy);
}
