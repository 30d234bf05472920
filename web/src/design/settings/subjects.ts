import type { NameKind } from "../../api/names";
import { labelOf } from "../../form/values";
import type { Field } from "../design";
import { type Condition, isComplete, type Rule, type Subject, type Test, takesValue } from "./condition";
import { readCondition } from "./readCondition";
import type { Texts } from "./texts";

/** The tests that suit each sort of value. The first is where a new rule begins. */
export const testsOf = {
  number: ["over", "atLeast", "under", "atMost", "is", "isNot", "blank", "filled"],
  date: ["over", "atLeast", "under", "atMost", "is", "isNot"],
  text: ["is", "isNot", "hasAny", "hasNone", "blank", "filled"],
  one: ["is", "isNot", "blank", "filled"],
  several: ["hasAny", "hasAll", "hasNone", "blank", "filled"],
  switch: ["on", "off"],
  presence: ["filled", "blank"],
  person: ["is", "isNot"],
  within: ["hasAny", "hasNone"],
  held: ["hasAny", "hasNone"],
} satisfies Record<string, [Test, ...Test[]]>;

export type Sort = keyof typeof testsOf;

/** A subject as the builder offers it. */
export interface Offer {
  subject: Subject;
  label: string;
  sort: Sort;
  /** Its values are chosen among these, or among the directory's entries of a kind. Otherwise one is typed. */
  options?: Field["options"];
  directory?: NameKind;
}

export const keyOf = ({ of, name }: Subject) => `${of}:${name}`;

/** A file may write an option as its bare value. */
const optionsOf = (field: Field) =>
  (field.options ?? []).map((option) =>
    typeof option === "object" ? { ...option, value: String(option.value) } : { value: String(option) },
  );

function fieldOffers(t: Texts, field: Field): Offer[] {
  const offer = { subject: { of: "field", name: field.field }, label: labelOf(field) } as const;
  switch (field.type) {
    case "number":
    case "money":
      return [{ ...offer, sort: "number" }];
    case "date":
    case "switch":
      return [{ ...offer, sort: field.type }];
    case "dateRange":
      return (["from", "to"] as const).map((end) => ({
        subject: { of: end, name: field.field },
        label: t(`condition.${end}`, { label: offer.label }),
        sort: "date",
      }));
    case "choice":
    case "multiChoice":
      return [{ ...offer, sort: field.type === "choice" ? "one" : "several", options: optionsOf(field) }];
    case "user":
    case "department":
      return [{ ...offer, sort: field.multiple ? "several" : "one", directory: `${field.type}s` }];
    case "attachment":
    case "table":
      return [{ ...offer, sort: "presence" }];
    default:
      return [{ ...offer, sort: "text" }];
  }
}

const aboutApplicant = [
  ["within", "within", "departments"],
  ["roles", "held", "roles"],
  ["posts", "held", "posts"],
  ["groups", "held", "groups"],
  ["id", "person", "users"],
] as const;

export function offersOf(t: Texts, fields: Field[], formOnly = false): Offer[] {
  const applicant = aboutApplicant.map(
    ([name, sort, directory]): Offer => ({
      subject: { of: "applicant", name },
      label: t(`condition.applicant.${name}`),
      sort,
      directory,
    }),
  );
  return [...fields.flatMap((field) => fieldOffers(t, field)), ...(formOnly ? [] : applicant)];
}

/** The offer of a rule's subject. For a variable that the form lacks, the rule itself tells the sort. */
export function offerFor(offers: Offer[], { subject, test, numeric }: Rule): Offer {
  const sort = numeric ? "number" : test === "on" || test === "off" ? "switch" : "text";
  return offers.find((offer) => keyOf(offer.subject) === keyOf(subject)) ?? { subject, label: subject.name, sort };
}

export const newRule = ({ subject, sort }: Offer): Rule => ({
  subject,
  test: testsOf[sort][0],
  values: [],
  numeric: sort === "number",
});

function fits(offers: Offer[], rule: Rule): boolean {
  const offer = offerFor(offers, rule);
  const tests: Test[] = testsOf[offer.sort];
  if (!tests.includes(rule.test) || !isComplete(rule)) return false;
  if (rule.subject.of !== "field" && !offers.includes(offer)) return false;
  if (!takesValue(rule.test)) return rule.values.length === 0;
  if (offer.sort === "date" && !rule.values.every((value) => /^\d{4}-\d\d-\d\d$/.test(value))) return false;
  return (
    rule.numeric === (offer.sort === "number") &&
    (rule.values.length === 1 || Boolean(offer.options ?? offer.directory))
  );
}

/** The rules of an expression, if the builder can show every one of them as it is. */
export function rulesOf(text: string, offers: Offer[]): Condition | undefined {
  const condition = readCondition(text);
  return condition?.flat().every((rule) => fits(offers, rule)) ? condition : undefined;
}

/** The words of a test, which depend on what it is about: a date is "after" where a number is "more than". */
export function testWords(t: Texts, sort: Sort, test: Test): string {
  const special: Partial<Record<Sort, Partial<Record<Test, string>>>> = t("condition.testOf", { returnObjects: true });
  return special[sort]?.[test] ?? t(`condition.test.${test}`);
}
