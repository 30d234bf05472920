import { Input } from "antd";
import { Choice } from "../../../ui/Choice";
import { AddButton, Advanced, RemoveButton } from "../../settings/controls";
import { including } from "../../settings/lists";
import type { Edits } from "../Edits";
import { extensions, type Part } from "../parts";
import { useTexts } from "../texts";
import { Fields } from "./controls";

const events = {
  taskListener: ["create", "assignment", "complete", "delete", "all"],
  executionListener: ["start", "end"],
} as const;

type Kind = keyof typeof events;

/** Each is also the attribute that says what to call. */
const ways = ["expression", "class", "delegateExpression"] as const;

const eventsOf = (part: Part, kind: Kind) =>
  part.$instanceOf("bpmn:SequenceFlow") ? (["take"] as const) : events[kind];

const kindsFor = (part: Part): Kind[] =>
  part.$instanceOf("bpmn:UserTask") ? ["taskListener", "executionListener"] : ["executionListener"];

export const listenersOf = (part: Part) =>
  kindsFor(part).flatMap((kind) => extensions(part, "engine", kind).map((listener) => ({ kind, listener })));

/** Flowable's task and execution listeners. Their scripts stay as they are. */
export function Listeners({ edits }: { edits: Edits }) {
  const t = useTexts();
  const { part } = edits;
  const listeners = listenersOf(part);
  return (
    <Advanced title={t("listeners.title")} inUse={listeners.length > 0}>
      <div className="stack snug">
        <p className="small muted">{t("listeners.help")}</p>
        {listeners.map((each, i) => (
          <Listener key={i} edits={edits} name={t("listeners.entry", { number: i + 1 })} {...each} />
        ))}
        {kindsFor(part).map((kind) => (
          <AddButton
            key={kind}
            onClick={() => edits.addExtension("engine", kind, { event: eventsOf(part, kind)[0], expression: "" })}
          >
            {t(`listeners.add.${kind}`)}
          </AddButton>
        ))}
      </div>
    </Advanced>
  );
}

function Listener({ edits, name, kind, listener }: { edits: Edits; name: string; kind: Kind; listener: Part }) {
  const t = useTexts();
  const event = listener.get("event");
  const way = ways.find((each) => listener.get(each) !== undefined);
  const moments = eventsOf(edits.part, kind).map((value) => ({ value, label: t(`listeners.events.${value}`) }));
  const takesFields = way === "class" || way === "delegateExpression";
  const fields = takesFields ? extensions(listener, "engine", "field") : [];
  const inside = [...new Set(listener.$children?.filter((child) => !fields.includes(child)).map(({ $type }) => $type))];
  return (
    <fieldset className="setting-box" aria-label={name}>
      <div className="row">
        <Choice
          aria-label={t("listeners.event")}
          blank={event ? undefined : t("choose")}
          options={including(moments, event)}
          value={event}
          onChange={(next) => edits.set({ event: next }, listener)}
        />
        <RemoveButton name={name} onClick={() => edits.removeExtension(listener)} />
      </div>
      {way && (
        <>
          <Choice
            aria-label={t("listeners.way")}
            options={ways.map((value) => ({ value, label: t(`service.${value}`) }))}
            value={way}
            onChange={(next) => edits.set({ [way]: undefined, [next]: listener.get(way) }, listener)}
          />
          <Input.TextArea
            className="expression"
            aria-label={t(`service.${way}`)}
            rows={2}
            spellCheck={false}
            value={listener.get(way)}
            onChange={({ target }) => edits.set({ [way]: target.value }, listener)}
          />
        </>
      )}
      {takesFields && <Fields {...{ edits, listener }} />}
      {inside.length > 0 && <p className="small muted">{t("kept", { names: inside.join(", ") })}</p>}
    </fieldset>
  );
}
