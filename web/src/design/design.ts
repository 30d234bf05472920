import type { Schemas } from "../api/client";

/** A steps design, as docs/steps.md describes it. A draft may lack what a published one must have. */
export interface StepsDesign extends NamedProcess {
  process: string;
  steps: Step[];
}

/** The settings of a process with the words that present it. */
export interface NamedProcess extends ProcessSettings {
  name?: string;
  category?: string;
  description?: string;
}

/** The keys from `title` on, which a BPMN process has too. */
export interface ProcessSettings {
  title?: string;
  number?: string;
  managers?: People;
  starters?: People;
  repeatApprover?: "ask" | "skip" | "skipConsecutive";
  withdraw?: "always" | "beforeFirstDecision" | "never";
  programOnly?: boolean;
  reopen?: boolean;
  form?: Field[];
  formKey?: string;
  summary?: OneOrMany<string>;
  webhook?: string;

  nodeTypes?: Schemas["NodeType"][];
}

export type Field = Schemas["Field"];

/** A file may write a list of one without its brackets. `listOf` reads either. */
export type OneOrMany<T> = T | T[];

/** It has one key, and perhaps `within` or `levels` beside it. */
export interface Selector {
  user?: string;
  role?: string;
  group?: string;
  post?: string;
  department?: string;
  leaderOf?: string;
  leader?: number;
  leaders?: number;
  reportsTo?: number;
  field?: string;
  leaderOfField?: string;
  expression?: string;
  applicant?: true;
  chosenBy?: "applicant" | "previous";
  required?: boolean;
  nobody?: true;
  within?: "applicantDepartment";
  levels?: number;
}

/** A bare text is a user. */
export type People = OneOrMany<Selector | string>;

export type ApprovalKind = "approve" | "handle" | "copy";

export interface VoteRule {
  /** A weight, or a share such as "60%". */
  need: number | string;
  weights?: Record<string, number>;
  veto?: boolean;
}

export type Vote = "any" | "all" | "inOrder" | "random" | VoteRule;

export interface Timeout {
  after: string;
  do: "remind" | "escalate" | "approve" | "approveTurn" | "reject";
  times?: number;
  calendar?: string;
}

export type Access = "read" | "edit" | "hidden";

export const actions = [
  "approve",
  "reject",
  "return",
  "transfer",
  "delegate",
  "addSigner",
  "removeSigner",
  "takeBack",
] as const;

export type Action = (typeof actions)[number];

/** The keys from `by` to `due`. */
export interface ApprovalSettings {
  by?: People;
  vote?: Vote;
  ifApplicant?: "drop" | "leader" | "ask" | "pass" | "skip";
  ifNobody?: "managers" | "pass" | "reject" | Selector | (Selector | string)[];
  ifRejected?: "end" | { returnTo: string };
  timeout?: OneOrMany<Timeout>;
  fields?: Record<string, Access>;
  actions?: OneOrMany<Action>;
  require?: OneOrMany<"comment" | "signature">;
  formKey?: string;
  final?: boolean;
  priority?: number | string;
  due?: string;
}

/** A step that a rejection can return to. */
export interface EarlierStep {
  id: string;
  name?: string;
}

interface Described {
  name?: string;
  description?: string;
}

export type ApproveStep = { approve: string } & Described & ApprovalSettings;
export type HandleStep = { handle: string } & Described & ApprovalSettings;
export type CopyStep = { copy: string } & Described & ApprovalSettings;
export type ApprovalStep = ApproveStep | HandleStep | CopyStep;

export interface WaitStep extends Described {
  wait: string;
  for?: string;
  until?: string;
  calendar?: string;
  zone?: string;
}

export interface CallStep extends Described {
  call: string;
  process?: string;
  each?: string;
  as?: string;
  final?: boolean;
}

export interface HttpRequest {
  url?: string;
  method?: string;
  headers?: Record<string, unknown>;
  body?: string;
  timeout?: string;
  result?: string;
}

/** It has a `type` of the catalogue, a `topic`, or `http`. */
export interface RunStep extends Described {
  run: string;
  type?: string;
  topic?: string;
  settings?: Record<string, unknown>;
  /** A bare text is the address. */
  http?: HttpRequest | string;
  final?: boolean;
}

export interface SetStep extends Described {
  set: string;
  variables?: Record<string, unknown>;
}

export interface Arm {
  id?: string;
  name?: string;
  /** Without it, the arm of a `choose` or `include` is the default. */
  when?: string;
  steps: Step[];
}

export type BranchKind = "choose" | "include" | "parallel";

export type BranchStep = { id?: string; name?: string } & (
  | { choose: Arm[] }
  | { include: Arm[] }
  | { parallel: Arm[] }
);

export type Activity = ApprovalStep | WaitStep | CallStep | RunStep | SetStep;

export type Step = Activity | BranchStep;

const stepKinds = ["approve", "handle", "copy", "choose", "include", "parallel", "wait", "call", "run", "set"] as const;

export type StepKind = (typeof stepKinds)[number];

/** The kind of a step. One that was written by hand may have none. */
export const kindOf = (step: Step): StepKind | undefined => stepKinds.find((kind) => kind in step);

export const isBranch = (step: Step): step is BranchStep => "choose" in step || "include" in step || "parallel" in step;

const ownValue = (step: Step): unknown => step[kindOf(step) as keyof Step];

/** The id by which problems, routes and returns name a step. */
export const idOf = (step: Step): string => String((isBranch(step) ? step.id : ownValue(step)) ?? "");

/** The arms of a branch, and none for any other step. */
export function armsOf(step: Step): Arm[] {
  const arms = ownValue(step);
  return isBranch(step) && Array.isArray(arms) ? arms : [];
}

/** Every step at any depth, in the order of the file. */
export const allSteps = (steps: Step[] | undefined): Step[] =>
  (steps ?? []).flatMap((step) => [step, ...armsOf(step).flatMap((arm) => allSteps(arm.steps))]);
