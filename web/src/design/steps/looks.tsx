import {
  ApartmentOutlined,
  ApiOutlined,
  AuditOutlined,
  BranchesOutlined,
  ClockCircleOutlined,
  EditOutlined,
  ForkOutlined,
  FormOutlined,
  PartitionOutlined,
  QuestionOutlined,
  SendOutlined,
} from "@ant-design/icons";
import type { ReactNode } from "react";
import {
  type Arm,
  armsOf,
  type BranchKind,
  type BranchStep,
  idOf,
  isBranch,
  kindOf,
  type Step,
  type StepKind,
} from "../design";
import type { Texts } from "../settings/texts";
import { NodeIcon } from "../types/NodeIcon";
import type { NodeType } from "../types/useNodeTypes";
import { isDefault } from "./tree";

const icons = {
  approve: AuditOutlined,
  handle: FormOutlined,
  copy: SendOutlined,
  choose: BranchesOutlined,
  include: ForkOutlined,
  parallel: ApartmentOutlined,
  wait: ClockCircleOutlined,
  call: PartitionOutlined,
  run: ApiOutlined,
  set: EditOutlined,
};

/** How a card, a button of the palette and the drawer present a step. */
export interface Look {
  /** The class that gives it its colour. */
  hue: string;
  icon: ReactNode;
}

export function lookOf(kind: StepKind | undefined, type?: NodeType): Look {
  const Icon = kind ? icons[kind] : QuestionOutlined;
  return { hue: `hue-${kind ?? "applicant"}`, icon: type ? <NodeIcon name={type.icon} /> : <Icon aria-hidden /> };
}

export const typeOf = (step: Step, types: NodeType[] = []) =>
  types.find((type) => "run" in step && type.key === step.type);

export function stepName(t: Texts, step: Step): string {
  const kind = kindOf(step);
  if (!kind) return t("card.unknown");
  return String(step.name || (isBranch(step) ? t(`kind.${kind as BranchKind}`) : idOf(step)));
}

export function armName(t: Texts, branch: BranchStep, arm: Arm): string {
  if (arm.name) return String(arm.name);
  if (isDefault(branch, arm)) return t("branch.otherwise");
  return t("parallel" in branch ? "branch.arm" : "branch.condition", { number: armsOf(branch).indexOf(arm) + 1 });
}
