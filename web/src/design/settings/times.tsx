import { Input } from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { Choice } from "../../ui/Choice";
import type { Field } from "../design";
import { Count, FieldChoice, Options, SelectSetting } from "./controls";
import { readDuration, units, writeDuration } from "./duration";
import { including, useCalendarOptions } from "./lists";
import { isMentionOf, mention } from "./syntax";
import { useTexts } from "./texts";

/** A number and a unit. A duration that is more than that stays text. */
export function DurationInput({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const t = useTexts();
  const duration = readDuration(value);
  if (!duration) {
    return <Input aria-label={t("time.duration")} value={value} onChange={({ target }) => onChange(target.value)} />;
  }
  const { count, unit } = duration;
  return (
    <div className="row grow">
      <Count
        aria-label={t("time.duration")}
        max={99_999}
        value={count}
        onChange={(next) => onChange(writeDuration(next, unit))}
      />
      <Options
        aria-label={t("time.unitLabel")}
        values={units.filter((option) => option !== "second" || option === unit)}
        words={(option) => t(`time.unit.${option}`)}
        value={unit}
        onChange={(next) => onChange(writeDuration(count, next))}
      />
    </div>
  );
}

export function CalendarChoice({ value, onChange }: { value?: string; onChange: (value?: string) => void }) {
  const t = useTexts();
  const calendars = including(useCalendarOptions(), value);
  if (calendars.length === 0) return null;
  return (
    <Choice
      aria-label={t("time.calendar")}
      blank={t("time.elapsed")}
      options={calendars.map(({ value: name }) => ({ value: name, label: t("time.working", { name }) }))}
      value={value}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}

const ways = ["none", "duration", "date", "field", "expression"] as const;

export type Way = (typeof ways)[number];

/** How a moment is given. */
export function wayOf(text: string | undefined, fields: Field[]): Way {
  if (text === undefined) return "none";
  if (readDuration(text)) return "duration";
  if (/^\d{4}-\d\d-\d\dT\d\d:\d\d$/.test(text)) return "date";
  return fields.some(({ field }) => isMentionOf(text, field)) ? "field" : "expression";
}

interface MomentProps {
  label: string;
  help?: string;
  optional?: boolean;
  value?: string;
  fields: Field[];
  onChange: (value: string | undefined, way: Way) => void;
}

/** A moment: after some time, on a date, on the date in a field, or as an expression gives it. */
export function MomentSetting({ label, help, optional, value, fields, onChange }: MomentProps) {
  const t = useTexts();
  // A text that is half typed does not tell which way was meant.
  const [typed, setTyped] = useState<{ way: Way; value?: string }>();
  const way = typed && typed.value === value ? typed.way : wayOf(value, fields);
  const change = (next: string | undefined, nextWay = way) => {
    setTyped({ way: nextWay, value: next });
    onChange(next, nextWay);
  };
  const text = value ?? "";
  const dates = fields.filter(({ type }) => type === "date");
  const beginnings: Record<Way, string | undefined> = {
    none: undefined,
    duration: "P1D",
    date: dayjs().add(1, "day").format("YYYY-MM-DDT09:00"),
    field: dates[0] ? mention(dates[0].field) : "",
    expression: text,
  };
  return (
    <SelectSetting
      label={label}
      help={help}
      values={ways.filter((option) => option !== "none" || optional || way === "none")}
      words={(option) => t(`time.way.${option}`)}
      value={way}
      onChange={(next) => change(beginnings[next], next)}
    >
      {way === "duration" && <DurationInput value={text} onChange={change} />}
      {way === "field" && (
        <FieldChoice
          fields={dates}
          value={fields.find(({ field }) => isMentionOf(text, field))?.field}
          onChange={(field) => change(field && mention(field))}
        />
      )}
      {!optional && dates.some(({ field, required }) => !required && isMentionOf(text, field)) && (
        <p className="small unfinished">{t("mayBeBlank")}</p>
      )}
      {(way === "date" || way === "expression") && (
        <Input
          aria-label={t(`time.way.${way}`)}
          type={way === "date" ? "datetime-local" : "text"}
          value={text}
          onChange={({ target }) => change(target.value)}
        />
      )}
    </SelectSetting>
  );
}
