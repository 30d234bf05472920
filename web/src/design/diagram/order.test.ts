import { expect, test } from "vitest";
import { FlowOrder, flowIds } from "./order";
import { spaces } from "./xml";

/** A file with flows, each of which leaves the element that its id begins with. */
const file = (...ids: string[]) =>
  `<definitions xmlns="${spaces.bpmn}"><process>
${ids.map((id) => `<sequenceFlow id="${id}" sourceRef="${id[0]}"><!-- ${id} --></sequenceFlow>`).join("\n")}
</process></definitions>`;

test("two flows change places with all that is in them, and nothing else moves", () => {
  const original = file("a1", "b1", "a2", "a3");
  const order = new FlowOrder(original);
  order.swap("a1", "a2");
  expect(order.arrange(original)).toBe(file("a2", "b1", "a1", "a3"));
  order.swap("a1", "a2");
  expect(order.arrange(original)).toBe(original);
});

test("flows with no id stay where they are", () => {
  const original = file("a1", "a2", "a3").replace(/ id="a[13]"/g, "");
  expect(new FlowOrder(original).arrange(original)).toBe(original);
});

test("a flow that is deleted and brought back has its old place", () => {
  const order = new FlowOrder(file());
  order.arrange(file("a1", "a2"));
  order.arrange(file("a2"));
  expect(flowIds(order.arrange(file("a2", "a1", "a3")))).toEqual(["a1", "a2", "a3"]);
});
