import { labelOf } from "../../form/values";
import { Choice } from "../../ui/Choice";
import { Empty } from "../../ui/states";
import {
  type Access,
  type ApprovalStep,
  allSteps,
  armsOf,
  type Field,
  idOf,
  isBranch,
  kindOf,
  type Step,
  type StepsDesign,
} from "../design";
import { useTexts as useSettingsTexts } from "../settings/texts";
import { useAccess } from "../settings/useAccess";
import { settersAmong, variablesBeside } from "../settings/variables";
import { useTexts } from "../texts";

const isApproval = (step: Step): step is ApprovalStep => "approve" in step || "handle" in step || "copy" in step;

const replaced = (steps: Step[], old: Step, next: Step): Step[] =>
  steps.map((step) => {
    if (step === old) return next;
    if (!isBranch(step)) return step;
    const arms = armsOf(step).map((arm) => ({ ...arm, steps: replaced(arm.steps ?? [], old, next) }));
    return { ...step, [kindOf(step) as string]: arms };
  });

/** What each step may do with each field, all in one table. */
export function Permissions({ design, onChange }: { design: StepsDesign; onChange: (design: StepsDesign) => void }) {
  const t = useTexts();
  const accessOf = useAccess();
  const settingsTexts = useSettingsTexts();
  const form = design.form ?? [];
  const variables = variablesBeside(form, settersAmong(design.steps)).map(
    (name): Field => ({ field: name, type: "text", label: settingsTexts("access.variable", { name }) }),
  );
  const fields = [...form, ...variables];
  const steps = allSteps(design.steps).filter(isApproval);
  if (fields.length === 0 || steps.length === 0) return <Empty text={t("form.noPermissions")} />;

  function grant(step: ApprovalStep, { field }: Field, access: Access) {
    const next = { ...step, fields: { ...step.fields, [field]: access } };
    onChange({ ...design, steps: replaced(design.steps, step, next) });
  }
  const nameOf = (step: Step) => step.name || t("problems.unnamed");
  return (
    <div className="card builder-matrix">
      <table className="admin-table">
        <thead>
          <tr>
            <th scope="col">{t("form.field")}</th>
            {steps.map((step) => (
              <th key={idOf(step)} scope="col">
                {nameOf(step)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {fields.map((field) => (
            <tr key={field.field}>
              <th scope="row">{labelOf(field)}</th>
              {steps.map((step) => {
                const access = accessOf(idOf(step), step.fields)(field.field);
                const editable = access === "edit" || !(field.computed || variables.includes(field) || "copy" in step);
                const choices: Access[] = editable ? ["read", "edit", "hidden"] : ["read", "hidden"];
                return (
                  <td key={idOf(step)} data-access={access}>
                    <Choice
                      aria-label={t("form.accessOf", { field: labelOf(field), step: nameOf(step) })}
                      options={choices.map((value) => ({ value, label: t(`form.access.${value}`) }))}
                      value={access}
                      onChange={(value) => grant(step, field, value as Access)}
                    />
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
