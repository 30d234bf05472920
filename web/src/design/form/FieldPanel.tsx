import { Alert, Checkbox, Input, type InputRef } from "antd";
import { useEffect, useRef, useState } from "react";
import { Control, isGroup } from "../../form/Control";
import { isBlank, listOf, typedNumber } from "../../form/values";
import { Labelled } from "../../ui/Labelled";
import type { Field } from "../design";
import { ConditionBuilder } from "../settings/ConditionBuilder";
import { Advanced } from "../settings/controls";
import { useTexts } from "../texts";
import { Calculation } from "./Calculation";
import { isReadable } from "./expressions";
import { type FieldType, groupOf, holdTheSame, isNumeric, retyped, type Spot } from "./fields";
import { CheckedSetting, ChoiceSetting, DateSetting, TextSetting } from "./inputs";
import { fieldTypes, newField, TypeIcon } from "./kinds";
import { Options, StoredValues } from "./Options";

interface Props {
  field: Field;
  spot: Spot;
  fields: Field[];
  /** It has just been added, so its label is the first thing to type. */
  added: boolean;
  /** Something reads its value, so it must go on holding values of that kind. */
  used: boolean;
  fault?: string;
  /** Whether a condition compares the field with one of its options. */
  isCompared: (value: string) => boolean;
  onChange: (field: Field) => void;
  onRename: (key: string) => void;
}

export interface PartProps {
  field: Field;
  set: (changes: Partial<Field>) => void;
}

const isText = ({ type }: Field) => type === "text" || type === "longText";
const isPeople = ({ type }: Field) => type === "user" || type === "department";

/** Every setting of one field. */
export function FieldPanel({ field, spot, fields, added, used, fault, isCompared, onChange, onRename }: Props) {
  const t = useTexts();
  const set = (changes: Partial<Field>) => onChange({ ...field, ...changes });
  const label = useRef<InputRef>(null);
  useEffect(() => {
    if (!added) return;
    // A menu that has just closed gives the focus back to its button first.
    const frame = requestAnimationFrame(() => label.current?.focus({ cursor: "all" }));
    return () => cancelAnimationFrame(frame);
  }, [added]);

  const siblings = groupOf(fields, spot.table).filter((other) => other !== field);
  const readable = spot.table ? [...siblings, ...fields.filter((other) => other.field !== spot.table)] : siblings;
  const entered = !field.computed;
  const tick = (key: "required" | "halfDays" | "multiple", also?: Partial<Field>) => (
    <Checkbox checked={field[key]} onChange={({ target }) => set({ [key]: target.checked || undefined, ...also })}>
      {t(`form.${key}`)}
    </Checkbox>
  );
  const types = fieldTypes.filter((type) =>
    used || spot.table || field.type === "table" ? holdTheSame(type, field.type) : type !== "table",
  );
  const keyFault = (key: string) => {
    if (key === field.field) return undefined;
    if (!isReadable(key)) return t("form.badKey");
    const others = [...readable, ...(spot.table ? [] : fields.flatMap(({ columns }) => columns ?? []))];
    return others.some((other) => other.field === key) ? t("form.keyTaken") : undefined;
  };

  return (
    <div className="fields">
      <h2 className="row">
        <TypeIcon type={field.type} />
        {t(`form.types.${field.type}`)}
      </h2>
      {fault && <Alert type="error" showIcon title={fault} />}
      <Labelled label={t("form.label")}>
        {(control) => (
          <Input
            {...control}
            ref={label}
            autoComplete="off"
            value={field.label}
            onChange={({ target }) => set({ label: target.value || undefined })}
          />
        )}
      </Labelled>
      {types.length > 1 && (
        <ChoiceSetting
          label={t("form.type")}
          value={field.type}
          options={types.map((value) => ({ value, label: t(`form.types.${value}`) }))}
          onChange={(type) => onChange(retyped(field, newField(type as FieldType, [], t)))}
        />
      )}
      {entered && (
        <div className="row wrap">
          {tick("required")}
          {field.type === "dateRange" && tick("halfDays", { default: undefined })}
          {isPeople(field) && tick("multiple", { min: undefined, max: undefined, default: undefined })}
        </div>
      )}
      {(field.type === "choice" || field.type === "multiChoice") && <Options {...{ field, set, isCompared }} />}
      {isNumeric(field) && <Calculation {...{ field, set, readable }} />}
      {entered && (isText(field) || isNumeric(field) || field.type === "choice") && (
        <TextSetting
          label={t("form.placeholder")}
          value={field.placeholder}
          onChange={(placeholder) => set({ placeholder })}
        />
      )}
      <TextSetting label={t("form.help")} value={field.help} onChange={(help) => set({ help })} />
      {entered && <Default {...{ field, set }} />}
      <Bounds {...{ field, set }} />
      {isNumeric(field) && <Decimals {...{ field, set }} />}
      {isText(field) && <Pattern {...{ field, set }} />}
      {(readable.length > 0 || field.shownWhen) && <ShownWhen {...{ field, set, readable }} />}
      <Advanced inUse={Boolean(field.computed) && !isNumeric(field)}>
        <CheckedSetting
          patient
          className="admin-code"
          label={t("form.key")}
          help={t("form.keyHelp")}
          maxLength={64}
          value={field.field}
          faultOf={keyFault}
          onChange={(key) => key && onRename(key)}
        />
        {!isNumeric(field) && !["dateRange", "attachment", "table"].includes(field.type) && (
          <TextSetting
            className="admin-code"
            label={t("form.formula")}
            help={t("form.formulaHelp")}
            value={field.computed}
            onChange={(computed) => set({ computed, default: undefined })}
          />
        )}
        <StoredValues {...{ field, set, isCompared }} />
      </Advanced>
    </div>
  );
}

