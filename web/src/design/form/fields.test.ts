import { expect, test } from "vitest";
import { parseJSON } from "../../api/json";
import type { Field } from "../design";
import { formulaOf, formulaText, renameIn, renameInText } from "./expressions";
import { dependants, moved, regular, renamed, retyped } from "./fields";

test.each([
  ["sum > 1 && sum2 < sum", "x > 1 && sum2 < x"],
  ["kind == 'sum' || a.sum || sum.sum", "kind == 'sum' || a.sum || x.sum"],
  ["sum(costs, 'sum') + sum", "sum(costs, 'sum') + x"],
  ["var:get('sum') > var:get(sum) ? 1 :sum", "var:get('x') > var:get(x) ? 1 :x"],
  [String.raw`'it\'s sum' == sum`, String.raw`'it\'s sum' == x`],
  ["总sum + sum", "总sum + x"],
])("renaming a variable in %s", (before, after) => expect(renameIn(before, "sum", "x")).toBe(after));

test("a text is renamed only where it is evaluated", () => {
  const text = (name: string) => `sum \${${name}} \\\${sum} #{a == '}' ? ${name} : 0}`;
  expect(renameInText(text("sum"), "sum", "x")).toBe(text("x"));
});

test.each([
  ["sum(costs, 'cost')", "total"],
  ["workingDays(off, 'office')", "days"],
  ["calendarDays(off)", "allDays"],
  ["数量 * price", "arithmetic"],
  ["sum(costs, 'cost') * 2", "expression"],
])("%s is read as %s, and written back", (text, kind) => {
  expect(formulaOf(text).kind).toBe(kind);
  expect(formulaText(formulaOf(text))).toBe(text);
});

const form: Field[] = [
  { field: "cost", type: "money" },
  {
    field: "rows",
    type: "table",
    columns: [
      { field: "cost", type: "money" },
      { field: "tax", type: "money", computed: "cost / 10" },
    ],
  },
  { field: "total", type: "money", computed: "sum(rows, 'cost') + cost" },
];

test("a column and a field with one key are renamed apart", () => {
  expect(renamed(form, { key: "cost" }, "fee")).toMatchObject([
    { field: "fee" },
    { columns: [{ field: "cost" }, { computed: "cost / 10" }] },
    { computed: "sum(rows, 'cost') + fee" },
  ]);
  expect(renamed(form, { table: "rows", key: "cost" }, "fee")).toMatchObject([
    { field: "cost" },
    { columns: [{ field: "fee" }, { computed: "fee / 10" }] },
    { computed: "sum(rows, 'fee') + cost" },
  ]);
});

test("the dependants of a field are those whose rules read it", () => {
  const keys = (table: string | undefined, key: string) => dependants(form, { table, key }).map(({ spot }) => spot.key);
  expect(keys("rows", "cost")).toEqual(["tax", "total"]);
  expect(keys(undefined, "rows")).toEqual(["total"]);
  expect(keys(undefined, "total")).toEqual([]);
});

test("a field moves into a gap on either side of it", () => {
  const order = (gap: number) => moved(form, { key: "rows" }, gap).map(({ field }) => field[0]);
  expect([0, 1, 2, 3].map((gap) => order(gap).join(""))).toEqual(["rct", "crt", "crt", "ctr"]);
});

test("bare options and bounds keep their digits", () => {
  const written = parseJSON('[{"min": 0.10, "options": ["a", 1.50, {"value": 2, "label": "Two"}], "own": 1}]');
  expect(regular(written as Field[])).toEqual([
    { min: "0.10", options: [{ value: "a" }, { value: "1.50" }, { value: "2", label: "Two" }], own: 1 },
  ]);
});

test("a field of another type keeps its key, and the settings that still apply", () => {
  const kept = { field: "a", label: "A", required: true };
  const options = [{ value: "x" }];
  expect(retyped({ ...kept, type: "number", min: "1" }, { field: "b", type: "money", decimals: 2 })).toEqual({
    ...kept,
    type: "money",
    min: "1",
    decimals: 2,
  });
  expect(
    retyped({ ...kept, type: "choice", options, default: "x" }, { field: "b", type: "multiChoice", options: [] }),
  ).toEqual({ ...kept, type: "multiChoice", options });
  expect(retyped({ ...kept, type: "choice", options }, { field: "b", type: "date" })).toEqual({
    ...kept,
    type: "date",
  });
});
