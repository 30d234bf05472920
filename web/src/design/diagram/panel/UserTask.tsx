import { Button, Input, Select } from "antd";
import type { Element } from "bpmn-js/lib/model/Types";
import { type ReactNode, useState } from "react";
import { Labelled } from "../../../ui/Labelled";
import { PersonPicker } from "../../../ui/Picker";
import type { ApprovalKind, ApprovalSettings, EarlierStep } from "../../design";
import { ApprovalPanel } from "../../settings/ApprovalPanel";
import { SelectSetting } from "../../settings/controls";
import { useLabelOptions } from "../../settings/lists";
import { MomentSetting } from "../../settings/times";
import { type Setter, variablesBeside } from "../../settings/variables";
import type { Drawing } from "../drawing";
import type { Edits } from "../Edits";
import { attribute, nodeOf, type Part, partOf, settingsOf, stepKind, stepKinds } from "../parts";
import { useTexts } from "../texts";
import { Attribute, isTemplate, type PanelProps } from "./controls";

/** An approval step, or a plain task as Flowable has it. */
export function UserTask({ edits, fields }: PanelProps) {
  const t = useTexts();
  const kind = stepKind(edits.part);
  return (
    <>
      <SelectSetting
        label={t("task.kind")}
        values={[...stepKinds, "task"] as const}
        words={(option) => t(`pieces.${option}`)}
        value={kind ?? "task"}
        onChange={(next) => (next === "task" ? edits.setSettings({}) : becomeStep(edits, next))}
      />
      {kind ? (
        <ApprovalPanel
          id={nodeOf(edits.element)}
          {...{ kind, fields }}
          value={settingsOf(edits.part) as ApprovalSettings}
          variables={variablesBeside(fields, settersIn(edits.drawing))}
          earlierSteps={stepsBefore(edits.element)}
          onChange={(settings) => edits.setSettings({ ...settings })}
        />
      ) : (
        <PlainTask {...{ edits, fields }} />
      )}
    </>
  );
}

/** A step names its people in its settings, and can have none of a plain task's. */
function becomeStep(edits: Edits, kind: ApprovalKind) {
  const { by, fields } = settingsOf(edits.part);
  const assignee = attribute(edits.part, "engine", "assignee");
  const gone = ["assignee", "owner", "candidateUsers", "candidateGroups"].map((name) => [name, undefined]);
  edits.together(() => {
    edits.setSettings({ kind, by: by ?? (assignee && !isTemplate(assignee) ? [assignee] : undefined), fields });
    edits.setAttributes("engine", Object.fromEntries(gone));
    edits.set({ loopCharacteristics: undefined, resources: undefined });
  });
}

const settersIn = (drawing: Drawing) =>
  (drawing.get("elementRegistry").getAll() as Element[]).map((element) => {
    const { set, type, settings } = settingsOf(partOf(element));
    return { variables: set, type, settings } as Setter;
  });

function stepsBefore(step: Element): EarlierStep[] {
  const reached = new Set([step]);
  for (const element of reached) {
    for (const flow of element.incoming) reached.add(flow.source as Element);
    if (element.host) reached.add(element.host);
    if (element.type === "bpmn:StartEvent" && element.parent?.parent) reached.add(element.parent as Element);
  }
  return [...reached]
    .filter((element) => element !== step && (stepKind(partOf(element)) ?? "copy") !== "copy")
    .map((element) => ({ id: nodeOf(element), name: partOf(element).name }))
    .reverse();
}

function PlainTask({ edits, fields }: PanelProps) {
  const t = useTexts();
  const groups = useLabelOptions("groups").map(({ value, label }) => ({ value, label: label || value }));
  const bound = (name: string) => ({
    value: attribute(edits.part, "engine", name),
    onChange: (value?: string) => edits.setAttributes("engine", { [name]: value }),
  });
  // BPMN's own way to name the assignee.
  const performer = edits.part
    .get<Part[]>("resources")
    ?.find(({ $type }) => $type === "bpmn:HumanPerformer")
    ?.get<Part>("resourceAssignmentExpression")
    ?.get<Part>("expression");
  const assignee =
    performer && bound("assignee").value === undefined
      ? { value: performer.body?.trim(), onChange: (body = "") => edits.set({ body }, performer) }
      : bound("assignee");
  return (
    <>
      <Ids label={t("task.assignee")} {...assignee}>
        {(value, onChange) => <PersonPicker {...{ value, onChange }} />}
      </Ids>
      <Ids label={t("task.candidateUsers")} {...bound("candidateUsers")}>
        {(value, onChange) => <PersonPicker multiple {...{ value, onChange }} />}
      </Ids>
      <Ids label={t("task.candidateGroups")} {...bound("candidateGroups")}>
        {(value, onChange) => (
          <Select mode="multiple" aria-label={t("task.candidateGroups")} options={groups} {...{ value, onChange }} />
        )}
      </Ids>
      <MomentSetting optional label={t("task.due")} fields={fields} {...bound("dueDate")} />
      <Attribute edits={edits} name="priority" label={t("task.priority")} help={t("task.priorityHelp")} />
      <Attribute edits={edits} name="formKey" label={t("task.formKey")} help={t("task.formKeyHelp")} />
    </>
  );
}

interface IdsProps {
  label: string;
  value?: string;
  onChange: (value?: string) => void;
  children: (ids: string[], onChange: (ids: string[]) => void) => ReactNode;
}

/** Ids with commas between them. They are picked, unless there is an expression among them or typing is asked for. */
function Ids({ label, value = "", onChange, children }: IdsProps) {
  const t = useTexts();
  const [typing, setTyping] = useState(isTemplate(value));
  const typed = typing || isTemplate(value);
  const ids = value.split(",").flatMap((id) => id.trim() || []);
  const toggle = () => {
    if (isTemplate(value)) onChange(undefined);
    setTyping(!typed);
  };
  return (
    <Labelled group label={label}>
      {() => (
        <div className="drawing-either">
          {typed ? (
            <Input aria-label={label} value={value} onChange={({ target }) => onChange(target.value || undefined)} />
          ) : (
            children(ids, (next) => onChange(next.join(",") || undefined))
          )}
          <Button type="link" size="small" onClick={toggle}>
            {t(typed ? "task.pick" : "task.type")}
          </Button>
        </div>
      )}
    </Labelled>
  );
}
