import { Alert, Input } from "antd";
import type { Element } from "bpmn-js/lib/model/Types";
import { Labelled } from "../../../ui/Labelled";
import { problemText } from "../../../ui/problems";
import type { Field } from "../../design";
import { TextSetting } from "../../settings/controls";
import type { NodeType } from "../../types/useNodeTypes";
import { type Drawing, elementsOf } from "../drawing";
import { Edits } from "../Edits";
import { nodeOf, partOf, settingsTextOf, stepKind } from "../parts";
import type { Problem } from "../pins";
import { useTexts } from "../texts";
import { titleOf } from "../titles";
import { Call } from "./Call";
import { Attribute } from "./controls";
import { EventSettings } from "./EventSettings";
import { Exits, Flow } from "./Flow";
import { FormProperties, formPropertiesOf } from "./FormProperties";
import { Listeners, listenersOf } from "./Listeners";
import { Repeat } from "./Repeat";
import { Service } from "./Service";
import { UserTask } from "./UserTask";

interface Props {
  xml: string;
  drawing?: Drawing;
  element?: Element;
  problems: Problem[];
  fields: Field[];
  types: NodeType[];
}

/** The properties of the selected element. */
export function Panel({ drawing, element, ...rest }: Props) {
  const t = useTexts();
  return (
    <section className="drawing-panel" aria-label={t("properties")}>
      {drawing && element ? (
        <Properties key={element.id} edits={new Edits(drawing, element)} {...rest} />
      ) : (
        <>
          <h2>{t("hints.title")}</h2>
          <ul className="drawing-hints muted">
            {(["select", "add", "connect", "attach"] as const).map((hint) => (
              <li key={hint}>{t(`hints.${hint}`)}</li>
            ))}
          </ul>
          {drawing && <ProcessListeners drawing={drawing} />}
        </>
      )}
    </section>
  );
}

/** Those of the process as a whole, if its file came with any. */
function ProcessListeners({ drawing }: { drawing: Drawing }) {
  const edits = new Edits(drawing, drawing.get("canvas").getRootElement() as Element);
  return listenersOf(edits.part).length > 0 && <Listeners edits={edits} />;
}

function Properties({ edits, xml, problems, fields, types }: { edits: Edits } & Omit<Props, "drawing" | "element">) {
  const t = useTexts();
  const { part } = edits;
  const is = (...names: string[]) => names.some((name) => part.$instanceOf(`bpmn:${name}`));
  // A process that has a form of its own needs none on its elements.
  const takesForm = fields.length === 0 && is("StartEvent", "UserTask") && !stepKind(part);
  const shared = { edits, fields };
  return (
    <>
      <h2>{titleOf(part)}</h2>
      {is("FlowElement", "Participant", "Lane", "MessageFlow") && (
        <TextSetting label={t("name")} value={part.name} onChange={(name) => edits.setName(name)} />
      )}
      {is("UserTask") && <UserTask {...shared} />}
      {is("ServiceTask", "SendTask") && <Service {...shared} types={types} />}
      {is("CallActivity") && <Call edits={edits} />}
      {is("Event") && <EventSettings {...shared} />}
      {is("SequenceFlow") && <Flow {...shared} />}
      {is("ExclusiveGateway", "InclusiveGateway") && <Exits {...shared} xml={xml} />}
      {is("Activity") && !stepKind(part) && !part.get("triggeredByEvent") && <Repeat {...shared} />}
      {(takesForm || formPropertiesOf(part).length > 0) && <FormProperties edits={edits} />}
      {is("FlowNode", "SequenceFlow") && <Listeners edits={edits} />}
      <div className="drawing-problems stack snug">
        <Problems edits={edits} problems={problems} />
      </div>
      <More edits={edits} />
    </>
  );
}

/** They come below the settings, so that nothing moves under the pointer as they come and go. */
function Problems({ edits, problems }: { edits: Edits; problems: Problem[] }) {
  const t = useTexts();
  const own = problems.filter(({ element }) => element === nodeOf(edits.element));
  const names = new Map(elementsOf(edits.drawing).map((element) => [nodeOf(element), partOf(element).name]));
  return own.map((problem, i) => {
    const path = [...(problem.path ?? []), problem.element ?? ""].flatMap((id) => names.get(id) || []);
    return (
      <Alert
        key={i}
        showIcon
        type={problem.warning ? "warning" : "error"}
        title={
          <>
            {problemText(problem)}
            {path.length > 1 && <p className="small">{t("path", { path: path.join(" → ") })}</p>}
          </>
        }
      />
    );
  });
}

function More({ edits }: { edits: Edits }) {
  const t = useTexts();
  const { part } = edits;
  const others = new Set(
    part.extensionElements?.values
      ?.map(({ $type }) => $type)
      .filter((type) => !/:(settings|formProperty|(task|execution)Listener)$/.test(type)),
  );
  return (
    <details className="advanced">
      <summary>{t("more")}</summary>
      <div className="fields">
        <TextSetting
          label={t("description")}
          rows={3}
          value={part.documentation?.[0]?.text}
          onChange={(text) => edits.setDescription(text)}
        />
        {part.$type === "bpmn:StartEvent" && (
          <Attribute edits={edits} name="initiator" label={t("event.initiator")} help={t("event.initiatorHelp")} />
        )}
        {part.$instanceOf("bpmn:Activity") && (
          <Labelled label={t("source")}>
            {(control) => (
              <Input.TextArea
                {...control}
                className="expression"
                rows={5}
                spellCheck={false}
                value={settingsTextOf(part).replace(/^\n/, "")}
                onChange={({ target }) => edits.setSettingsText(`\n${target.value}`)}
              />
            )}
          </Labelled>
        )}
        <p className="small muted">{t("id", { id: nodeOf(edits.element) })}</p>
        {others.size > 0 && <p className="small muted">{t("kept", { names: [...others].join(", ") })}</p>}
      </div>
    </details>
  );
}
