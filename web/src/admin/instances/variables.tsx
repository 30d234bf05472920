import { DeleteOutlined, PlusOutlined } from "@ant-design/icons";
import { AutoComplete, Button, Form, Input, Select } from "antd";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { isNumber, parseJSON, toJSON } from "../../api/json";
import { Dialog, required } from "../parts/Dialog";
import { RowButton, Table } from "../parts/Table";
import { useTexts } from "../texts";

export type Variables = Record<string, unknown>;

const types = ["text", "number", "boolean", "json"] as const;

/** A variable as it is typed. */
export type Entry = { name: string; type: (typeof types)[number]; text: string };

function entryOf(name: string, value: unknown): Entry {
  if (typeof value === "string") return { name, type: "text", text: value };
  const type = isNumber(value) ? "number" : typeof value === "boolean" ? "boolean" : "json";
  return { name, type, text: toJSON(value, 2) };
}

const valueFrom = ({ type, text = "" }: Entry) => (type === "text" ? text : parseJSON(text));

export function isValid(entry: Entry) {
  try {
    return entry.type === "json" ? valueFrom(entry) !== undefined : entryOf("", valueFrom(entry)).type === entry.type;
  } catch {
    return false;
  }
}

export const variablesFrom = (entries: Entry[] = []) =>
  Object.fromEntries(entries.map((entry) => [entry.name, valueFrom(entry)]));

/** The fields of a form's `entries`. Choosing the name of a variable fills in its present value. */
export function EntryFields({ present, adding }: { present: Variables; adding?: string }) {
  const t = useTexts();
  const form = Form.useFormInstance();
  const entryAt = (at: number): Entry => form.getFieldValue(["entries", at]);
  return (
    <Form.List name="entries">
      {(rows, { add, remove }) => (
        <>
          {rows.map(({ key, name: at }) => (
            <div key={key} className="admin-block stack">
              <div className="admin-entry">
                <Form.Item name={[at, "name"]} label={t("variables.name")} rules={required}>
                  <AutoComplete
                    virtual={false}
                    options={Object.keys(present).map((value) => ({ value }))}
                    showSearch={{ filterOption: true }}
                    onSelect={(name: string) => form.setFieldValue(["entries", at], entryOf(name, present[name]))}
                  />
                </Form.Item>
                <Form.Item name={[at, "type"]} label={t("variables.type")}>
                  <Select
                    virtual={false}
                    options={types.map((value) => ({ value, label: t(`variables.types.${value}`) }))}
                  />
                </Form.Item>
                <Button
                  type="text"
                  aria-label={t("common:remove")}
                  icon={<DeleteOutlined aria-hidden />}
                  onClick={() => remove(at)}
                />
              </div>
              <Form.Item
                name={[at, "text"]}
                label={t("variables.value")}
                dependencies={[["entries", at, "type"]]}
                rules={[
                  {
                    validator: () =>
                      isValid(entryAt(at))
                        ? Promise.resolve()
                        : Promise.reject(t(`variables.invalid.${entryAt(at).type as "json"}`)),
                  },
                ]}
              >
                <Input.TextArea className="admin-code" rows={3} spellCheck={false} />
              </Form.Item>
            </div>
          ))}
          <Button type="dashed" icon={<PlusOutlined aria-hidden />} onClick={() => add(entryOf("", ""))}>
            {adding ?? t("variables.change")}
          </Button>
        </>
      )}
    </Form.List>
  );
}

/** The variables of one scope. With `save`, they can be changed. */
export function VariableTable(props: {
  variables: Variables;
  form?: Schemas["Field"][];
  save?: (change: Schemas["Change"], key: string) => Promise<unknown>;
}) {
  const { variables, form, save } = props;
  const t = useTexts();
  const [editing, setEditing] = useState<Entry>();
  const [removing, setRemoving] = useState<string>();
  const entries = Object.entries(variables).map(([name, value]) => entryOf(name, value));
  const buttons = (entry: Entry) =>
    save && (
      <>
        <RowButton onClick={() => setEditing(entry)}>{t("edit")}</RowButton>
        <RowButton danger onClick={() => setRemoving(entry.name)}>
          {t("common:remove")}
        </RowButton>
      </>
    );
  return (
    <div className="stack">
      {entries.length > 0 ? (
        <Table
          rows={entries}
          rowKey={({ name }) => name}
          columns={[
            {
              title: t("variables.name"),
              cell: ({ name }) => (
                <>
                  <code>{name}</code>{" "}
                  <span className="muted small">{form?.find(({ field }) => field === name)?.label}</span>
                </>
              ),
            },
            { title: t("variables.type"), kind: "tight", cell: ({ type }) => t(`variables.types.${type}`) },
            {
              title: t("variables.value"),
              cell: ({ name, type, text }) => (
                <code className="prose">{type === "json" ? toJSON(variables[name]) : text}</code>
              ),
            },
            { title: t("actions"), kind: "buttons", cell: buttons },
          ]}
        />
      ) : (
        <p className="muted">{t("variables.none")}</p>
      )}
      {save && (
        <div>
          <Button icon={<PlusOutlined aria-hidden />} onClick={() => setEditing(entryOf("", ""))}>
            {t("variables.add")}
          </Button>
        </div>
      )}
      {save && editing && (
        <Dialog
          title={t("variables.edit")}
          note={t("variables.note")}
          initial={{ entries: [editing] }}
          run={({ entries }: { entries: Entry[] }, key) => save({ variables: variablesFrom(entries) }, key)}
          onClose={() => setEditing(undefined)}
        >
          <EntryFields present={variables} />
        </Dialog>
      )}
      {save && removing && (
        <Dialog
          danger
          title={t("common:removeName", { name: removing })}
          note={t("variables.removeNote")}
          confirm={t("common:remove")}
          run={(_, key) => save({ remove: [removing] }, key)}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </div>
  );
}
