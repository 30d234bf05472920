import { Checkbox, Tabs } from "antd";
import { listOf } from "../../form/values";
import { Choice } from "../../ui/Choice";
import { Labelled } from "../../ui/Labelled";
import {
  type Action,
  type ApprovalKind,
  type ApprovalSettings,
  actions,
  type EarlierStep,
  type Field,
} from "../design";
import { Advanced, FinalTick, SelectSetting, TextSetting } from "./controls";
import { FieldAccess } from "./FieldAccess";
import { including } from "./lists";
import { PeopleEditor } from "./PeopleEditor";
import { orNothing, type Patching, patched } from "./patched";
import { entriesOf, isOnePerson } from "./people";
import { Timeouts } from "./Timeouts";
import { useTexts } from "./texts";
import { MomentSetting } from "./times";
import { VoteEditor } from "./VoteEditor";

interface Props<T extends ApprovalSettings> {
  /** The id of the step. */
  id: string;
  kind: ApprovalKind;
  value: T;
  /** It gets the whole value, with any other keys as they were. */
  onChange: (value: T) => void;
  fields?: Field[];
  /** Those that steps set, and the form lacks. */
  variables: string[];
  /** The approve and handle steps that can lie before this one. The applicant is always offered. */
  earlierSteps?: EarlierStep[];
}

type Part = Patching<ApprovalSettings> & { kind: "approve" | "handle"; fields: Field[] };

/** Edits the keys of an approve, handle or copy step from `by` to `due`. */
export function ApprovalPanel<T extends ApprovalSettings>({
  id,
  kind,
  value,
  onChange,
  fields = [],
  variables,
  earlierSteps = [],
}: Props<T>) {
  const t = useTexts();
  const patch = (change: Partial<ApprovalSettings>) => onChange(patched(value, change as Partial<T>));
  const part = kind === "copy" ? undefined : { kind, value, patch, fields };
  const tabs = {
    people: (
      <>
        <Labelled group label={t(`approval.who.${kind}`)}>
          {() => (
            <PeopleEditor
              use={part ? "by" : "copy"}
              fields={fields}
              value={value.by}
              onChange={(by) => patch({ by })}
            />
          )}
        </Labelled>
        {part && (value.vote !== undefined || !isOnePerson(value.by)) && <VoteEditor {...part} />}
        {part && <IfNobody {...part} />}
        {part?.kind === "approve" && <IfApplicant {...part} />}
        {part?.kind === "approve" && <IfRejected {...part} earlierSteps={earlierSteps} />}
      </>
    ),
    fields: (
      <>
        <FieldAccess step={id} {...{ kind, value, patch, fields, variables }} />
        {part && (
          <Advanced inUse={Boolean(value.formKey)}>
            <TextSetting
              label={t("process.formKey")}
              help={t("approval.formKeyHelp")}
              value={value.formKey}
              onChange={(formKey) => patch({ formKey })}
            />
          </Advanced>
        )}
      </>
    ),
    actions: part && <Actions {...part} />,
    time: part && <Deadlines {...part} />,
  };
  const items = (["people", "fields", "actions", "time"] as const)
    .filter((key) => tabs[key])
    .map((key) => ({ key, label: t(`approval.tab.${key}`), children: <div className="fields">{tabs[key]}</div> }));
  return <Tabs key={kind} className="approval-panel" items={items} tabBarGutter={24} destroyOnHidden />;
}

function IfNobody({ value: { ifNobody = "managers" }, patch, fields }: Part) {
  const t = useTexts();
  const nobodyYet = [{ user: "" }];
  return (
    <SelectSetting
      label={t("approval.ifNobody.label")}
      values={["managers", "others", "pass", "reject"] as const}
      words={(option) => t(`approval.ifNobody.${option}`)}
      value={typeof ifNobody === "string" ? ifNobody : "others"}
      onChange={(next) => patch({ ifNobody: next === "others" ? nobodyYet : next === "managers" ? undefined : next })}
    >
      {typeof ifNobody === "object" && (
        <PeopleEditor
          use="fallback"
          fields={fields}
          value={ifNobody}
          onChange={(others) => patch({ ifNobody: others ?? nobodyYet })}
        />
      )}
    </SelectSetting>
  );
}

function IfApplicant({ value, patch }: Part) {
  const t = useTexts();
  const sources = entriesOf(value.by)
    .map((entry) => entry.source)
    .join();
  const usual = sources === "leader" ? "leader" : sources === "applicant" ? "ask" : "drop";
  return (
    <SelectSetting
      label={t("approval.ifApplicant.label")}
      values={["drop", "leader", "ask", "pass", "skip"] as const}
      words={(option) => t(`approval.ifApplicant.${option}`)}
      value={value.ifApplicant ?? usual}
      onChange={(ifApplicant) => patch({ ifApplicant })}
    />
  );
}

function IfRejected({ value, patch, earlierSteps }: Part & { earlierSteps: EarlierStep[] }) {
  const t = useTexts();
  const target = typeof value.ifRejected === "object" ? String(value.ifRejected.returnTo) : undefined;
  const targets = [
    { value: "", label: t("approval.ifRejected.end") },
    { value: "applicant", label: t("approval.ifRejected.applicant") },
    ...earlierSteps.map(({ id, name }) => ({ value: id, label: t("approval.ifRejected.step", { name: name || id }) })),
  ];
  return (
    <Labelled label={t("approval.ifRejected.label")}>
      {(control) => (
        <Choice
          {...control}
          options={including(targets, target, t("approval.ifRejected.gone"))}
          value={target}
          onChange={(returnTo) => patch({ ifRejected: returnTo ? { returnTo } : undefined })}
        />
      )}
    </Labelled>
  );
}

function Actions({ kind, value, patch }: Part) {
  const t = useTexts();
  const offered = actions.filter((action) => kind === "approve" || action !== "reject");
  const words = (action: Action) =>
    t(`approval.action.${kind === "handle" && action === "approve" ? "complete" : action}`);
  return (
    <>
      <Labelled group label={t("approval.actions")}>
        {() => (
          <Checkbox.Group
            className="two-columns"
            options={offered.map((action) => ({ value: action, label: words(action) }))}
            value={value.actions ? listOf<Action>(value.actions) : offered}
            onChange={(allowed) => patch({ actions: allowed.length === offered.length ? undefined : allowed })}
          />
        )}
      </Labelled>
      <Labelled group label={t("approval.require.label")}>
        {() => (
          <Checkbox.Group
            className="two-columns"
            options={(["comment", "signature"] as const).map((need) => ({
              value: need,
              label: t(`approval.require.${need}`),
            }))}
            value={listOf<"comment" | "signature">(value.require)}
            onChange={(needs) => patch({ require: orNothing(needs) })}
          />
        )}
      </Labelled>
      <FinalTick value={value} patch={patch} />
    </>
  );
}

function Deadlines(part: Part) {
  const t = useTexts();
  const { value, patch, fields } = part;
  return (
    <>
      <Timeouts {...part} />
      <MomentSetting
        optional
        label={t("approval.due")}
        help={t("approval.dueHelp")}
        fields={fields}
        value={value.due}
        onChange={(due) => patch({ due })}
      />
      <TextSetting
        label={t("approval.priority")}
        help={t("approval.priorityHelp")}
        value={value.priority}
        onChange={(text) => patch({ priority: String(Number.parseInt(text ?? "", 10)) === text ? Number(text) : text })}
      />
    </>
  );
}
