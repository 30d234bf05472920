import { Input, type InputProps } from "antd";
import { useState } from "react";
import { Choice } from "../../ui/Choice";
import { DateInput } from "../../ui/DateInput";
import { Labelled } from "../../ui/Labelled";

type TextProps = Omit<InputProps, "value" | "onChange"> & {
  label: string;
  help?: string;
  value?: string;
  /** It gets nothing for an empty text. */
  onChange: (text?: string) => void;
};

export function TextSetting({ label, help, value = "", onChange, ...input }: TextProps) {
  return (
    <Labelled label={label} help={help}>
      {(control) => (
        <Input {...input} {...control} value={value} onChange={({ target }) => onChange(target.value || undefined)} />
      )}
    </Labelled>
  );
}

export function DateSetting({ label, value, onChange }: Pick<TextProps, "label" | "value" | "onChange">) {
  return (
    <Labelled label={label}>
      {(control) => <DateInput {...control} value={value} onChange={(day) => onChange(day || undefined)} />}
    </Labelled>
  );
}

type CheckedProps = TextProps & {
  /** Says what is wrong with a text, if anything is. */
  faultOf: (text: string) => string | undefined;
  /** It reports a text only when the box is left, or on Enter. */
  patient?: boolean;
};

/** A text that is passed on only while it is sound. One that is not gives way to the last sound one on leaving. */
export function CheckedSetting({ label, help, value = "", onChange, faultOf, patient, ...input }: CheckedProps) {
  const [typed, setTyped] = useState<string>();
  const report = (text: string) => text !== value && !faultOf(text) && onChange(text || undefined);
  const finish = () => {
    if (patient && typed !== undefined) report(typed);
    setTyped(undefined);
  };
  return (
    <Labelled label={label} help={help} fault={typed === undefined ? undefined : faultOf(typed)}>
      {(control) => (
        <Input
          {...input}
          {...control}
          autoComplete="off"
          value={typed ?? value}
          onChange={({ target }) => {
            setTyped(target.value);
            if (!patient) report(target.value);
          }}
          onBlur={finish}
          onPressEnter={() => faultOf(typed ?? value) || finish()}
        />
      )}
    </Labelled>
  );
}

export function ChoiceSetting({ label, ...choice }: { label: string } & Parameters<typeof Choice>[0]) {
  return <Labelled label={label}>{(control) => <Choice {...choice} {...control} />}</Labelled>;
}
