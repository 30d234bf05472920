import { DeleteOutlined, PlusOutlined } from "@ant-design/icons";
import { Button, Checkbox, Input, InputNumber, type InputNumberProps, Radio } from "antd";
import { type ReactNode, useId, useState } from "react";
import { labelOf } from "../../form/values";
import { Choice } from "../../ui/Choice";
import { Labelled } from "../../ui/Labelled";
import type { Field } from "../design";
import { including } from "./lists";
import type { Patching } from "./patched";
import { useTexts } from "./texts";

interface OneOf<T extends string> {
  values: readonly T[];
  words: (value: T) => string;
  value: T;
  onChange: (value: T) => void;
}

/** A select over a fixed set of words. */
export function Options<T extends string>({
  values,
  words,
  onChange,
  ...select
}: OneOf<T> & { "aria-label"?: string }) {
  const options = values.map((value) => ({ value, label: words(value) }));
  return <Choice {...select} options={options} onChange={(value) => onChange(value as T)} />;
}

type SettingProps<T extends string> = OneOf<T> & { label: string; help?: string; children?: ReactNode };

/** A labelled select. Its children ask for what the chosen value needs. */
export function SelectSetting<T extends string>({ label, help, children, ...options }: SettingProps<T>) {
  return (
    <Labelled label={label} help={help}>
      {(control) => (
        <div className="stack">
          <Options {...control} {...options} />
          {children}
        </div>
      )}
    </Labelled>
  );
}

/** The same with every value in sight. */
export function RadioSetting<T extends string>({
  label,
  help,
  children,
  values,
  words,
  value,
  onChange,
}: SettingProps<T>) {
  const name = useId();
  return (
    <Labelled group label={label} help={help}>
      {() => (
        <div className="stack">
          <Radio.Group
            vertical
            name={name}
            className="radios"
            options={values.map((option) => ({ value: option, label: words(option) }))}
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
          {children}
        </div>
      )}
    </Labelled>
  );
}

interface TextProps {
  label: string;
  help?: string;
  placeholder?: string;
  required?: boolean;
  rows?: number;
  list?: string;
  value?: string | number;
  /** An emptied text is undefined. */
  onChange: (value?: string) => void;
}

export function TextSetting({ label, help, required, rows, list, placeholder, value = "", onChange }: TextProps) {
  const input = {
    value,
    placeholder,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value || undefined),
  };
  return (
    <Labelled label={label} help={help} required={required}>
      {(control) =>
        rows ? (
          <Input.TextArea {...control} {...input} rows={rows} />
        ) : (
          <Input {...control} {...input} list={list} autoComplete="off" />
        )
      }
    </Labelled>
  );
}

interface TickProps {
  label: string;
  help?: string;
  checked?: boolean;
  onChange: (checked: boolean) => void;
}

export function Tick({ label, help, checked = false, onChange }: TickProps) {
  const id = useId();
  return (
    <div>
      <Checkbox checked={checked} aria-describedby={help && id} onChange={({ target }) => onChange(target.checked)}>
        {label}
      </Checkbox>
      {help && (
        <p id={id} className="small muted tick-help">
          {help}
        </p>
      )}
    </div>
  );
}

/** Whether there is no way back once a step has passed. A design says so only where that is not usual. */
export function FinalTick({ value, patch, usual = false }: Patching<{ final?: boolean }> & { usual?: boolean }) {
  const t = useTexts();
  return (
    <Tick
      label={t("final.label")}
      help={t("final.help")}
      checked={value.final ?? usual}
      onChange={(final) => patch({ final: final === usual ? undefined : final })}
    />
  );
}

type CountProps = Omit<InputNumberProps<number>, "onChange"> & { onChange: (value: number) => void };

/** A whole number from 1. While its box is empty the last number stands. */
export function Count({ onChange, ...input }: CountProps) {
  return (
    <InputNumber
      className="count-input"
      min={1}
      precision={0}
      controls={false}
      {...input}
      onChange={(value) => value !== null && onChange(input.precision ? value : Math.round(value))}
    />
  );
}

interface FieldChoiceProps {
  "aria-label"?: string;
  fields: Field[];
  value?: string;
  onChange: (field: string) => void;
}

export function FieldChoice({ fields, ...select }: FieldChoiceProps) {
  const t = useTexts();
  const options = fields.map((field) => ({ value: field.field, label: labelOf(field) }));
  return (
    <Choice
      aria-label={t("field")}
      {...select}
      blank={t(fields.length > 0 ? "choose" : "noSuchField")}
      options={including(options, select.value, t("notInForm", { name: select.value }))}
    />
  );
}

export function AddButton({ onClick, children }: { onClick: () => void; children: string }) {
  return (
    <Button type="link" className="aside-link" icon={<PlusOutlined aria-hidden />} onClick={onClick}>
      {children}
    </Button>
  );
}

export function RemoveButton({ name, onClick }: { name: string; onClick: () => void }) {
  const t = useTexts();
  return (
    <Button
      type="text"
      className="remove-button"
      icon={<DeleteOutlined aria-hidden />}
      aria-label={t("common:removeName", { name })}
      onClick={onClick}
    />
  );
}

/** Settings that few people need, folded away unless one of them is in use. */
export function Advanced({ title, inUse, children }: { title?: string; inUse?: boolean; children: ReactNode }) {
  const t = useTexts();
  const [open] = useState(inUse);
  return (
    <details className="advanced" open={open}>
      <summary>{title ?? t("advanced")}</summary>
      <div className="fields">{children}</div>
    </details>
  );
}
