import { Checkbox, Input } from "antd";
import { useState } from "react";
import { parseJSON, toJSON } from "../../api/json";
import { Labelled } from "../../ui/Labelled";
import { AddButton, RemoveButton } from "../settings/controls";
import { useTexts } from "../settings/texts";

type Mapping = Record<string, unknown>;

interface Row {
  name: string;
  text: string;
  /** The text spells a value that is not a text. */
  isJSON: boolean;
}

const rowsOf = (mapping: Mapping): Row[] =>
  Object.entries(mapping).map(([name, value]) =>
    typeof value === "string" ? { name, text: value, isJSON: false } : { name, text: toJSON(value), isJSON: true },
  );

function valueIn({ text, isJSON }: Row): unknown {
  try {
    return isJSON ? parseJSON(text) : text;
  } catch {
    return text;
  }
}

const mappingOf = (rows: Row[]) =>
  Object.fromEntries(rows.filter((row) => row.name).map((row) => [row.name, valueIn(row)]));

interface Props {
  label: string;
  value?: Mapping;
  /** Values may be numbers, lists and so on. */
  anyShape?: boolean;
  onChange: (value: Mapping) => void;
}

/** Edits a mapping of names to values. */
export function Pairs({ label, value = {}, anyShape, onChange }: Props) {
  const t = useTexts();
  // Half-typed rows live only here, for as long as they stand for the value.
  const [draft, setDraft] = useState<Row[]>();
  const rows = draft && toJSON(mappingOf(draft)) === toJSON(value) ? draft : rowsOf(value);
  const change = (next: Row[]) => {
    setDraft(next);
    onChange(mappingOf(next));
  };
  return (
    <Labelled group label={label}>
      {() => (
        <div className="stack snug">
          {rows.map((row, i) => {
            const title = t("pairs.entry", { number: i + 1 });
            const edit = (part: Partial<Row>) => change(rows.with(i, { ...row, ...part }));
            const isRepeated = row.name && rows.slice(i + 1).some((other) => other.name === row.name);
            return (
              <fieldset key={title} className="setting-box" aria-label={title}>
                <div className="row">
                  <Input
                    aria-label={t("name")}
                    placeholder={t("name")}
                    value={row.name}
                    onChange={({ target }) => edit({ name: target.value })}
                  />
                  {anyShape && (
                    <Checkbox
                      className="pair-shape"
                      checked={row.isJSON}
                      onChange={({ target }) => edit({ isJSON: target.checked })}
                    >
                      {t("pairs.json")}
                    </Checkbox>
                  )}
                  <RemoveButton name={title} onClick={() => change(rows.toSpliced(i, 1))} />
                </div>
                <Input.TextArea
                  rows={row.text.includes("\n") ? 3 : 1}
                  aria-label={t("pairs.value")}
                  placeholder={t("pairs.value")}
                  value={row.text}
                  onChange={({ target }) => edit({ text: target.value })}
                />
                {isRepeated && <p className="small unfinished">{t("pairs.repeated")}</p>}
                {row.isJSON && valueIn(row) === row.text && <p className="small unfinished">{t("pairs.badJSON")}</p>}
              </fieldset>
            );
          })}
          <AddButton onClick={() => change([...rows, { name: "", text: "", isJSON: false }])}>
            {t("pairs.add")}
          </AddButton>
        </div>
      )}
    </Labelled>
  );
}
