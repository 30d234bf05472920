import { Labelled } from "../../ui/Labelled";
import { type Activity, type Arm, armsOf, type BranchStep, isBranch, kindOf, type Step } from "../design";
import { ConditionBuilder } from "../settings/ConditionBuilder";
import { RadioSetting, TextSetting } from "../settings/controls";
import { patched } from "../settings/patched";
import { useTexts } from "../settings/texts";
import { Drawer } from "./Drawer";
import { useDesigning } from "./designing";
import { armName, lookOf, stepName, typeOf } from "./looks";
import { StepPanel } from "./StepPanel";
import { type Element, replace, withArms } from "./tree";

/** The drawer of a step, a branch or an arm. */
export function ElementDrawer({ step, arm }: Element) {
  const t = useTexts();
  const { steps, types, change } = useDesigning();
  const become = (next: Step) => change(replace(steps, step, next));
  const look = lookOf(kindOf(step), typeOf(step, types));
  if (arm) {
    const patch = (part: Partial<Arm>) =>
      become(
        withArms(
          step,
          armsOf(step).map((other) => (other === arm ? patched(arm, part) : other)),
        ),
      );
    return (
      <Drawer {...look} title={armName(t, step, arm)} name={arm.name} onRename={(name) => patch({ name })}>
        <ArmPanel branch={step} when={arm.when} onChange={(when) => patch({ when })} />
      </Drawer>
    );
  }
  return (
    <Drawer {...look} title={stepName(t, step)} name={step.name} onRename={(name) => become(patched(step, { name }))}>
      {isBranch(step) ? (
        <BranchPanel branch={step} onChange={become} />
      ) : (
        <ActivityPanel step={step} onChange={become} />
      )}
    </Drawer>
  );
}

function ActivityPanel({ step, onChange }: { step: Activity; onChange: (step: Activity) => void }) {
  const t = useTexts();
  return (
    <>
      <StepPanel step={step} onChange={onChange} />
      <div className="drawer-description">
        <TextSetting
          rows={2}
          label={t("description")}
          value={step.description}
          onChange={(description) => onChange(patched(step, { description }))}
        />
      </div>
    </>
  );
}

function BranchPanel({ branch, onChange }: { branch: BranchStep; onChange: (branch: BranchStep) => void }) {
  const t = useTexts();
  if ("parallel" in branch) return <p className="muted">{t("branch.parallelHelp")}</p>;
  const arms = armsOf(branch);
  return (
    <RadioSetting
      label={t("branch.mode")}
      values={["choose", "include"] as const}
      words={(kind) => t(`branch.${kind}`)}
      value={"choose" in branch ? "choose" : "include"}
      onChange={(kind) => onChange(patched(branch, { choose: undefined, include: undefined, [kind]: arms }))}
    />
  );
}

function ArmPanel({ branch, when, onChange }: { branch: BranchStep; when?: string; onChange: (when: string) => void }) {
  const t = useTexts();
  const { fields } = useDesigning();
  if (when === undefined) {
    return <p className="muted">{t("parallel" in branch ? "branch.parallelHelp" : "branch.otherwiseHelp")}</p>;
  }
  return (
    <Labelled group label={t("branch.when")}>
      {() => <ConditionBuilder fields={fields} value={String(when)} onChange={onChange} />}
    </Labelled>
  );
}
