import type { Field, Step, StepsDesign } from "../design";
import { formulaText } from "../form/expressions";
import type { Texts } from "../texts";

export const templateNames = ["leave", "expense", "purchase"] as const;

export type TemplateName = (typeof templateNames)[number];

type Template = Omit<StepsDesign, "process">;

const choices = (words: Record<string, string>) => Object.values(words).map((value) => ({ value }));
const money = { type: "money", decimals: 2 } satisfies Partial<Field>;
const shown = (expression: string) => `\${${expression}}`;

/** A design to begin with, in the reader's language. It asks only leaders, which every organisation has. */
export function template(name: TemplateName, t: Texts, calendar?: string): Template {
  const words = t("templates", { returnObjects: true });
  const manager: Step = {
    approve: "manager",
    name: words.manager,
    by: { leader: 1 },
    timeout: [{ after: "P1D", do: "remind" }],
  };
  const directorIf = (when: string, name: string): Step => ({
    id: "size",
    choose: [
      { id: "large", name, when, steps: [{ approve: "director", name: words.director, by: { leader: 2 } }] },
      { id: "small", name: words.otherwise, steps: [] },
    ],
  });
  const common = { name: words[name].name, description: words[name].description, repeatApprover: "skip" as const };

  switch (name) {
    case "leave": {
      const own = words.leave;
      const workingDays = formulaText({ kind: "days", range: "period", calendar });
      return {
        ...common,
        category: words.people,
        title: t("templates.leave.title", { who: shown("applicant.name"), kind: shown("kind") }),
        number: "LV-{yyyyMM}-{000}",
        summary: ["kind", "period", "days"],
        form: [
          { field: "kind", type: "choice", label: own.kind, required: true, options: choices(own.kinds) },
          { field: "period", type: "dateRange", label: own.period, required: true, halfDays: true },
          { field: "days", type: "number", label: own.days, min: "0.5", computed: workingDays },
          { field: "reason", type: "longText", label: own.reason },
          {
            field: "certificate",
            type: "attachment",
            label: own.certificate,
            shownWhen: `kind == '${own.kinds.sick}'`,
          },
        ],
        steps: [manager, directorIf("days > 3", own.long)],
      };
    }
    case "expense": {
      const own = words.expense;
      const columns: Field[] = [
        { field: "kind", type: "choice", label: own.kind, required: true, options: choices(own.kinds) },
        { field: "day", type: "date", label: own.day },
        { field: "amount", ...money, label: own.amount, required: true, min: "0.01" },
      ];
      return {
        ...common,
        category: words.finance,
        title: t("templates.expense.title", { who: shown("applicant.name"), what: shown("purpose") }),
        number: "EX-{yyyyMM}-{000}",
        summary: ["purpose", "total"],
        form: [
          { field: "purpose", type: "text", label: own.purpose, required: true, max: "80" },
          { field: "costs", type: "table", label: own.costs, required: true, columns },
          { field: "total", ...money, label: words.total, computed: "sum(costs, 'amount')" },
          { field: "receipts", type: "attachment", label: own.receipts },
        ],
        steps: [manager, directorIf("total > 5000", own.large)],
      };
    }
    case "purchase": {
      const own = words.purchase;
      const columns: Field[] = [
        { field: "item", type: "text", label: own.item, required: true },
        { field: "quantity", type: "number", label: own.quantity, required: true, default: "1", min: "1", decimals: 0 },
        { field: "price", ...money, label: own.price, required: true, min: "0.01" },
        { field: "subtotal", ...money, label: own.subtotal, computed: "quantity * price" },
      ];
      return {
        ...common,
        category: words.finance,
        title: t("templates.purchase.title", { who: shown("applicant.name"), what: shown("purpose") }),
        number: "PO-{yyyy}-{0000}",
        summary: ["purpose", "total", "neededBy"],
        form: [
          { field: "purpose", type: "text", label: own.purpose, required: true, max: "80" },
          { field: "items", type: "table", label: own.items, required: true, columns },
          { field: "total", ...money, label: words.total, computed: "sum(items, 'subtotal')" },
          { field: "neededBy", type: "date", label: own.neededBy },
          { field: "quotes", type: "attachment", label: own.quotes },
        ],
        steps: [
          manager,
          directorIf("total >= 10000", own.large),
          { handle: "receive", name: own.receive, by: { applicant: true } },
        ],
      };
    }
  }
}
