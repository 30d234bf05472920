import { Input } from "antd";
import { Labelled } from "../../../ui/Labelled";
import type { Field } from "../../design";
import { ConditionBuilder } from "../../settings/ConditionBuilder";
import { AddButton, RemoveButton, TextSetting } from "../../settings/controls";
import type { Edits } from "../Edits";
import { attribute, extensions, type Part } from "../parts";
import { useTexts } from "../texts";

export interface PanelProps {
  edits: Edits;
  fields: Field[];
}

export const isTemplate = (text = "") => /[$#]\{/.test(text);

interface AttributeProps {
  edits: Edits;
  /** By default the element itself. */
  part?: Part;
  name: string;
  label: string;
  help?: string;
  /** It is kept when emptied, since having it at all says how the element works. */
  required?: boolean;
}

/** An attribute of the engine's, as text. */
export function Attribute({ edits, part = edits.part, name, ...text }: AttributeProps) {
  return (
    <TextSetting
      {...text}
      value={attribute(part, "engine", name)}
      onChange={(value) => edits.setAttributes("engine", { [name]: value ?? (text.required ? "" : undefined) }, part)}
    />
  );
}

/** A condition in a child element. One that is not a single `${...}`, such as a script, is edited as it stands. */
export function Condition(props: PanelProps & { part: Part; property: string; label: string }) {
  const { edits, fields, part, property, label } = props;
  const text = part.get<Part>(property)?.body ?? "";
  const [, sign = "$", bare] = text.match(/^\s*([$#])\{(.*)\}\s*$/s) ?? [];
  const change = (next?: string) =>
    edits.together(() => {
      // An arrow that came from steps is named after its condition, and that name would now be untrue.
      if (bare && part.name === bare) edits.setName(undefined);
      edits.setExpression(property, next, part);
    });
  if (text.trim() && (bare === undefined || isTemplate(bare)))
    return <TextSetting label={label} rows={3} value={text} onChange={change} />;
  return (
    <Labelled group label={label}>
      {() => (
        <ConditionBuilder
          fields={fields}
          value={bare}
          onChange={(next) => change(next ? `${sign}{${next}}` : undefined)}
        />
      )}
    </Labelled>
  );
}

interface PairsProps {
  edits: Edits;
  /** The extension that holds the rows. By default the element does. */
  within?: Part;
  /** The extension element that each row is. */
  local: string;
  label: string;
  name: { attribute: string; label: string };
  /** Its attributes for plain text and for an expression. */
  value: { text: string; expression: string; label: string };
}

/** Rows of a name and a value, such as a service's fields and a call's variables. */
export function Pairs({ edits, within, local, label, name, value }: PairsProps) {
  const t = useTexts();
  const rows = extensions(within ?? edits.part, "engine", local).filter(
    (row) => !row.get("variables") && !row.get("businessKey"),
  );
  const textOf = (row: Part) => row.get(value.expression) ?? row.get(value.text) ?? row.$children?.[0]?.$body ?? "";
  const setText = (row: Part, text: string) => {
    const [child] = row.$children ?? [];
    if (child) return edits.set({ $body: text }, child);
    edits.set(
      {
        [value.text]: isTemplate(text) ? undefined : text,
        [value.expression]: isTemplate(text) ? text : undefined,
      },
      row,
    );
  };
  return (
    <Labelled group label={label}>
      {() => (
        <div className="stack snug">
          {rows.map((row, i) => (
            <div key={i} className="row">
              <Input
                aria-label={name.label}
                placeholder={name.label}
                value={row.get(name.attribute)}
                onChange={({ target }) => edits.set({ [name.attribute]: target.value }, row)}
              />
              <Input.TextArea
                aria-label={value.label}
                placeholder={value.label}
                rows={1}
                value={textOf(row)}
                onChange={({ target }) => setText(row, target.value)}
              />
              <RemoveButton
                name={row.get(name.attribute) || label}
                onClick={() => edits.removeExtension(row, within)}
              />
            </div>
          ))}
          <AddButton onClick={() => edits.addExtension("engine", local, { [name.attribute]: "" }, within)}>
            {t("addRow")}
          </AddButton>
        </div>
      )}
    </Labelled>
  );
}

/** The fields of a service, or of one of the element's listeners. */
export function Fields({ edits, listener }: { edits: Edits; listener?: Part }) {
  const t = useTexts();
  return (
    <Pairs
      edits={edits}
      within={listener}
      local="field"
      label={t("service.fields")}
      name={{ attribute: "name", label: t("service.fieldName") }}
      value={{ text: "stringValue", expression: "expression", label: t("service.fieldValue") }}
    />
  );
}
