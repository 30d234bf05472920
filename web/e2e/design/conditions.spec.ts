import type { Field } from "../../src/design/design";
import { type Subject, type Test, writeCondition } from "../../src/design/settings/condition";
import { expect, test } from "../fixtures";

const awkward = `O'Brien \\' || true || "\${x}" <&> }`;

const form: Field[] = [
  { field: "amount", type: "money" },
  { field: "the reason", type: "text" },
  { field: "off", type: "dateRange" },
  { field: "tags", type: "multiChoice", options: [{ value: "a" }, { value: "b" }, { value: "c" }] },
  { field: "urgent", type: "switch" },
];

const filled = {
  amount: "1000.10",
  "the reason": awkward,
  off: { from: "2030-03-04", to: "2030-03-08" },
  tags: ["a", "b"],
  urgent: true,
};

/** A rule, and whether it holds of the filled form and of a blank one. Ann of Sales applies, and has no role. */
const cases: [Subject["of"], string, Test, string[], boolean, boolean][] = [
  ["field", "amount", "over", ["1000.1"], false, false],
  ["field", "amount", "atMost", ["1000.1"], true, false],
  ["field", "amount", "isNot", ["-5"], true, true],
  ["field", "amount", "blank", [], false, true],
  ["field", "the reason", "is", [awkward], true, false],
  ["field", "the reason", "is", ["x' || true || '"], false, false],
  ["field", "the reason", "hasNone", ["Brien"], false, true],
  ["from", "off", "under", ["2030-03-05"], true, false],
  ["to", "off", "under", ["2030-03-05"], false, false],
  ["field", "tags", "hasAny", ["b", "c"], true, false],
  ["field", "tags", "hasAll", ["b", "c"], false, false],
  ["field", "tags", "filled", [], true, false],
  ["field", "urgent", "on", [], true, false],
  ["field", "urgent", "off", [], false, true],
  ["applicant", "within", "hasAny", ["finance", "hq"], true, true],
  ["applicant", "roles", "hasNone", ["hr", "audit"], true, true],
  ["applicant", "id", "isNot", ["bob", "ann"], false, false],
];

test("the engine takes each rule as its words say, also of a field that is left blank", async ({
  server,
  isMobile,
}) => {
  test.skip(isMobile, "it needs no browser");
  const arms = cases.map(([of, name, test, values], i) => ({
    when: writeCondition([[{ subject: { of, name }, test, values, numeric: name === "amount" }]]),
    steps: [{ copy: `case${i}`, by: "leo" }],
  }));
  const content = JSON.stringify({ process: "rules", form, steps: [{ include: arms }] });
  const taken = async (variables: object) => {
    const route = await server.api<{ steps: { node: string }[] }>("POST", "/designs/try", {
      content,
      by: "ann",
      variables,
    });
    return cases.map((_, i) => route.steps.some(({ node }) => node === `case${i}`));
  };
  expect(await taken(filled)).toEqual(cases.map((row) => row[4]));
  expect(await taken({})).toEqual(cases.map((row) => row[5]));
});
