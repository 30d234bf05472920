import { Input, type InputProps } from "antd";
import dayjs from "dayjs";
import { useState } from "react";
import { useTranslation } from "react-i18next";

type Props = Omit<InputProps, "value" | "onChange"> & { value?: string; onChange: (day: string) => void };

/**
 * The browser's own date input, which a phone shows as its native picker. It spells a date in the browser's language,
 * where 01/04 may be January or April, so the console's spelling lies over it unless it is being typed in.
 */
export function DateInput({ value = "", onChange, max = "9999-12-31", placeholder, ...input }: Props) {
  const { t } = useTranslation();
  // A filter comes back from the address a moment later, and the old value meanwhile would restart a half-typed year.
  const [ahead, setAhead] = useState<string>();
  if (ahead === value) setAhead(undefined);
  const day = ahead ?? value;
  return (
    <div className="date-input">
      <Input
        {...input}
        type="date"
        max={max}
        value={day}
        onChange={({ target }) => {
          setAhead(target.value);
          onChange(target.value);
        }}
        onBlur={() => setAhead(undefined)}
        onClick={({ currentTarget }) => currentTarget.showPicker?.()}
      />
      <span aria-hidden className={day ? "date-words clip" : "date-words clip muted"}>
        {day ? dayjs(day).format(t("time.date")) : placeholder || t("time.choose")}
      </span>
    </div>
  );
}
