import type { Connection, Element, Parent, Shape } from "bpmn-js/lib/model/Types";
import { is } from "bpmn-js/lib/util/ModelUtil";
import { selfAndAllChildren } from "diagram-js/lib/util/Elements";
import type { Point } from "diagram-js/lib/util/Types";
import { type Drawing, reveal } from "./drawing";
import { flowsFrom } from "./parts";

/** The length of flow on each side of a shape that is put into one. */
const gap = 50;

/** A way out of a branch is longer, to have room for its condition. */
const branchGap = 110;

/** The straight pieces of a flow. */
export const stretchesOf = (points: Point[]) => points.slice(1).map((to, i) => ({ from: points[i] ?? to, to }));

/**
 * Puts a shape after what is selected: into its flow if it has just one, or else on a new flow from it.
 * It says whether it could.
 */
export function placeAfter(drawing: Drawing, selected: Element, shape: Shape): boolean {
  const rules = drawing.get("bpmnRules");
  const onward = flowsFrom(selected);
  const only = onward.length === 1 && !is(selected, "bpmn:Gateway") ? onward[0] : undefined;
  const flow = (is(selected, "bpmn:SequenceFlow") ? selected : only) as Connection | undefined;
  const passesOn = !is(shape, "bpmn:StartEvent") && !is(shape, "bpmn:EndEvent");
  if (flow && passesOn && rules.canInsert(shape, flow, flow.waypoints[0] as never))
    return insertInto(drawing, flow, shape);
  const beside = { businessObject: shape.businessObject, parent: selected.parent } as Shape;
  if (!rules.canConnectSequenceFlow(selected, beside)) return false;
  drawing.get("autoPlace").append(selected as Shape, shape);
  return true;
}

/** Uses the last stretch of a flow that runs to the right, and moves all that lies beyond to make room. */
function insertInto(drawing: Drawing, flow: Connection, shape: Shape): boolean {
  const stretch = stretchesOf(flow.waypoints).findLast(({ from, to }) => to.x > from.x && Math.abs(to.y - from.y) < 3);
  if (!stretch) return false;
  const { from, to } = stretch;
  const lead = is(flow.source as Element, "bpmn:Gateway") ? branchGap : gap;
  const lacking = lead + shape.width + gap - (to.x - from.x);
  const modeling = drawing.get("modeling");
  const changes = () => {
    if (lacking > 0) {
      const all = selfAndAllChildren([drawing.get("canvas").getRootElement() as Parent], false);
      const start = from.x + 1;
      const { movingShapes, resizingShapes } = drawing
        .get("spaceTool")
        .calculateAdjustments(all as Shape[], "x", lacking as never, start) as Record<string, Shape[]>;
      modeling.createSpace(movingShapes ?? [], resizingShapes ?? [], { x: lacking, y: 0 }, "e", start);
    }
    modeling.createShape(shape, { x: Math.round(from.x + lead + shape.width / 2), y: from.y }, flow as never);
  };
  drawing.get("commandStack").execute("together", { changes });
  reveal(drawing, shape);
  drawing.get("selection").select(shape);
  return true;
}
