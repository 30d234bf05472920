import { ArrowUpOutlined, CloseOutlined, PlusOutlined } from "@ant-design/icons";
import { Button, Input } from "antd";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { listOf } from "../../form/values";
import { Labelled } from "../../ui/Labelled";
import type { Field } from "../design";
import { unusedName } from "../names";
import { useTexts } from "../texts";
import type { PartProps } from "./FieldPanel";
import { CheckedSetting } from "./inputs";

type Option = Schemas["Option"];

type Props = PartProps & { isCompared: (value: string) => boolean };

/** Replaces or removes an option, and keeps the default among the options. */
function replaced({ options = [], ...field }: Field, at: number, next?: Option): Partial<Field> {
  const old = options[at]?.value;
  const defaults = listOf(field.default).flatMap((value) => (String(value) === old ? (next?.value ?? []) : value));
  return {
    options: next ? options.with(at, next) : options.toSpliced(at, 1),
    default: field.type === "multiChoice" && defaults.length > 0 ? defaults : defaults[0],
  };
}

/** The options of a choice. What is stored for one is its words, until a condition depends on that. */
export function Options({ field, set, isCompared }: Props) {
  const t = useTexts();
  const options = field.options ?? [];
  const [typing, setTyping] = useState<{ at: number; text: string }>();
  const [fresh, setFresh] = useState<number>();
  const replace = (at: number, next?: Option) => set(replaced(field, at, next));

  function reword(option: Option, at: number, text: string) {
    setTyping({ at, text });
    const words = text.trim();
    if (!words || options.some((other) => other !== option && (other.label || other.value) === words)) return;
    const taken = options.some((other) => other !== option && other.value === words);
    const fixed = option.label || taken || isCompared(option.value);
    replace(at, fixed ? { ...option, label: words } : { ...option, value: words });
  }

  function add() {
    const taken = options.map(({ value }) => value);
    const value = unusedName(t("form.option", { number: options.length + 1 }), taken);
    setFresh(options.length);
    set({ options: [...options, { value }] });
  }

  return (
    <Labelled group label={t("form.options")}>
      {() => (
        <div className="builder-options">
          {options.map((option, at) => {
            const name = option.label || option.value;
            const rearrange = (change: () => void) => () => {
              setFresh(undefined);
              change();
            };
            return (
              <div key={at} className="row">
                <Input
                  aria-label={t("form.option", { number: at + 1 })}
                  autoFocus={at === fresh}
                  value={typing?.at === at ? typing.text : name}
                  onFocus={({ target }) => at === fresh && target.select()}
                  onChange={({ target }) => reword(option, at, target.value)}
                  onBlur={() => setTyping(undefined)}
                  onPressEnter={({ nativeEvent }) => at === options.length - 1 && !nativeEvent.isComposing && add()}
                />
                <Button
                  type="text"
                  size="small"
                  aria-label={t("form.tools.up", { name })}
                  icon={<ArrowUpOutlined aria-hidden />}
                  disabled={at === 0}
                  onClick={rearrange(() => set({ options: options.toSpliced(at, 1).toSpliced(at - 1, 0, option) }))}
                />
                <Button
                  type="text"
                  size="small"
                  aria-label={t("common:removeName", { name })}
                  icon={<CloseOutlined aria-hidden />}
                  disabled={options.length === 1}
                  onClick={rearrange(() => replace(at))}
                />
              </div>
            );
          })}
          <Button type="dashed" icon={<PlusOutlined aria-hidden />} onClick={add}>
            {t("form.addOption")}
          </Button>
        </div>
      )}
    </Labelled>
  );
}

/** What other systems get for each option. */
export function StoredValues({ field, set, isCompared }: Props) {
  const t = useTexts();
  const options = field.options ?? [];
  return options.map((option, at) => {
    const label = option.label || option.value;
    const faultOf = (value: string) => {
      if (value === option.value) return undefined;
      if (isCompared(option.value)) return t("form.valueInUse");
      return !value || options.some((other) => other.value === value) ? t("form.badValue") : undefined;
    };
    return (
      <CheckedSetting
        key={label}
        patient
        className="admin-code"
        label={t("form.storedAs", { name: label })}
        value={option.value}
        faultOf={faultOf}
        onChange={(value) => value && set(replaced(field, at, { ...option, label, value }))}
      />
    );
  });
}
