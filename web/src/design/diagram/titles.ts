import { type Part, stepKind } from "./parts";
import { texts } from "./texts";

/** The first that fits an element, or its trigger, says what it is. */
const titles = {
  UserTask: "pieces.task",
  ServiceTask: "pieces.service",
  CallActivity: "pieces.call",
  SubProcess: "pieces.subProcess",
  Activity: "titles.task",
  ExclusiveGateway: "pieces.choose",
  ParallelGateway: "pieces.parallel",
  InclusiveGateway: "pieces.include",
  Gateway: "titles.gateway",
  StartEvent: "pieces.start",
  EndEvent: "pieces.end",
  TimerEventDefinition: "titles.timer",
  MessageEventDefinition: "titles.message",
  SignalEventDefinition: "titles.signal",
  Event: "titles.event",
  SequenceFlow: "titles.flow",
  Participant: "pieces.pool",
  Lane: "titles.lane",
} as const;

/** What kind of thing an element is, in the reader's language. */
export function titleOf(part: Part): string {
  const kind = stepKind(part);
  if (kind) return texts(`pieces.${kind}`);
  const is = (type: string) =>
    [part, ...(part.eventDefinitions ?? [])].some((each) => each.$instanceOf(`bpmn:${type}`));
  return texts(Object.entries(titles).find(([type]) => is(type))?.[1] ?? "titles.other");
}

export const nameOf = (part: Part) => part.name || titleOf(part);
