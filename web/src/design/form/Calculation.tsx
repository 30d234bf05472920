import { useState } from "react";
import { labelOf } from "../../form/values";
import { Choice } from "../../ui/Choice";
import type { Field } from "../design";
import { including, useCalendarOptions, usualCalendar } from "../settings/lists";
import { useTexts } from "../texts";
import { type Formula, formulaOf, formulaText, operators } from "./expressions";
import type { PartProps } from "./FieldPanel";
import { isNumeric } from "./fields";
import { ChoiceSetting, TextSetting } from "./inputs";

const signs = { "*": "×", "+": "+", "-": "−", "/": "÷" };

const optionsOf = (fields: Field[]) => fields.map((field) => ({ value: field.field, label: labelOf(field) }));

/** How a number gets its value: by being typed, or from the fields that it can read. */
export function Calculation({ field, set, readable }: PartProps & { readable: Field[] }) {
  const t = useTexts();
  const [writing, setWriting] = useState(false);
  const numbers = readable.filter(isNumeric);
  const ranges = readable.filter(({ type }) => type === "dateRange");
  const totals = readable.flatMap((table) =>
    (table.columns ?? []).filter(isNumeric).map((column) => ({
      value: formulaText({ kind: "total", table: table.field, column: column.field }),
      label: `${labelOf(table)} › ${labelOf(column)}`,
    })),
  );
  const calendar = usualCalendar(useCalendarOptions());
  const [first, second = first] = numbers;
  const beginnings = {
    total: totals[0]?.value,
    days: ranges[0] && formulaText({ kind: "days", range: ranges[0].field, calendar }),
    allDays: ranges[0] && formulaText({ kind: "allDays", range: ranges[0].field }),
    arithmetic:
      first && second && formulaText({ kind: "arithmetic", left: first.field, operator: "*", right: second.field }),
    expression: field.computed ?? "",
  };
  const kinds = (Object.keys(beginnings) as Formula["kind"][]).filter((kind) => beginnings[kind] !== undefined);

  const text = field.computed ?? "";
  const read = formulaOf(text);
  const has = (fields: Field[], ...keys: string[]) => keys.every((key) => fields.some(({ field }) => field === key));
  const clickable =
    (read.kind === "total" && totals.some(({ value }) => value === formulaText(read))) ||
    ((read.kind === "days" || read.kind === "allDays") && has(ranges, read.range)) ||
    (read.kind === "arithmetic" && has(numbers, read.left, read.right));
  const formula: Formula | undefined =
    clickable && !writing ? read : text || writing ? { kind: "expression", text } : undefined;

  const compute = (computed?: string) => set({ computed: computed || undefined, default: undefined });
  const change = (next: Formula) => compute(formulaText(next));
  return (
    <div className="stack">
      <ChoiceSetting
        label={t("form.source")}
        options={["typed" as const, ...kinds].map((value) => ({ value, label: t(`form.sources.${value}`) }))}
        value={formula?.kind ?? "typed"}
        onChange={(kind) => {
          setWriting(kind === "expression");
          compute(beginnings[kind as Formula["kind"]]);
        }}
      />
      {formula?.kind === "total" && (
        <ChoiceSetting label={t("form.column")} options={totals} value={formulaText(formula)} onChange={compute} />
      )}
      {(formula?.kind === "days" || formula?.kind === "allDays") && (
        <ChoiceSetting
          label={t("form.types.dateRange")}
          options={optionsOf(ranges)}
          value={formula.range}
          onChange={(range) => change({ ...formula, range })}
        />
      )}
      {formula?.kind === "days" && (
        <CalendarChoice value={formula.calendar} onChange={(calendar) => change({ ...formula, calendar })} />
      )}
      {formula?.kind === "arithmetic" && (
        <div className="builder-arithmetic">
          {(["left", "operator", "right"] as const).map((part) => (
            <Choice
              key={part}
              aria-label={t(`form.operands.${part}`)}
              options={
                part === "operator" ? operators.map((value) => ({ value, label: signs[value] })) : optionsOf(numbers)
              }
              value={formula[part]}
              onChange={(value) => change({ ...formula, [part]: value })}
            />
          ))}
        </div>
      )}
      {formula?.kind === "expression" && (
        <TextSetting
          className="admin-code"
          label={t("form.formula")}
          help={numbers.map((number) => `${labelOf(number)}: ${number.field}`).join(t("common:separator"))}
          value={text}
          onChange={(text) => {
            setWriting(true);
            compute(text);
          }}
        />
      )}
    </div>
  );
}

function CalendarChoice({ value, onChange }: { value?: string; onChange: (name: string) => void }) {
  const t = useTexts();
  return (
    <ChoiceSetting
      label={t("form.calendar")}
      options={[{ value: "", label: t("form.weekdays") }, ...including(useCalendarOptions(), value)]}
      {...{ value, onChange }}
    />
  );
}
