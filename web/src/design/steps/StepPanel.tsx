import { Input } from "antd";
import { labelOf } from "../../form/values";
import { Choice } from "../../ui/Choice";
import { Labelled } from "../../ui/Labelled";
import { type Activity, type ApprovalKind, type CallStep, idOf, kindOf, type WaitStep } from "../design";
import { ApprovalPanel } from "../settings/ApprovalPanel";
import { Advanced, FinalTick, TextSetting } from "../settings/controls";
import { including, useProcessOptions } from "../settings/lists";
import { type Patching, patched } from "../settings/patched";
import { reading } from "../settings/syntax";
import { useTexts } from "../settings/texts";
import { CalendarChoice, MomentSetting, type Way, wayOf } from "../settings/times";
import { settersAmong, variablesBeside } from "../settings/variables";
import { useDesigning } from "./designing";
import { stepName } from "./looks";
import { Pairs } from "./Pairs";
import { RunPanel } from "./RunPanel";
import { approachTo } from "./tree";

/** The settings of any step but a branch. */
export function StepPanel({ step, onChange }: { step: Activity; onChange: (step: Activity) => void }) {
  const t = useTexts();
  const { steps, fields } = useDesigning();
  const patch = (change: Partial<Activity>) => onChange(patched(step, change));
  if ("wait" in step) return <WaitPanel value={step} patch={patch} />;
  if ("call" in step) return <CallPanel value={step} patch={patch} />;
  if ("run" in step) return <RunPanel value={step} patch={patch} />;
  if ("set" in step) {
    return (
      <Pairs
        anyShape
        label={t("run.variables")}
        value={step.variables}
        onChange={(variables) => patch({ variables })}
      />
    );
  }
  const earlierSteps = (approachTo(steps, step)?.passed ?? [])
    .filter((other) => "approve" in other || "handle" in other)
    .map((other) => ({ id: idOf(other), name: stepName(t, other) }));
  return (
    <ApprovalPanel
      id={idOf(step)}
      kind={kindOf(step) as ApprovalKind}
      value={step}
      variables={variablesBeside(fields, settersAmong(steps))}
      {...{ onChange, fields, earlierSteps }}
    />
  );
}

function WaitPanel({ value, patch }: Patching<WaitStep>) {
  const t = useTexts();
  const { fields } = useDesigning();
  const text = value.for ?? value.until;
  const change = (next: string | undefined, way: Way) => {
    const isLength = way === "duration" || (way === "expression" && value.for !== undefined);
    patch(isLength ? { for: next, until: undefined } : { for: undefined, until: next });
  };
  return (
    <>
      <div className="stack">
        <MomentSetting label={t("wait.label")} fields={fields} value={text} onChange={change} />
        {(value.calendar || wayOf(text, fields) === "duration") && (
          <CalendarChoice value={value.calendar} onChange={(calendar) => patch({ calendar })} />
        )}
      </div>
      <Advanced inUse={Boolean(value.zone)}>
        <TextSetting
          label={t("wait.zone")}
          help={t("wait.zoneHelp")}
          value={value.zone}
          onChange={(zone) => patch({ zone })}
        />
      </Advanced>
    </>
  );
}

function CallPanel({ value, patch }: Patching<CallStep>) {
  const t = useTexts();
  const processes = useProcessOptions();
  return (
    <>
      <Labelled required label={t("call.process")} help={t("call.processHelp")}>
        {(control) => (
          <Choice
            {...control}
            blank={t("choose")}
            options={including(processes, value.process)}
            value={value.process}
            onChange={(process) => patch({ process: process || undefined })}
          />
        )}
      </Labelled>
      <Repeats value={value} patch={patch} />
      <FinalTick value={value} patch={patch} />
    </>
  );
}

function Repeats({ value: { each, as }, patch }: Patching<CallStep>) {
  const t = useTexts();
  const { fields } = useDesigning();
  const lists = fields.filter(({ type, multiple }) => multiple || type === "table" || type === "multiChoice");
  const list = lists.find(({ field }) => each === field || each === reading(field));
  const ways = [
    { value: "once", label: t("call.once") },
    ...lists.map((field) => ({ value: reading(field.field), label: t("call.eachOf", { name: labelOf(field) }) })),
    { value: "", label: t("call.eachExpression") },
  ];
  const way = each === undefined ? "once" : list ? reading(list.field) : "";
  return (
    <>
      <Labelled label={t("call.each")}>
        {(control) => (
          <div className="stack">
            <Choice
              {...control}
              options={ways}
              value={way}
              onChange={(next) =>
                patch(next === "once" ? { each: undefined, as: undefined } : { each: next, as: as ?? "item" })
              }
            />
            {list && !list.required && <p className="small unfinished">{t("mayBeBlank")}</p>}
            {way === "" && (
              <Input
                className="expression"
                aria-label={t("condition.expression")}
                value={each}
                onChange={({ target }) => patch({ each: target.value })}
              />
            )}
          </div>
        )}
      </Labelled>
      {each !== undefined && (
        <TextSetting required label={t("call.as")} value={as} onChange={(next) => patch({ as: next })} />
      )}
    </>
  );
}
