import { Checkbox, Input, Switch } from "antd";
import { useTranslation } from "react-i18next";
import { Choice } from "../ui/Choice";
import { DateInput } from "../ui/DateInput";
import type { ControlProps } from "../ui/Labelled";
import { DepartmentPicker, PersonPicker } from "../ui/Picker";
import { Files } from "./Files";
import { type DateRange, type Field, listOf } from "./values";
import "./form.css";

interface Props {
  field: Field;
  value: unknown;
  onChange: (value: unknown) => void;
  control: ControlProps;
}

/** The types that have no single input for a label to name. */
export const isGroup = ({ type }: Field) =>
  ["dateRange", "multiChoice", "user", "department", "attachment", "table"].includes(type);

/** The input of any field but a table. */
export function Control({ field, value, onChange, control }: Props) {
  const { t } = useTranslation("everyone");
  const text = String(value ?? "");
  const input = {
    ...control,
    "aria-required": field.required,
    placeholder: field.placeholder,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value),
  };
  switch (field.type) {
    case "longText":
      return <Input.TextArea {...input} rows={3} />;
    case "number":
    case "money":
      // It stays text, so that no digit is lost. A phone's decimal keypad has no minus.
      return (
        <Input {...input} autoComplete="off" inputMode={field.min && !field.min.startsWith("-") ? "decimal" : "text"} />
      );
    case "date":
      return <DateInput {...input} value={text.slice(0, 10)} min={field.min} max={field.max} onChange={onChange} />;
    case "dateRange":
      return (
        <DateRangeInput
          field={field}
          range={(value ?? {}) as DateRange}
          onChange={onChange}
          invalid={control["aria-invalid"]}
        />
      );
    case "choice":
      return (
        <Choice
          {...control}
          aria-required={field.required}
          options={field.options ?? []}
          blank={field.placeholder ?? t("form.choose")}
          value={text}
          onChange={onChange}
        />
      );
    case "multiChoice": {
      const options = field.options?.map((option) => ({ ...option, label: option.label || option.value }));
      return <Checkbox.Group options={options} value={listOf<string>(value)} onChange={onChange} />;
    }
    case "switch":
      return <Switch {...control} checked={value === true} onChange={(checked) => onChange(checked)} />;
    case "user":
    case "department": {
      const Picker = field.type === "user" ? PersonPicker : DepartmentPicker;
      return (
        <Picker
          multiple={field.multiple}
          value={listOf(value)}
          onChange={(ids) => onChange(field.multiple ? ids : (ids[0] ?? null))}
        />
      );
    }
    case "attachment":
      return <Files items={listOf<string | File>(value)} onChange={onChange} />;
    default:
      return <Input {...input} />;
  }
}

interface RangeProps {
  field: Pick<Field, "halfDays" | "min" | "max">;
  range: DateRange;
  invalid?: boolean;
  onChange: (range: DateRange | null) => void;
}

export function DateRangeInput({ field, range, invalid, onChange }: RangeProps) {
  const { t } = useTranslation("everyone");
  const halves = (["am", "pm"] as const).map((half) => ({ value: half, label: t(`form.${half}`) }));
  const change = (part: DateRange) => {
    const next = { ...range, ...part };
    if (part.from && (!next.to || range.to === range.from)) next.to = part.from; // most ranges are one day
    onChange(next.from || next.to || part.fromHalf || part.toHalf ? next : null);
  };
  return (
    <div className="date-range">
      {(["from", "to"] as const).map((end) => (
        <div key={end} className="row">
          <span className="muted" aria-hidden>
            {t(`form.${end}`)}
          </span>
          <DateInput
            aria-label={t(`form.${end}`)}
            aria-invalid={invalid}
            min={(end === "to" && range.from) || field.min}
            max={field.max}
            value={range[end]}
            onChange={(day) => change({ [end]: day })}
          />
          {field.halfDays && (
            <Choice
              aria-label={t(`form.${end}Half`)}
              options={halves}
              value={range[`${end}Half`] ?? (end === "from" ? "am" : "pm")}
              onChange={(half) => change({ [`${end}Half`]: half })}
            />
          )}
        </div>
      ))}
    </div>
  );
}
