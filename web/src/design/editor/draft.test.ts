// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the engine's expressions
import { expect, test } from "vitest";
import type { StepsDesign } from "../design";
import { combine, namesOf, wayTo } from "./draft";
import { forgetField, quotes, readersOf, renameField } from "./fieldUses";

const design = (key: string): StepsDesign => ({
  process: "p",
  title: `who: \${${key}}`,
  summary: [key],
  steps: [
    { approve: "who", name: "${who}", by: [{ field: key }, "who"], fields: { [key]: "read" } },
    { id: "split", choose: [{ id: "arm", name: "Arm", when: `${key} == 'who'`, steps: [] }] },
    { set: "note", variables: { field: "who", text: `\${${key}}` } },
    { copy: "audit", by: "ann", fields: { [key]: "hidden" } },
  ],
});

const diagram = (key: string) => `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
    xmlns:assent='https://assent-bpm.github.io/bpmn' xmlns:flowable="http://flowable.org/bpmn">
  <process id="p"><!-- who -->
    <userTask id="plain" name="Plain" flowable:assignee="\${${key}}"/>
    <userTask id="_1" assent:id="财务"><extensionElements><assent:settings>
by: bob
fields:
  ${key}: hidden
</assent:settings></extensionElements></userTask>
    <sequenceFlow id="line"><conditionExpression id="c"><![CDATA[\${${key} > 1}]]></conditionExpression></sequenceFlow>
  </process>
</definitions>`;

test("a new key reaches all that reads the field, and nothing else", () => {
  expect(renameField(design("who"), "who", "buyer")).toEqual(design("buyer"));
  expect(renameField(diagram("who"), "who", "buyer")).toBe(diagram("buyer"));
});

test("a field is needed by what reads it, and not by what only lists it", () => {
  expect(readersOf(design("who"), "who").map(({ id }) => id)).toEqual([undefined, "who", "arm", "note"]);
  expect(readersOf(diagram("who"), "who").map(({ id }) => id)).toEqual(["plain", "line"]);
});

test("a deleted field leaves the summary and the permissions", () => {
  const { summary, steps } = forgetField(design("who"), "who") as StepsDesign;
  expect([summary, steps[3]]).toEqual([[], { copy: "audit", by: "ann", fields: {} }]);
  expect(forgetField(diagram("who"), "who")).not.toContain("hidden");
});

test("a text is quoted only where it stands in quotation marks", () => {
  expect(["who", "Arm"].map((text) => quotes(design("x"), text))).toEqual([true, false]);
});

test("the elements of a diagram go by the engine's ids", () => {
  expect([...namesOf(diagram("who")).keys()]).toEqual(["plain", "财务", "line"]);
});

test("the way to a step goes through its own arm only", () => {
  const arm = (id: string) => ({ id, steps: [{ approve: `${id}1` }, { approve: `${id}2` }] });
  const steps = [{ approve: "first" }, { id: "fork", choose: [arm("a"), arm("b")] }];
  expect(wayTo({ process: "p", steps }, "b2")).toEqual(["first", "b", "b1"]);
});

test("changes are combined only where they do not meet", () => {
  const base: StepsDesign = { process: "p", name: "Old", title: "T", steps: [] };
  const mine = { process: "p", name: "Mine", steps: [] };
  expect(combine(base, mine, { ...base, category: "C" })).toEqual({ ...mine, category: "C" });
  expect(combine(base, mine, { ...base, name: "Mine" })).toEqual(mine);
  expect(combine(base, mine, { ...base, title: "Theirs" })).toBeUndefined();
});
