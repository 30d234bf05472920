// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are the engine's expressions
import { expect, test } from "vitest";
import { quotables, showTitle, storeTitle } from "./title";

const known = quotables(
  [
    { field: "total", type: "money", label: "合计" },
    { field: "a", type: "text", label: "Twin" },
    { field: "b", type: "text", label: "Twin" },
  ],
  "Applicant",
);

test.each([
  ["${applicant.name}: ¥${var:get('total')}", "[Applicant]: ¥[合计]"],
  ["[draft] ${a} ${total * 2} ${rows[合计]} \\${total}", "[draft] ${a} ${total * 2} ${rows[合计]} \\${total}"],
])("the title %s is shown as %s, and stored as it was", (stored, shown) => {
  expect(showTitle(stored, known)).toBe(shown);
  expect(storeTitle(shown, known)).toBe(stored);
});

test("a field that is named bare is shown by its label too", () => {
  expect(showTitle("Claim of ${total}", known)).toBe("Claim of [合计]");
});
