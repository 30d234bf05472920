import { Input } from "antd";
import dayjs from "dayjs";
import { Labelled } from "../../ui/Labelled";
import type { ProcessSettings } from "../design";
import { Count, SelectSetting, TextSetting, Tick } from "./controls";
import type { Patching } from "./patched";
import { useTexts } from "./texts";

const dates = ["none", "yyyy", "yyyyMM", "yyyyMMdd"] as const;

interface Numbering {
  prefix: string;
  date: (typeof dates)[number];
  digits: number;
}

function read(pattern: string): Numbering | undefined {
  const [, prefix = "", date, zeros] = pattern.match(/^([^{}]*)(?:\{(yyyy|yyyyMM|yyyyMMdd)\}-)?\{(0+)\}$/) ?? [];
  return zeros ? { prefix, date: dates.find((option) => option === date) ?? "none", digits: zeros.length } : undefined;
}

const write = ({ prefix, date, digits }: Numbering) =>
  `${prefix.replace(/[{}]/g, "")}${date === "none" ? "" : `{${date}}-`}{${"0".repeat(digits)}}`;

const example = ({ prefix, date, digits }: Numbering) =>
  `${prefix}${date === "none" ? "" : `${dayjs().format(date.toUpperCase())}-`}${"1".padStart(digits, "0")}`;

/** How requests are numbered. A pattern that is more than a prefix, a date and a counter stays text. */
export function NumberSetting({ value, patch }: Patching<ProcessSettings>) {
  const t = useTexts();
  const numbering = read(String(value.number ?? ""));
  const change = (part: Partial<Numbering>) => numbering && patch({ number: write({ ...numbering, ...part }) });
  return (
    <div className="stack snug">
      <Tick
        label={t("process.number.label")}
        checked={value.number !== undefined}
        onChange={(numbered) => patch({ number: numbered ? "{yyyyMMdd}-{0000}" : undefined })}
      />
      {numbering && (
        <div className="setting-box">
          <div className="numbering">
            <TextSetting
              label={t("process.number.prefix")}
              value={numbering.prefix}
              onChange={(prefix = "") => change({ prefix })}
            />
            <SelectSetting
              label={t("process.number.date")}
              values={dates}
              words={(date) => t(`process.number.${date}`)}
              value={numbering.date}
              onChange={(date) => change({ date })}
            />
            <Labelled label={t("process.number.digits")}>
              {({ id }) => (
                <Count id={id} max={18} value={numbering.digits} onChange={(digits) => change({ digits })} />
              )}
            </Labelled>
          </div>
          <p className="small muted">{t("process.number.example", { example: example(numbering) })}</p>
        </div>
      )}
      {!numbering && value.number !== undefined && (
        <Input
          aria-label={t("process.number.pattern")}
          value={value.number}
          onChange={({ target }) => patch({ number: target.value })}
        />
      )}
    </div>
  );
}
