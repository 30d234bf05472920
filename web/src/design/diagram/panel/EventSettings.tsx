import { useId } from "react";
import { SelectSetting, TextSetting, Tick } from "../../settings/controls";
import { CalendarChoice, DurationInput, MomentSetting, wayOf } from "../../settings/times";
import type { Edits } from "../Edits";
import { attribute, type Part } from "../parts";
import { useTexts } from "../texts";
import { Condition, type PanelProps } from "./controls";

const outcomes = ["usual", "approved", "rejected", "completed", "cancelled", "terminated"] as const;

/** What an event waits for or sends, and how an end event ends the request. */
export function EventSettings({ edits, fields }: PanelProps) {
  const t = useTexts();
  const { part } = edits;
  const [definition] = part.eventDefinitions ?? [];
  const trigger = definition?.$type.replace(/^bpmn:|EventDefinition$/g, "") ?? "";
  const outcome = attribute(part, "assent", "outcome");
  return (
    <>
      {definition && trigger === "Timer" && <Timer {...{ edits, fields, definition }} />}
      {definition && trigger in declarations && <Declared {...{ edits, definition }} kind={trigger as Kind} />}
      {definition && trigger === "Conditional" && (
        <Condition {...{ edits, fields }} part={definition} property="condition" label={t("flow.condition")} />
      )}
      {definition && trigger === "Link" && (
        <TextSetting
          label={t("event.link")}
          value={definition.name}
          onChange={(name) => edits.set({ name }, definition)}
        />
      )}
      {part.$type === "bpmn:BoundaryEvent" && !["", "Error", "Cancel", "Compensate"].includes(trigger) && (
        <Tick
          label={t("event.interrupts")}
          checked={part.get<boolean>("cancelActivity")}
          onChange={(cancelActivity) => edits.set({ cancelActivity })}
        />
      )}
      {part.$type === "bpmn:EndEvent" && (outcome || part.$parent?.$type === "bpmn:Process") && (
        <SelectSetting
          label={t("event.outcome")}
          values={outcomes}
          words={(option) => (option === "usual" ? t("event.usual") : t(`common:status.${option}`))}
          value={outcomes.find((option) => option === outcome) ?? "usual"}
          onChange={(next) => edits.setAttributes("assent", { outcome: next === "usual" ? undefined : next })}
        />
      )}
    </>
  );
}

const timerForms = ["timeDuration", "timeDate", "timeCycle"] as const;

function Timer({ edits, fields, definition }: PanelProps & { definition: Part }) {
  const t = useTexts();
  const form = timerForms.find((name) => definition.get(name));
  const text = form && (definition.get<Part>(form)?.body ?? "");
  const change = (next: (typeof timerForms)[number], value?: string) =>
    edits.together(() => {
      for (const name of timerForms) edits.setExpression(name, name === next ? value : undefined, definition);
    });
  const repeats = form === "timeCycle";
  const [, times, period] = text?.match(/^(R\d*\/)(P[^/]*)$/) ?? [];
  return (
    <>
      {!repeats && (
        <MomentSetting
          label={t("event.when")}
          fields={fields}
          value={text}
          onChange={(value, way) =>
            change(
              way === "duration" || (way === "expression" && form === "timeDuration") ? "timeDuration" : "timeDate",
              value,
            )
          }
        />
      )}
      {edits.part.$type !== "bpmn:IntermediateCatchEvent" && (
        <Tick
          label={t("event.repeats")}
          checked={repeats}
          onChange={(on) => (on ? change("timeCycle", "R/P1D") : change("timeDuration", "P1D"))}
        />
      )}
      {repeats && period && <DurationInput value={period} onChange={(next) => change(form, times + next)} />}
      {repeats && (
        <details className="advanced" open={!period}>
          <summary>{t("event.cycle")}</summary>
          <TextSetting label={t("event.cycleHelp")} value={text} onChange={(next = "") => change(form, next)} />
        </details>
      )}
      {(period || wayOf(text, fields) === "duration") && (
        <CalendarChoice
          value={attribute(definition, "assent", "calendar")}
          onChange={(calendar) => edits.setAttributes("assent", { calendar }, definition)}
        />
      )}
    </>
  );
}

/** What the file declares at its top, with the property by which the engine matches each. */
const declarations = { Message: "name", Signal: "name", Error: "errorCode", Escalation: "escalationCode" } as const;

type Kind = keyof typeof declarations;

const partsIn = (parts: Part[] = []): Part[] =>
  parts.flatMap((part) => [part, ...partsIn(part.flowElements), ...partsIn(part.eventDefinitions)]);

/** Names a message, signal, error or escalation. Its declaration is found, renamed or made, as need be. */
function Declared({ edits, definition, kind }: { edits: Edits; definition: Part; kind: Kind }) {
  const t = useTexts();
  const list = useId();
  const [reference, property] = [`${kind.toLowerCase()}Ref`, declarations[kind]];
  const file: Part = edits.drawing.getDefinitions();
  const roots = file.rootElements ?? [];
  const declared = roots.filter(({ $type }) => $type === `bpmn:${kind}`);
  const current = definition.get<Part>(reference);

  function change(name?: string) {
    const shared = partsIn(roots).some((part) => part !== definition && part.get<Part>(reference) === current);
    const own = current && !shared && declared.includes(current) ? current : undefined;
    const found = name && declared.find((part) => part.get(property) === name);
    if (name && own && !found) return edits.set({ [property]: name }, own);
    const made = name && !found ? [edits.create(`bpmn:${kind}`, { [property]: name }, file)] : [];
    edits.together(() => {
      edits.set({ rootElements: [...made, ...roots.filter((root) => root !== own)] }, file);
      edits.set({ [reference]: found || made[0] }, definition);
    });
  }

  return (
    <>
      <TextSetting
        label={t(`event.${kind}`)}
        help={t(`event.${kind}Help`)}
        list={list}
        value={current?.get(property)}
        onChange={change}
      />
      <datalist id={list}>
        {declared.map((part) => part !== current && <option key={part.id} value={part.get(property)} />)}
      </datalist>
    </>
  );
}
