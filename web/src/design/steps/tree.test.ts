import { expect, test } from "vitest";
import { type Arm, armsOf, type BranchStep, idOf, isBranch, type Step } from "../design";
import { addArm, approachTo, canMove, identified, place, replace, withArms, withoutArm } from "./tree";

const [a, b, c, d] = [{ approve: "a" }, { approve: "b" }, { copy: "c" }, { handle: "d" }];
const large: Arm = { id: "large", when: "amount > 5", steps: [b] };
const other: Arm = { id: "other", steps: [c] };
const branch: BranchStep = { id: "size", choose: [large, other] };
const steps: Step[] = [a, branch, d];

const arms = (step: Step) => armsOf(step).map((arm) => outline(arm.steps));
const outline = (list: Step[]): string =>
  list.map((step) => (isBranch(step) ? `(${arms(step).join("|")})` : idOf(step))).join("");

test.each([
  [a, { index: 3 }, "(b|c)da"],
  [d, { index: 0 }, "da(b|c)"],
  [a, { arm: large, index: 1 }, "(ba|c)d"],
  [b, { arm: other, index: 0 }, "a(|bc)d"],
  [c, { index: 2 }, "a(b|)cd"],
  [branch, { index: 0 }, "(b|c)ad"],
  [{ wait: "e" }, { arm: other, index: 1 }, "a(b|ce)d"],
])("placing %j", (step, slot, result) => {
  expect(outline(place(steps, step, slot))).toBe(result);
  expect(outline(steps)).toBe("a(b|c)d");
});

test("a branch cannot move into itself, nor a step to where it is", () => {
  expect(canMove(branch, large.steps, { arm: large, index: 0 })).toBe(false);
  expect([0, 1, 2].map((index) => canMove(a, steps, { index }))).toEqual([false, false, true]);
});

test("of two steps with one id, only the one that is meant goes", () => {
  expect(replace([a, { ...a, name: "twin" }], a)).toEqual([{ ...a, name: "twin" }]);
});

test("a branch dissolves only into steps that were always taken", () => {
  expect(withoutArm(branch, large)).toEqual([c]);
  expect(withoutArm(branch, other)).toEqual([withArms(branch, [large])]);
});

test("a new arm goes before the default", () => {
  const added = addArm(branch, { id: "new", when: "", steps: [] });
  expect(armsOf(added).map((arm) => arm.id)).toEqual(["large", "new", "other"]);
});

test("the way to a step leaves out the arms beside it", () => {
  expect(approachTo(steps, c)).toEqual({ passed: [a], entered: [branch, other] });
  expect(approachTo(steps, d)?.passed).toEqual([a, branch, b, c]);
});

test("branches and arms get ids that nothing else has, and keep all that they had", () => {
  const written: Step[] = [{ approve: "arm1" }, { name: "Both", parallel: [{ steps: [branch] }, { steps: [] }] }];
  expect(identified(written)).toEqual([
    { approve: "arm1" },
    {
      id: "branch4",
      name: "Both",
      parallel: [
        { id: "arm2", steps: [branch] },
        { id: "arm3", steps: [] },
      ],
    },
  ]);
});
