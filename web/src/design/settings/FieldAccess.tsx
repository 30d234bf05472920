import { Radio } from "antd";
import { useId } from "react";
import { labelOf } from "../../form/values";
import type { Access, ApprovalKind, ApprovalSettings, Field } from "../design";
import { RemoveButton } from "./controls";
import { orNothing, type Patching } from "./patched";
import { useTexts } from "./texts";
import { useAccess } from "./useAccess";

/** The table of what a step's people may do with each field. */
export function FieldAccess({
  step,
  kind,
  value,
  patch,
  fields,
  variables,
}: Patching<ApprovalSettings> & { step: string; kind: ApprovalKind; fields: Field[]; variables: string[] }) {
  const t = useTexts();
  const id = useId();
  const access = useAccess()(step, value.fields);
  const stated = new Map(Object.entries(value.fields ?? {}));
  const levels: Access[] = kind === "copy" ? ["read", "hidden"] : ["edit", "read", "hidden"];
  const known = [
    ...fields.map((field) => ({ name: field.field, label: labelOf(field), computed: Boolean(field.computed) })),
    ...variables.map((name) => ({ name, label: t("access.variable", { name }), computed: fields.length > 0 })),
  ];
  const strays = [...stated.keys()].filter((name) => !known.some((row) => row.name === name));
  const rows = [...known, ...strays.map((name) => ({ name, label: t("notInForm", { name }), computed: false }))];
  const store = (entries: [string, Access][]) => patch({ fields: orNothing(Object.fromEntries(entries)) });
  // `read` is written out: only then does it show a field that another of the person's steps hides.
  const grant = (names: string[], level: Access) =>
    store([...stated, ...names.map((name): [string, Access] => [name, level])]);
  const grantAll = (level: Access) =>
    grant(
      rows.filter((row) => level !== "edit" || !row.computed).map((row) => row.name),
      level,
    );
  if (rows.length === 0) return <p className="muted">{t("access.noFields")}</p>;
  const derived = rows.some(({ name }) => access(name) === "hidden" && !stated.has(name));
  return (
    <div className="stack">
      <table className="access">
        <thead>
          <tr>
            <th scope="col">{t("field")}</th>
            {levels.map((level) => (
              <th key={level} scope="col">
                <button type="button" className="plain" title={t("access.all")} onClick={() => grantAll(level)}>
                  {t(`access.${level}`)}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, label, computed }) => (
            <tr key={name}>
              <th scope="row">
                {label}
                {strays.includes(name) && (
                  <RemoveButton name={name} onClick={() => store([...stated].filter(([other]) => other !== name))} />
                )}
              </th>
              {levels.map((level) => (
                <td key={level}>
                  <Radio
                    name={`${id}-${name}`}
                    aria-label={t("access.cell", { label, level: t(`access.${level}`) })}
                    disabled={computed && level === "edit"}
                    checked={access(name) === level}
                    onChange={() => grant([name], level)}
                  />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p className="small muted">{t("access.help")}</p>
      {derived && <p className="small muted">{t("access.derived")}</p>}
    </div>
  );
}
