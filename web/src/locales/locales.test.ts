import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import common from "./common.en";
import everyone from "./everyone.en";
import problems from "./problems.en";

const files = import.meta.glob<object>(["../**/*.{en,zh}.ts", "../**/{en,zh}.ts"], { eager: true, import: "default" });

function flatten(texts: object, prefix = ""): [string, string][] {
  return Object.entries(texts).flatMap(([key, text]) =>
    typeof text === "string" ? [[prefix + key, text]] : flatten(text, `${prefix}${key}.`),
  );
}

/** Each key with the values that its text mentions. */
function shape(texts: object) {
  const plural = flatten(texts).filter(([key, text]) => !key.endsWith("_one") && text !== "");
  return Object.fromEntries(plural.map(([key, text]) => [key, [...new Set(text.match(/\{\{\w+/g))].sort()]));
}

test.each(Object.keys(files).filter((name) => name.endsWith("en.ts")))("%s is complete in Chinese", (name) => {
  expect(shape(files[name.replace(/en\.ts$/, "zh.ts")] ?? {})).toEqual(shape(files[name] ?? {}));
});

test.each([
  ["codes.go", /Code = "(\w+)"/g, common.error.code],
  ["errors.go", /Kind = "([\w-]+)"/g, common.error.kind],
  ["form.go", /Reason\w+ += "(\w+)"/g, everyone.form.fault],
  ["task.go", /TaskState = "(\w+)"/g, common.taskState],
  ["instance.go", /(?:Status|Outcome) = "(\w+)"/g, common.status],
  ["decision.go", /Basis = "(\w+)"/g, everyone.timeline.basis],
  ["notice.go", /NoticeKind = "(\w+)"/g, everyone.notices.kind],
])("every constant of flow/%s has a text", (file, pattern, texts) => {
  const source = readFileSync(new URL(`../../../flow/${file}`, import.meta.url), "utf8");
  const constants = [...source.matchAll(pattern)].map((match) => match[1]);
  expect(constants).not.toEqual([]);
  expect(Object.keys(texts)).toEqual(expect.arrayContaining(constants));
});

test.each(["jeeflow", "yudao"])("every change that an import from %s reports has a text", (product) => {
  const folder = new URL(`../../../internal/format/${product}/`, import.meta.url);
  const codes = readdirSync(folder)
    .filter((name) => name.endsWith(".go"))
    .flatMap(
      (name) => readFileSync(new URL(name, folder), "utf8").match(RegExp(`(?<=")${product}[A-Z]\\w+`, "g")) ?? [],
    );
  expect(new Set(Object.keys(problems).filter((code) => code.startsWith(product)))).toEqual(new Set(codes));
});
