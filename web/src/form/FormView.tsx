import type { TFunction } from "i18next";
import { useTranslation } from "react-i18next";
import en from "../locales/everyone.en";
import { Labelled } from "../ui/Labelled";
import { Control, isGroup } from "./Control";
import { Files } from "./Files";
import { RowList } from "./RowList";
import type { Form } from "./useForm";
import { Value } from "./Value";
import { type Field, isBlank, labelOf, listOf, type Values } from "./values";
import "./form.css";

function faultText(t: TFunction<"everyone">, field: Field, reason: string): string {
  const numeric = field.type === "number" || field.type === "money";
  if (numeric && reason === "type") return t("form.notNumber");
  if (reason === "min" || reason === "max") {
    const limit = field[reason] ?? "";
    if (numeric) return t(`form.fault.${reason}`, { limit });
    if (field.type === "text" || field.type === "longText") return t(`form.bound.text.${reason}`, { limit });
    return t(`form.bound.${field.type.startsWith("date") ? "date" : "list"}.${reason}`, { limit });
  }
  const known = reason in en.form.fault ? (reason as keyof typeof en.form.fault) : "type";
  return t(`form.fault.${known}`, { limit: field.decimals ?? 0 });
}

/** The fields of a form: inputs for those that this person may edit, and text for the rest. */
export function FormView({ form, filling }: { form: Form; filling?: boolean }) {
  return (
    <div className={filling ? "fields" : "fields reading"}>
      {form.fields.map((field) => {
        const name = field.field;
        const value = (field.computed ? form.computed : form.values)[name];
        const shown = form.shown(field, name) || form.fault(name);
        if (form.editable(field) || (filling && field.computed)) {
          return (
            shown && (
              <Entry
                key={name}
                form={form}
                field={field}
                path={name}
                value={value}
                onChange={(next) => form.set(name, next)}
              />
            )
          );
        }
        // A value that is out of view can still steer the route, so an approver sees it.
        return (shown || !isBlank(value)) && <Fact key={name} field={field} value={value} fault={form.fault(name)} />;
      })}
    </div>
  );
}

/** A field that can only be read. */
export function Fact({ field, value, fault }: { field: Field; value: unknown; fault?: string }) {
  const { t } = useTranslation("everyone");
  return (
    <dl className={`fact fact-${field.type}`}>
      <dt className="muted">{labelOf(field)}</dt>
      <dd className="prose field-note">
        <Content field={field} value={value} />
        {fault && <p role="alert">{faultText(t, field, fault)}</p>}
      </dd>
    </dl>
  );
}

function Content({ field, value }: { field: Field; value: unknown }) {
  if (isBlank(value) || (field.type !== "attachment" && field.type !== "table"))
    return <Value field={field} value={value} />;
  if (field.type === "attachment") return <Files items={listOf<string>(value)} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div className="rows-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {field.columns?.map((column) => (
              <th key={column.field} className={`cell-${column.type}`}>
                {labelOf(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {listOf<Values>(value).map((row, i) => (
            <tr key={i}>
              {field.columns?.map((column) => (
                <td key={column.field} className={`cell-${column.type}`}>
                  <Content field={column} value={row[column.field]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface EntryProps {
  form: Form;
  field: Field;
  path: string;
  value: unknown;
  onChange: (value: unknown) => void;
}

function Entry(props: EntryProps) {
  const { form, field, path, value, onChange } = props;
  const { t } = useTranslation("everyone");
  const reason = form.fault(path);
  const edit = (next: unknown) => {
    form.visit(path);
    onChange(next);
  };
  return (
    <Labelled
      label={labelOf(field)}
      required={field.required && !field.computed}
      help={field.help}
      fault={reason && faultText(t, field, reason)}
      group={isGroup(field) && !field.computed}
    >
      {(control) => {
        if (field.type === "table") return <Rows {...props} />;
        if (!field.computed) return <Control field={field} value={value} onChange={edit} control={control} />;
        return (
          <output id={control.id} className="computed">
            {isBlank(value) ? (
              <span className="muted">{t("form.computed")}</span>
            ) : (
              <Value field={field} value={value} />
            )}
          </output>
        );
      }}
    </Labelled>
  );
}

function Rows({ form, field, path, value, onChange }: EntryProps) {
  const columns = field.columns ?? [];
  const fresh = Object.fromEntries(
    columns.map((column) => [column.field, column.default ?? (column.type === "switch" ? false : undefined)]),
  );
  const rows = isBlank(value) && field.required ? [fresh] : listOf<Values>(value);
  const computed = listOf<Values>(form.computed[field.field]);
  return (
    <RowList {...{ rows, fresh, onChange }} required={field.required}>
      {(row, i) => (
        <div className="form-cells">
          {columns.map((column) => {
            const cell = `${path}[${i}].${column.field}`;
            return (
              (form.shown(column, cell) || form.fault(cell)) && (
                <Entry
                  key={cell}
                  form={form}
                  field={column}
                  path={cell}
                  value={(column.computed ? computed[i] : row)?.[column.field]}
                  onChange={(next) => onChange(rows.with(i, { ...row, [column.field]: next }))}
                />
              )
            );
          })}
        </div>
      )}
    </RowList>
  );
}

/** Names a form that another system keeps, as a link if it is a web address. */
export function OutsideForm({ formKey }: { formKey?: string }) {
  const { t } = useTranslation("everyone");
  if (!formKey) return null;
  return (
    <p className="muted">
      {t("form.outside")}{" "}
      {/^https?:\/\//.test(formKey) ? (
        <a className="underlined" href={formKey} target="_blank" rel="noreferrer">
          {formKey}
        </a>
      ) : (
        formKey
      )}
    </p>
  );
}
