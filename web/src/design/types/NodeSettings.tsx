import { Button, Dropdown } from "antd";
import { Control, isGroup } from "../../form/Control";
import { RowList } from "../../form/RowList";
import { type Field, isBlank, labelOf, listOf, type Values } from "../../form/values";
import { type ControlProps, Labelled } from "../../ui/Labelled";
import { mention } from "../settings/syntax";
import { quotables, showTitle, storeTitle } from "../settings/title";
import { useTexts } from "./texts";
import { defaultSettings, type NodeType, translated } from "./useNodeTypes";
import { type Shown, useShown } from "./useShown";

interface Props {
  type: NodeType;
  value?: Values;
  onChange: (value: Values) => void;
  /** The fields of the process's form, whose values a text can take in. */
  fields?: Field[];
}

/** The settings of a step, in the form that its type describes. */
export function NodeSettings({ type, value = {}, onChange, fields = [] }: Props) {
  const t = useTexts();
  const { formConfig } = translated(type);
  const shown = useShown(formConfig, { ...defaultSettings(type), ...value });
  if (formConfig.length === 0) return <p className="muted">{t("noSettings")}</p>;
  return <Entries entries={formConfig} {...{ value, onChange, fields, shown }} />;
}

interface EntriesProps extends Required<Omit<Props, "type">> {
  entries: Field[];
  shown: Shown;
}

function Entries({ entries, value, onChange, fields, shown }: EntriesProps) {
  const set = (name: string, next: unknown) => {
    const { [name]: _, ...others } = value;
    onChange(isBlank(next) ? others : { ...value, [name]: next });
  };
  return (
    <div className="stack">
      {entries
        .filter((entry) => !entry.computed && shown(entry, entry.field))
        .map((entry) => (
          <Entry
            key={entry.field}
            entry={entry}
            fields={fields}
            shown={shown}
            value={value[entry.field]}
            onChange={(next) => set(entry.field, next)}
          />
        ))}
    </div>
  );
}

interface EntryProps {
  entry: Field;
  fields: Field[];
  shown: Shown;
  value: unknown;
  onChange: (value: unknown) => void;
}

function Entry(props: EntryProps) {
  const { entry, value, onChange } = props;
  return (
    <Labelled label={labelOf(entry)} required={entry.required} help={entry.help} group={isGroup(entry)}>
      {(control) => {
        if (entry.type === "table") return <Rows {...props} />;
        if (entry.type === "text" || entry.type === "longText") return <Text {...props} control={control} />;
        return <Control field={entry} value={value ?? entry.default} {...{ onChange, control }} />;
      }}
    </Labelled>
  );
}

/** As in a title, a field of the form is shown by its label. */
function Text({ entry, fields, value, onChange, control }: EntryProps & { control: ControlProps }) {
  const t = useTexts();
  const known = quotables(fields, t("applicant"));
  const others = fields
    .map((field) => ({ label: labelOf(field), stored: mention(field.field) }))
    .filter(({ stored }) => !known.some((quotable) => quotable.stored === stored));
  const text = String(value ?? "");
  return (
    <div>
      <Control
        field={entry}
        control={control}
        value={showTitle(text, known)}
        onChange={(shown) => onChange(storeTitle(String(shown), known))}
      />
      <Dropdown
        trigger={["click"]}
        menu={{
          items: [...known, ...others].map(({ label, stored }) => ({ key: stored, label })),
          onClick: ({ key }) => onChange(text + key),
        }}
      >
        <Button type="link" size="small" className="type-insert" aria-haspopup="menu">
          {t("insertField")}
        </Button>
      </Dropdown>
    </div>
  );
}

function Rows({ entry, fields, shown, value, onChange }: EntryProps) {
  const rows = listOf<Values>(value);
  return (
    <RowList rows={rows} onChange={onChange}>
      {(row, i) => (
        <Entries
          entries={entry.columns ?? []}
          fields={fields}
          shown={(column, name) => shown(column, `${entry.field}[${i}].${name}`)}
          value={row}
          onChange={(next) => onChange(rows.with(i, next))}
        />
      )}
    </RowList>
  );
}
