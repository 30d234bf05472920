import { typedNumber } from "../../form/values";
import { quote, reading } from "./syntax";

/** What a rule looks at: a field, one end of a range of dates, or something about the applicant. */
export interface Subject {
  of: "field" | "from" | "to" | "applicant";
  name: string;
}

export const comparisons = { over: ">", atLeast: ">=", under: "<", atMost: "<=" } as const;

export const testsWithoutValue = ["on", "off", "blank", "filled"] as const;

export type Test =
  keyof typeof comparisons | (typeof testsWithoutValue)[number] | "is" | "isNot" | "hasAny" | "hasNone" | "hasAll";

export interface Rule {
  subject: Subject;
  test: Test;
  values: string[];
  /** The values are the digits of numbers. */
  numeric: boolean;
}

/** It holds if all the rules of any one group do. */
export type Condition = Rule[][];

export const takesValue = (test: Test) => !testsWithoutValue.some((other) => other === test);

const isNumeral = (text: string) => /^-?\d+(\.\d+)?$/.test(typedNumber(text));

export const isComplete = ({ test, values, numeric }: Rule) =>
  !takesValue(test) || (values.length > 0 && values.every((value) => (numeric ? isNumeral(value) : value !== "")));

function operand({ of, name }: Subject): string {
  if (of === "applicant") return `applicant.${name}`;
  return of === "field" ? reading(name) : `${reading(name)}.${of}`;
}

const either = (terms: string[]) => (terms.length === 1 ? terms.join("") : `(${terms.join(" || ")})`);

function writeRule(rule: Rule): string {
  const { subject, test, values, numeric } = rule;
  const left = operand(subject);
  const literals = values.map(numeric ? typedNumber : quote);
  const call = (name: string) => `var:${name}(${[quote(subject.name), ...literals].join(", ")})`;
  switch (test) {
    case "is":
      return either(literals.map((literal) => `${left} == ${literal}`));
    case "isNot":
      return literals.length === 1 ? `${left} != ${literals[0]}` : `!${writeRule({ ...rule, test: "is" })}`;
    case "hasAny":
      if (subject.of !== "applicant") return call("containsAny");
      return either(literals.map((literal) => `${left}.contains(${literal})`));
    case "hasNone":
      return `!${writeRule({ ...rule, test: "hasAny" })}`;
    case "hasAll":
      return call("contains");
    case "on":
      return `${left} == true`;
    case "off": // also where it was never touched
      return `${left} != true`;
    case "blank":
      return `var:isEmpty(${quote(subject.name)})`;
    case "filled":
      return `var:isNotEmpty(${quote(subject.name)})`;
    default:
      return `${left} ${comparisons[test]} ${literals[0]}`;
  }
}

/** The expression of a condition, without the rules that still lack a value. With none it is empty. */
export const writeCondition = (condition: Condition) =>
  condition
    .map((group) => group.filter(isComplete).map(writeRule).join(" && "))
    .filter(Boolean)
    .join(" || ");
