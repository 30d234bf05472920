import { type Condition, comparisons, type Rule, type Subject, type Test } from "./condition";
import { namePattern, quotedPattern, unquote } from "./syntax";

const numberPattern = String.raw`-?\d+(?:\.\d+)?`;
const tokens = new RegExp(
  String.raw`${quotedPattern}|${numberPattern}|(?:var:)?${namePattern}|&&|\|\||[<>=!]=|\S`,
  "gu",
);
const whole = (pattern: string) => new RegExp(`^(?:${pattern})$`, "u");
const [nameToken, textToken, numberToken] = [whole(namePattern), whole(quotedPattern), whole(numberPattern)];

const symbols = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", eq: "==", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" }),
);
const keywords = ["true", "false", "null", "empty", "div", "mod"];

const operators = new Map<string, Test>([
  ["==", "is"],
  ["!=", "isNot"],
  ...Object.entries(comparisons).map(([test, symbol]) => [symbol, test] as [string, Test]),
]);

const functions = new Map<string, Test>([
  ["var:containsAny", "hasAny"],
  ["var:contains", "hasAll"],
  ["var:isEmpty", "blank"],
  ["var:isNotEmpty", "filled"],
]);

// A comparison has none, since both `a > 1` and `a <= 1` are false of a blank.
const opposites: Partial<Record<Test, Test>> = {
  is: "isNot",
  isNot: "is",
  hasAny: "hasNone",
  hasNone: "hasAny",
  on: "off",
  off: "on",
  blank: "filled",
  filled: "blank",
};

/** The engine's limit on nesting. */
const deepest = 64;

/** The expression says something that rules cannot. */
class Misfit extends Error {}

function misfit(): never {
  throw new Misfit();
}

/** Alternatives such as `(a == 'x' || a == 'y')` are one rule with several values. */
function merged(condition: Condition): Condition {
  const [first, ...others] = condition.flat();
  if (!first || condition.some((group) => group.length > 1) || !["is", "hasAny"].includes(first.test)) return condition;
  const shape = ({ subject, test, numeric }: Rule) => [subject.of, test, numeric, subject.name].join();
  if (others.some((rule) => shape(rule) !== shape(first))) return condition;
  return [[{ ...first, values: condition.flat().flatMap((rule) => rule.values) }]];
}

function negated(condition: Condition): Condition {
  const [rule, ...others] = condition.flat();
  if (!rule || others.length > 0) misfit();
  return [[{ ...rule, test: opposites[rule.test] ?? misfit() }]];
}

class Reader {
  private at = 0;
  private readonly tokens: string[];

  constructor(text: string) {
    this.tokens = (text.match(tokens) ?? []).map((token) => symbols.get(token) ?? token);
  }

  read(): Condition {
    const condition = this.tokens.length > 0 ? this.alternatives(0) : [];
    return this.at === this.tokens.length ? condition : misfit();
  }

  private peek = () => this.tokens[this.at] ?? "";
  private next = () => this.tokens[this.at++] ?? misfit();
  private accept = (token: string) => this.peek() === token && Boolean(this.next());
  private expect = (token: string) => this.accept(token) || misfit();

  private alternatives(depth: number): Condition {
    const condition = this.conjunction(depth);
    while (this.accept("||")) condition.push(...this.conjunction(depth));
    return condition;
  }

  private conjunction(depth: number): Condition {
    const parts = [this.term(depth, false)];
    while (this.accept("&&")) parts.push(this.term(depth, false));
    if (parts.length === 1) return parts.flat();
    return parts.every((part) => part.length === 1) ? [parts.flat(2)] : misfit();
  }

  private term(depth: number, afterNot: boolean): Condition {
    if (depth === deepest) misfit();
    if (this.accept("!")) return negated(this.term(depth + 1, true));
    if (!this.accept("(")) return [[this.call() ?? this.rule(afterNot)]];
    const inner = this.alternatives(depth + 1);
    this.expect(")");
    return merged(inner);
  }

  private call(): Rule | undefined {
    const test = functions.get(this.peek());
    if (!test) return undefined;
    this.next();
    this.expect("(");
    const subject: Subject = { of: "field", name: this.argument() };
    const values = [];
    while (this.accept(",")) values.push(this.text());
    this.expect(")");
    return { subject, test, values, numeric: false };
  }

  private rule(afterNot: boolean): Rule {
    const subject = this.subject();
    const plain = { subject, values: [], numeric: false };
    if (this.accept(".")) {
      this.expect("contains");
      this.expect("(");
      const values = [this.text()];
      this.expect(")");
      return { ...plain, test: "hasAny", values };
    }
    const test = operators.get(this.peek());
    if (!test) return { ...plain, test: "on" };
    if (afterNot) misfit(); // `!a == b` negates only a
    this.next();
    if (this.accept("true")) return { ...plain, test: test === "is" ? "on" : test === "isNot" ? "off" : misfit() };
    const numeric = numberToken.test(this.peek());
    return { subject, test, numeric, values: [numeric ? this.next() : this.text()] };
  }

  private subject(): Subject {
    if (this.accept("applicant")) {
      this.expect(".");
      return { of: "applicant", name: this.name() };
    }
    const wrapped = this.accept("var:get") && this.expect("(");
    const name = wrapped ? this.argument() : this.name();
    if (wrapped) this.expect(")");
    const end = this.peek() === "." && this.tokens[this.at + 1];
    if (end !== "from" && end !== "to") return { of: "field", name };
    this.at += 2;
    return { of: end, name };
  }

  private argument = () => (textToken.test(this.peek()) ? this.text() : this.name());
  private name = () => (nameToken.test(this.peek()) && !keywords.includes(this.peek()) ? this.next() : misfit());
  private text = () => (textToken.test(this.peek()) ? unquote(this.next()) : misfit());
}

/** The rules that an expression consists of, or nothing if it says what rules cannot. */
export function readCondition(text: string): Condition | undefined {
  try {
    return new Reader(text).read();
  } catch (error) {
    if (error instanceof Misfit) return undefined;
    throw error;
  }
}
