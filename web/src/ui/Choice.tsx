import type { SelectHTMLAttributes } from "react";

type Props = Omit<SelectHTMLAttributes<HTMLSelectElement>, "onChange"> & {
  options: { value: string; label?: string }[];
  /** The words for no choice. Without them there always is one. */
  blank?: string;
  onChange: (value: string) => void;
};

/** The browser's own select, which a phone shows as its native picker. */
export function Choice({ options, blank, value = "", onChange, ...rest }: Props) {
  return (
    <select
      {...rest}
      className={value || blank === undefined ? "choice" : "choice muted"}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    >
      {blank !== undefined && <option value="">{blank}</option>}
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label || option.value}
        </option>
      ))}
    </select>
  );
}
