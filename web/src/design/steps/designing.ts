import { createContext, use } from "react";
import type { Schemas } from "../../api/client";
import type { Arm, Field, Step } from "../design";
import type { NodeType } from "../types/useNodeTypes";

export type Problem = Schemas["Problem"];

/** The id of the implicit first step. */
export const applicantId = "applicant";

/** What every part of the step designer shares. */
export interface Designing {
  steps: Step[];
  fields: Field[];
  /** Undefined until the catalogue has been read. */
  types?: NodeType[];
  /** Those of an element, errors first. */
  problemsOf: (id: string | undefined) => Problem[];
  selected?: string;
  /** The way to the problem that is being looked at. */
  trail: { target?: Step | Arm; passed: Set<Step>; entered: Set<Step | Arm> };
  /** The step that is looking for a new place. */
  moving?: Step;
  change: (steps: Step[]) => void;
  select: (id?: string) => void;
  point: (id?: string) => void;
  move: (step?: Step) => void;
}

export const DesigningContext = createContext<Designing | undefined>(undefined);

export function useDesigning(): Designing {
  const designing = use(DesigningContext);
  if (!designing) throw new Error("it must be inside a StepDesigner");
  return designing;
}
