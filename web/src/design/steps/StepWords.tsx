import dayjs from "dayjs";
import type { ReactNode } from "react";
import { labelOf, listOf } from "../../form/values";
import {
  type Activity,
  type ApprovalKind,
  type ApprovalStep,
  type CallStep,
  kindOf,
  type RunStep,
  type Timeout,
  type WaitStep,
} from "../design";
import { durationWords } from "../settings/duration";
import { useProcessOptions } from "../settings/lists";
import { PeopleWords } from "../settings/PeopleWords";
import { entriesOf, isOnePerson, isUnfinished } from "../settings/people";
import { isMentionOf, replaceMentions } from "../settings/syntax";
import { useTexts } from "../settings/texts";
import { wayOf } from "../settings/times";
import { voteWords } from "../settings/vote";
import { typeName } from "../types/useNodeTypes";
import { useDesigning } from "./designing";
import { typeOf } from "./looks";

/** The settings of a step, summed up for its card. */
export function StepWords({ step }: { step: Activity }) {
  const t = useTexts();
  if ("wait" in step) return <WaitWords step={step} />;
  if ("call" in step) return <CallWords step={step} />;
  if ("run" in step) return <RunWords step={step} />;
  if (!("set" in step)) return kindOf(step) && <ApprovalWords step={step} />;
  const names = Object.keys(step.variables ?? {}).join(t("common:separator"));
  return names ? <Summary text={t("card.sets", { names })} /> : <Unfinished text={t("card.unfinished.settings")} />;
}

export const Unfinished = ({ text }: { text: string }) => <span className="node-text muted">{text}</span>;

function Summary({ text, notes = [] }: { text: ReactNode; notes?: (string | false | undefined)[] }) {
  const shown = [...new Set(notes.filter((note) => typeof note === "string"))];
  return (
    <>
      <span className="node-text">{text}</span>
      {shown.length > 0 && (
        <span className="node-notes">
          {shown.map((note) => (
            <span key={note}>{note}</span>
          ))}
        </span>
      )}
    </>
  );
}

function ApprovalWords({ step }: { step: ApprovalStep }) {
  const t = useTexts();
  const { fields } = useDesigning();
  const kind = kindOf(step) as ApprovalKind;
  if (entriesOf(step.by).every(isUnfinished)) return <Unfinished text={t(`card.unfinished.${kind}`)} />;
  const count = (level: string) => Object.values(step.fields ?? {}).filter((access) => access === level).length;
  const notes = [
    kind !== "copy" && (typeof step.vote === "object" || !isOnePerson(step.by)) && voteWords(t, kind, step),
    typeof step.vote === "object" && step.vote.veto && t("card.veto"),
    count("hidden") > 0 && t("card.hidden", { count: count("hidden") }),
    count("edit") > 0 && t("card.editable", { count: count("edit") }),
    ...listOf<Timeout>(step.timeout).map((timeout) =>
      t(`card.timeout.${timeout.do}`, { length: durationWords(t, timeout.after) }),
    ),
    listOf(step.require).includes("signature") && t("card.signature"),
    typeof step.ifRejected === "object" && t("card.returns"),
    step.final && t("card.final"),
  ];
  return <Summary text={<PeopleWords people={step.by} fields={fields} />} notes={notes} />;
}

function WaitWords({ step }: { step: WaitStep }) {
  const t = useTexts();
  const { fields } = useDesigning();
  const text = String(step.for ?? step.until ?? "");
  if (!text) return <Unfinished text={t("card.unfinished.wait")} />;
  const way = wayOf(text, fields);
  if (step.for || way === "duration") return <Summary text={t("card.waitFor", { length: durationWords(t, text) })} />;
  const field = fields.find((other) => isMentionOf(text, other.field));
  const moment = way === "date" ? dayjs(text).format(t("common:time.full")) : field ? labelOf(field) : text;
  return <Summary text={t("card.waitUntil", { moment })} />;
}

function CallWords({ step }: { step: CallStep }) {
  const t = useTexts();
  const name = useProcessOptions().find(({ value }) => value === step.process)?.label || step.process;
  if (!name) return <Unfinished text={t("card.unfinished.call")} />;
  return <Summary text={name} notes={[step.each !== undefined && t("card.each"), step.final && t("card.final")]} />;
}

/** A step of a type shows its first text, which is most often what it is about: an address, a subject. */
function RunWords({ step }: { step: RunStep }) {
  const t = useTexts();
  const { types, fields } = useDesigning();
  const type = typeOf(step, types);
  const first = type?.formConfig?.find(({ field, type }) => type === "text" && step.settings?.[field]);
  const request = typeof step.http === "string" ? step.http : step.http?.url;
  const text = String((first && step.settings?.[first.field]) || request || step.topic || "");
  const labelled = replaceMentions(text, (name) => {
    const field = fields.find((other) => other.field === name);
    return field && `[${labelOf(field)}]`;
  });
  if (labelled) return <Summary text={labelled} notes={[type && typeName(type) !== step.name && typeName(type)]} />;
  const isSetUp = type && (!type.formConfig?.length || Object.keys(step.settings ?? {}).length > 0);
  return isSetUp ? <Summary text={typeName(type)} /> : <Unfinished text={t("card.unfinished.settings")} />;
}
