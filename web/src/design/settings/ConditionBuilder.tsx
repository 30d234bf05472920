// biome-ignore-all lint/suspicious/noArrayIndexKey: a rule has no identity but its place
import { Button, Checkbox, Input } from "antd";
import { Fragment, useState } from "react";
import { Choice } from "../../ui/Choice";
import { DateInput } from "../../ui/DateInput";
import { DepartmentPicker, PersonPicker } from "../../ui/Picker";
import type { Field } from "../design";
import { type Condition, isComplete, type Rule, takesValue, writeCondition } from "./condition";
import { AddButton, Options, RemoveButton } from "./controls";
import { useLabelOptions } from "./lists";
import { keyOf, newRule, type Offer, offerFor, offersOf, rulesOf, testsOf, testWords } from "./subjects";
import { useTexts } from "./texts";

interface Props {
  /** A bare expression, which is empty while there is no rule. */
  value?: string;
  onChange: (value: string) => void;
  fields?: Field[];
  /** The expression cannot read the applicant, as in a form's `shownWhen`. */
  formOnly?: boolean;
}

/** Builds a condition from rules. One that rules cannot say is shown, and kept, as text. */
export function ConditionBuilder({ value = "", onChange, fields = [], formOnly }: Props) {
  const t = useTexts();
  const offers = offersOf(t, fields, formOnly);
  const stored = rulesOf(value, offers);
  const [asText, setAsText] = useState(!stored);
  // Rules that still lack a value live only here. They go when the text changes from outside, as by an undo.
  const [draft, setDraft] = useState<Condition>();
  const [seen, setSeen] = useState(value);
  if (value !== seen) {
    setSeen(value);
    if (draft && writeCondition(draft) !== value) setDraft(undefined);
  }
  const condition = draft ?? stored;
  const first =
    offers.find(({ sort }) => sort === "number") ?? offers.find((offer) => !isComplete(newRule(offer))) ?? offers[0];

  if (asText || !condition || !first) {
    const build = () => {
      if (!stored) onChange("");
      setAsText(false);
    };
    return (
      <div className="stack">
        <Input.TextArea
          className="expression"
          aria-label={t("condition.expression")}
          rows={4}
          spellCheck={false}
          value={value}
          onFocus={() => setAsText(true)}
          onChange={({ target }) => onChange(target.value)}
        />
        <p className="small muted">{t(stored ? "condition.expressionHelp" : "condition.handWritten")}</p>
        {first && (
          <Button type="link" className="aside-link" onClick={build}>
            {t(stored ? "condition.byClicking" : "condition.startAgain")}
          </Button>
        )}
      </div>
    );
  }

  // A rule that is only suggested must not look as if it held already.
  const groups = condition.length > 0 ? condition : [[newRule(first)].filter((rule) => !isComplete(rule))];
  const change = (next: Condition) => {
    setDraft(next.filter((group) => group.length > 0));
    if (writeCondition(next) !== writeCondition(condition)) onChange(writeCondition(next));
  };
  return (
    <div className="stack">
      {groups.map((group, g) => (
        <Fragment key={g}>
          {g > 0 && <p className="rules-or">{t("condition.or")}</p>}
          <fieldset className="setting-box" aria-label={t("condition.group", { number: g + 1 })}>
            {group.map((rule, r) => (
              <RuleRow
                key={r}
                number={r + 1}
                rule={rule}
                offers={offers}
                onChange={(next) => change(groups.with(g, group.with(r, next)))}
                onRemove={() => change(groups.with(g, group.toSpliced(r, 1)))}
              />
            ))}
            <AddButton onClick={() => change(groups.with(g, [...group, newRule(first)]))}>
              {t("condition.addRule")}
            </AddButton>
          </fieldset>
        </Fragment>
      ))}
      <div className="row wrap spread">
        <AddButton onClick={() => change([...groups, [newRule(first)]])}>{t("condition.addGroup")}</AddButton>
        <Button type="link" className="aside-link" onClick={() => setAsText(true)}>
          {t("condition.asText")}
        </Button>
      </div>
    </div>
  );
}

interface RowProps {
  number: number;
  rule: Rule;
  offers: Offer[];
  onChange: (rule: Rule) => void;
  onRemove: () => void;
}

function RuleRow({ number, rule, offers, onChange, onRemove }: RowProps) {
  const t = useTexts();
  const offer = offerFor(offers, rule);
  const name = t("condition.rule", { number });
  const subjects = offers.map(({ subject, label }) => ({ value: keyOf(subject), label }));
  if (!offers.includes(offer))
    subjects.push({ value: keyOf(offer.subject), label: t("notInForm", { name: offer.label }) });
  return (
    <fieldset className="bare rule" aria-label={name}>
      <span className="rule-lead small muted">{t(number === 1 ? "condition.if" : "condition.and")}</span>
      <Choice
        aria-label={t("condition.subject")}
        options={subjects}
        value={keyOf(rule.subject)}
        onChange={(key) => onChange(newRule(offers.find(({ subject }) => keyOf(subject) === key) ?? offer))}
      />
      <Options
        aria-label={t("condition.comparison")}
        values={testsOf[offer.sort]}
        words={(test) => testWords(t, offer.sort, test)}
        value={rule.test}
        onChange={(test) => onChange({ ...newRule(offer), test, values: takesValue(test) ? rule.values : [] })}
      />
      <RemoveButton name={name} onClick={onRemove} />
      {takesValue(rule.test) && (
        <div className="rule-values">
          <Values offer={offer} values={rule.values} onChange={(values) => onChange({ ...rule, values })} />
          {!isComplete(rule) && (
            <p className="small unfinished">{t(rule.numeric ? "condition.needsNumber" : "condition.needsValue")}</p>
          )}
        </div>
      )}
    </fieldset>
  );
}

interface ValuesProps {
  offer: Offer;
  values: string[];
  onChange: (values: string[]) => void;
}

function Values({ offer, values, onChange }: ValuesProps) {
  const t = useTexts();
  const { directory, options, sort } = offer;
  if (directory === "users") return <PersonPicker multiple value={values} onChange={onChange} />;
  if (directory === "departments") return <DepartmentPicker multiple value={values} onChange={onChange} />;
  if (directory) return <Labels kind={directory} values={values} onChange={onChange} />;
  if (options) return <Ticks options={options} values={values} onChange={onChange} />;
  if (sort === "date")
    return <DateInput aria-label={t("condition.value")} value={values[0]} onChange={(day) => onChange([day])} />;
  return (
    <Input
      aria-label={t("condition.value")}
      autoComplete="off"
      value={values[0] ?? ""}
      onChange={({ target }) => onChange([target.value])}
    />
  );
}

function Labels({ kind, ...ticks }: Omit<ValuesProps, "offer"> & { kind: "roles" | "posts" | "groups" }) {
  return <Ticks options={useLabelOptions(kind)} {...ticks} />;
}

function Ticks({ options, values, onChange }: Omit<ValuesProps, "offer"> & { options: NonNullable<Offer["options"]> }) {
  const known = options.map(({ value, label }) => ({ value, label: label || value }));
  const gone = values.filter((value) => !options.some((option) => option.value === value));
  return <Checkbox.Group className="ticks" options={[...known, ...gone]} value={values} onChange={onChange} />;
}
