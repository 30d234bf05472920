import { type Part, prefixIn, scopeOf } from "./parts";
import { prefixFor, spaces } from "./xml";

/** What bpmn-js says of something that it passed over. */
export interface Warning {
  message: string;
  element?: Part;
  property?: string;
  value?: string;
}

/** Readies what bpmn-js has read for editing. None of this reaches the file unless an edit needs it. */
export function mend(definitions: Part, warnings: Warning[], create: (type: string, properties: object) => Part) {
  for (const [space, usual] of [
    ["assent", "assent"],
    ["engine", "flowable"],
  ] as const)
    if (!prefixIn(definitions, space))
      definitions.set(`xmlns:${prefixFor(scopeOf(definitions), usual)}`, spaces[usual]);

  // A reference to an error or escalation that is not declared is itself the code.
  for (const { element, property, value: id } of warnings) {
    if (property === "bpmn:errorRef") element?.set(property, create("bpmn:Error", { id, errorCode: id }));
    if (property === "bpmn:escalationRef")
      element?.set(property, create("bpmn:Escalation", { id, escalationCode: id }));
  }
}
