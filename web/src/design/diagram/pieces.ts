import type { Shape } from "bpmn-js/lib/model/Types";
import type { Drawing } from "./drawing";
import { type Part, partOf, prefixIn } from "./parts";
import { type Settings, writeSettings } from "./settingsText";

/** Something that the palette can add. */
export interface Piece {
  /** What bpmn-js makes the shape from. */
  shape: { type: string; eventDefinitionType?: string; isExpanded?: boolean };
  name?: string;
  settings?: Settings;
}

const of = (type: string, trigger?: string) => ({
  shape: { type: `bpmn:${type}`, ...(trigger && { eventDefinitionType: `bpmn:${trigger}EventDefinition` }) },
});

export const pieces = {
  approve: { ...of("UserTask"), settings: { kind: "approve", by: { leader: 1 } } },
  handle: { ...of("UserTask"), settings: { kind: "handle" } },
  copy: { ...of("UserTask"), settings: { kind: "copy" } },
  task: of("UserTask"),
  choose: of("ExclusiveGateway"),
  parallel: of("ParallelGateway"),
  include: of("InclusiveGateway"),
  start: of("StartEvent"),
  end: of("EndEvent"),
  timer: of("IntermediateCatchEvent", "Timer"),
  message: of("IntermediateCatchEvent", "Message"),
  signal: of("IntermediateCatchEvent", "Signal"),
  service: of("ServiceTask"),
  call: of("CallActivity"),
  subProcess: { shape: { type: "bpmn:SubProcess", isExpanded: true } },
  pool: { shape: { type: "bpmn:Participant", isExpanded: true } },
} satisfies Record<string, Piece>;

/** A shape that is not yet in the diagram. */
export function shapeOf(drawing: Drawing, { shape: attributes, name, settings }: Piece): Shape {
  const factory = drawing.get("elementFactory");
  if (attributes.type === "bpmn:Participant") return factory.createParticipantShape();
  const shape = factory.createShape(attributes);
  const part = partOf(shape);
  if (part.$instanceOf("bpmn:Activity")) part.name = name;
  const own = prefixIn(drawing.getDefinitions(), "assent");
  if (settings && own) {
    const moddle = drawing.get("moddle");
    const held: Part = moddle.createAny(`${own.prefix}:settings`, own.uri, { $body: writeSettings("", settings) });
    part.extensionElements = moddle.create("bpmn:ExtensionElements", { values: [held] });
  }
  return shape;
}
