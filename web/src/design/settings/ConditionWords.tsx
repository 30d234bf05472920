import { Fragment } from "react";
import { formatMoney } from "../../form/values";
import { Names } from "../../ui/Person";
import type { Field } from "../design";
import type { Rule } from "./condition";
import { type Offer, offerFor, offersOf, rulesOf, testWords } from "./subjects";
import { useTexts } from "./texts";

/** A condition in words, or as its text where it was written by hand. */
export function ConditionWords({ value, fields }: { value: string; fields: Field[] }) {
  const t = useTexts();
  const offers = offersOf(t, fields);
  const condition = rulesOf(value, offers);
  if (!condition) return <code>{value}</code>;
  const joined = condition.flatMap((group, g) =>
    group.map((rule, r) => ({ rule, key: `${g}.${r}`, joint: r > 0 ? "and" : g > 0 && "or" }) as const),
  );
  return joined.map(({ rule, key, joint }) => (
    <Fragment key={key}>
      {joint && <b className={`rule-joint rule-${joint}`}> {t(`condition.${joint}`)} </b>}
      <RuleWords rule={rule} offer={offerFor(offers, rule)} />
    </Fragment>
  ));
}

function RuleWords({ rule, offer }: { rule: Rule; offer: Offer }) {
  const t = useTexts();
  const word = (value: string) =>
    rule.numeric ? formatMoney(value, 0) : offer.options?.find((option) => option.value === value)?.label || value;
  return (
    <>
      {offer.label} {testWords(t, offer.sort, rule.test)}{" "}
      {offer.directory ? (
        <Names kind={offer.directory} ids={rule.values} />
      ) : (
        rule.values.map(word).join(t("common:separator"))
      )}
    </>
  );
}