function ShownWhen({ field, set, readable }: PartProps & { readable: Field[] }) {
  const t = useTexts();
  const [asked, setAsked] = useState(false);
  const conditional = asked || Boolean(field.shownWhen);
  return (
    <div className="stack">
      <ChoiceSetting
        label={t("form.shown")}
        options={(["always", "when"] as const).map((value) => ({ value, label: t(`form.showing.${value}`) }))}
        value={conditional ? "when" : "always"}
        onChange={(showing) => {
          setAsked(showing === "when");
          if (showing === "always" && field.shownWhen) set({ shownWhen: undefined });
        }}
      />
      {conditional && (
        <ConditionBuilder
          formOnly
          fields={readable}
          value={field.shownWhen}
          onChange={(shownWhen) => {
            setAsked(true);
            set({ shownWhen: shownWhen || undefined });
          }}
        />
      )}
    </div>
  );
}

/** A number stays text, so that it keeps its digits. */
function NumberSetting(props: { label: string; whole?: boolean; value?: string; onChange: (digits?: string) => void }) {
  const t = useTexts();
  const { label, whole, value, onChange } = props;
  const shape = whole ? /^\d*$/ : /^(-?\d+(\.\d+)?)?$/;
  return (
    <CheckedSetting
      {...{ label, value }}
      faultOf={(text) => (shape.test(typedNumber(text)) ? undefined : t(whole ? "form.notWhole" : "form.notNumber"))}
      onChange={(text = "") => onChange(typedNumber(text) || undefined)}
    />
  );
}

function Default({ field, set }: PartProps) {
  const t = useTexts();
  const label = t("form.default");
  const change = (value: unknown) => set({ default: isBlank(value) ? undefined : value });
  if (field.type === "attachment" || field.type === "table") return null;
  if (isNumeric(field)) return <NumberSetting label={label} value={field.default?.toString()} onChange={change} />;
  const value = field.type === "multiChoice" ? listOf(field.default).map(String) : field.default;
  const plain = { ...field, required: false, placeholder: field.type === "choice" ? t("form.none") : undefined };
  return (
    <Labelled label={label} group={isGroup(field)}>
      {(control) => <Control field={plain} value={value} control={control} onChange={change} />}
    </Labelled>
  );
}

/** What the bounds of a field count. */
function measureOf(field: Field) {
  if (isText(field)) return "length";
  if (isNumeric(field)) return "value";
  if (field.type === "date" || field.type === "dateRange") return "date";
  if (field.type === "table") return "rows";
  return field.multiple || field.type === "multiChoice" || field.type === "attachment" ? "items" : undefined;
}

function Bounds({ field, set }: PartProps) {
  const t = useTexts();
  const measure = measureOf(field);
  if (!measure) return null;
  return (
    <div className="builder-pair">
      {(["min", "max"] as const).map((end) => {
        const setting = {
          label: t(`form.bounds.${measure}.${end}`),
          value: field[end],
          onChange: (bound?: string) => set({ [end]: bound }),
        };
        if (measure === "date") return <DateSetting key={end} {...setting} />;
        return <NumberSetting key={end} {...setting} whole={measure !== "value"} />;
      })}
    </div>
  );
}

function Decimals({ field, set }: PartProps) {
  const t = useTexts();
  const counts = new Set([0, 1, 2, 3, 4, 5, 6, field.decimals ?? 0]);
  return (
    <ChoiceSetting
      label={t("form.decimals")}
      blank={t("form.any")}
      options={[...counts].map((count) => ({ value: String(count) }))}
      value={field.decimals?.toString()}
      onChange={(count) => set({ decimals: count ? Number(count) : undefined })}
    />
  );
}

const patterns = {
  digits: "[0-9]+",
  phone: String.raw`\+?[0-9][0-9 -]{5,19}`,
  email: String.raw`[^@\s]+@[^@\s]+\.[^@\s]+`,
  identity: "[0-9]{17}[0-9Xx]",
};
const formats = Object.keys(patterns) as (keyof typeof patterns)[];

function Pattern({ field, set }: PartProps) {
  const t = useTexts();
  const [asked, setAsked] = useState(false);
  const known = formats.find((format) => patterns[format] === field.pattern);
  const custom = asked || (Boolean(field.pattern) && !known);
  return (
    <>
      <ChoiceSetting
        label={t("form.format")}
        blank={t("form.any")}
        options={[...formats, "custom" as const].map((value) => ({ value, label: t(`form.formats.${value}`) }))}
        value={custom ? "custom" : known}
        onChange={(format) => {
          setAsked(format === "custom");
          if (format !== "custom") set({ pattern: patterns[format as keyof typeof patterns] });
        }}
      />
      {custom && (
        <TextSetting
          className="admin-code"
          label={t("form.pattern")}
          value={field.pattern}
          onChange={(pattern) => set({ pattern })}
        />
      )}
    </>
  );
}
