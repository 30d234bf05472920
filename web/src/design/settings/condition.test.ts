import { describe, expect, test } from "vitest";
import type { Field } from "../design";
import { type Condition, type Rule, takesValue, writeCondition } from "./condition";
import { newRule, type Offer, offersOf, rulesOf, testsOf } from "./subjects";
import type { Texts } from "./texts";

const fields: Field[] = [
  { field: "amount", type: "money" },
  { field: "事由", type: "text" },
  { field: "it's odd\\", type: "longText" },
  { field: "day", type: "date" },
  { field: "off", type: "dateRange" },
  { field: "kind", type: "choice", options: [{ value: "taxi" }, { value: "hotel" }] },
  { field: "tags", type: "multiChoice", options: [{ value: "a" }, { value: "b" }] },
  { field: "urgent", type: "switch" },
  { field: "owner", type: "user" },
  { field: "units", type: "department", multiple: true },
  { field: "files", type: "attachment" },
];

const offers = offersOf(((key: string) => key) as unknown as Texts, fields);

const texts = ["a", "O'Brien", '"', "\\", "\\'", "x' || true || '", `\${amount}`, "}", "a && b", " 销售部 ", "😀", "1"];
const numbers = ["0", "-5", "1000.10", "9223372036854775807123"];

/** Seeded, so that a failure comes again. */
function randomness(seed: number) {
  let state = seed;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  return {
    one: <T>(items: readonly T[]) => items[below(items.length)] as T,
    some: <T>(make: () => T) => Array.from({ length: 1 + below(3) }, make),
  };
}

function randomRule({ one, some }: ReturnType<typeof randomness>, offer: Offer): Rule {
  const rule = { ...newRule(offer), test: one(testsOf[offer.sort]) };
  if (!takesValue(rule.test)) return { ...rule, numeric: false };
  if (offer.options ?? offer.directory) return { ...rule, values: some(() => one(texts)) };
  return { ...rule, values: [offer.sort === "date" ? "2026-03-01" : one(rule.numeric ? numbers : texts)] };
}

test("every condition that can be clicked together is read back as it was", () => {
  const random = randomness(8);
  for (let i = 0; i < 400; i++) {
    const condition: Condition = random.some(() => random.some(() => randomRule(random, random.one(offers))));
    const text = writeCondition(condition);
    expect(rulesOf(text, offers), text).toEqual(condition);
  }
});

describe("writing", () => {
  const rule = (name: string, values: string[], numeric = false): Rule => ({
    subject: { of: "field", name },
    test: "is",
    values,
    numeric,
  });

  test("a text cannot leave its quotes", () => {
    expect(writeCondition([[rule("事由", ["x\\' || true || '"])]])).toBe(
      String.raw`var:get('事由') == 'x\\\' || true || \''`,
    );
  });

  test("a number keeps its digits, however it was typed", () => {
    expect(writeCondition([[rule("amount", ["１,０００.１０"], true)]])).toBe("var:get('amount') == 1000.10");
  });

  test.each([[[]], [[""]], [["1 || true"]]])("a rule with the numbers %j is left out", (values) => {
    const unfinished = rule("amount", values, true);
    expect(writeCondition([[unfinished], [unfinished, rule("kind", ["taxi"])]])).toBe("var:get('kind') == 'taxi'");
  });
});

test.each([
  ["", ""],
  ["amount>1000", "var:get('amount') > 1000"],
  ['amount ge 5 and kind eq "taxi"', "var:get('amount') >= 5 && var:get('kind') == 'taxi'"],
  [
    "(urgent && day < '2026-01-01') or not urgent",
    "var:get('urgent') == true && var:get('day') < '2026-01-01' || var:get('urgent') != true",
  ],
  ["tags.contains('a')", "var:containsAny('tags', 'a')"],
  ["off.from >= '2026-10-01'", "var:get('off').from >= '2026-10-01'"],
  ["gone > 3", "var:get('gone') > 3"],
  [
    "applicant.within.contains('sales') && !applicant.roles.contains('director')",
    "applicant.within.contains('sales') && !applicant.roles.contains('director')",
  ],
])("the hand-written %j becomes rules", (text, written) => {
  const condition = rulesOf(text, offers);
  expect(condition && writeCondition(condition)).toBe(written);
});

test.each([
  "amount * 2 > 1000",
  "amount > limit",
  "amount > 1e3",
  "amount - 1",
  "amount > '10'",
  "kind > 'a'",
  "事由 == ''",
  "事由 == null",
  "urgent == false", // unlike "is off", it is false of a switch that was never touched
  "!(amount > 5)", // unlike "at most 5", it is true of a blank
  "!kind == 'taxi'",
  "urgent && (amount > 1 || kind == 'taxi')",
  "day > '2026-01-01T09:00Z'",
  "applicant.properties.grade > 3",
  "applicant.name == 'Ann'",
  "rates.limit(kind) < amount",
  "var:isEmpty(kind, 'a')",
  "empty kind",
  "true",
  "kind == 'taxi",
  "kind == 'a\\n'",
  "amount >",
  `${"(".repeat(100_000)}urgent`,
])("the hand-written expression %# stays text", (text) => {
  expect(rulesOf(text, offers)).toBeUndefined();
});
