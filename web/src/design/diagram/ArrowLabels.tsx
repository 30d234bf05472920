import type { Element } from "bpmn-js/lib/model/Types";
import type { Point } from "diagram-js/lib/util/Types";
import { useEffect, useState } from "react";
import { createPortal } from "react-dom";
import type { Field } from "../design";
import { ConditionWords } from "../settings/ConditionWords";
import { type Drawing, elementsOf } from "./drawing";
import { type Part, partOf } from "./parts";
import { stretchesOf } from "./placing";
import { useTexts } from "./texts";

const isDefault = (flow: Element) => partOf(flow.source).get<Part>("default") === partOf(flow);

const conditionOf = (flow: Element) => partOf(flow).get<Part>("conditionExpression")?.body?.trim();

/** When a flow is taken. */
export function FlowWords({ flow, fields }: { flow: Element; fields: Field[] }) {
  const t = useTexts();
  if (isDefault(flow)) return t("flow.otherwise");
  const text = conditionOf(flow);
  return text ? <ConditionWords fields={fields} value={text.replace(/^[$#]\{(.*)\}$/s, "$1")} /> : t("flow.always");
}

/** Writes its condition beside each arrow that has no name. That is only shown, and is no part of the file. */
export function ArrowLabels({ drawing, fields }: { drawing: Drawing; fields: Field[] }) {
  return elementsOf(drawing)
    .filter((each) => each.type === "bpmn:SequenceFlow" && !partOf(each).name && (isDefault(each) || conditionOf(each)))
    .map((flow) => <ArrowLabel key={flow.id} {...{ drawing, flow, fields }} />);
}

function ArrowLabel({ drawing, flow, fields }: { drawing: Drawing; flow: Element; fields: Field[] }) {
  const [html] = useState(() => document.createElement("div"));
  const { left, top, side, room } = placeBeside(flow.waypoints);
  useEffect(() => {
    const overlays = drawing.get("overlays");
    const id = overlays.add(flow, "condition", { position: { left, top }, html });
    return () => overlays.remove(id);
  }, [drawing, flow, html, left, top]);
  return createPortal(
    <p className={`drawing-condition ${side}`} style={{ maxWidth: room }}>
      <FlowWords {...{ flow, fields }} />
    </p>,
    html,
  );
}

const [leastRoom, mostRoom] = [60, 160];

/** Above a flow's last level stretch, since the ways out of a branch share their first. One with none has it beside. */
function placeBeside(points: Point[]) {
  const stretches = stretchesOf(points);
  const level = stretches.findLast(({ from, to }) => Math.abs(to.x - from.x) > Math.abs(to.y - from.y));
  const { from, to } = level ?? stretches.at(-1) ?? { from: { x: 0, y: 0 }, to: { x: 0, y: 0 } };
  const middle = (axis: "x" | "y") => (from[axis] + to[axis]) / 2 - Math.min(...points.map((point) => point[axis]));
  const room = level ? Math.min(Math.max(Math.abs(to.x - from.x) - 8, leastRoom), mostRoom) : mostRoom;
  return { left: middle("x"), top: middle("y"), side: level ? "above" : "beside", room };
}
