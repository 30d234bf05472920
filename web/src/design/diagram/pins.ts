import type { Element } from "bpmn-js/lib/model/Types";
import type { Schemas } from "../../api/client";
import { problemText } from "../../ui/problems";
import { type Drawing, elementsOf } from "./drawing";
import { nodeOf, partOf, stepKind } from "./parts";
import { texts } from "./texts";
import { nameOf } from "./titles";

export type Problem = Schemas["Problem"];

/**
 * Colours steps by their kind, pins problems on their shapes, and lights the paths to those of the selected one.
 * It returns what takes all that off again.
 */
export function pin(drawing: Drawing, problems: Problem[], selected?: Element) {
  const canvas = drawing.get("canvas");
  const ofSelected = problems.filter(({ element }) => selected && element === nodeOf(selected));
  const paths = ofSelected.map(({ path = [], element }) => [...path, element]);
  const isOnPath = (element: Element) =>
    paths.some((path) => {
      if (!element.waypoints) return element !== selected && path.includes(nodeOf(element));
      const from = path.indexOf(nodeOf(element.source));
      return from >= 0 && path[from + 1] === nodeOf(element.target);
    });

  const marked: [Element, string][] = [];
  for (const element of elementsOf(drawing)) {
    const kind = stepKind(partOf(element)) ?? (element.type === "bpmn:ServiceTask" && "service");
    if (kind) marked.push([element, `piece-${kind}`]);
    if (isOnPath(element)) marked.push([element, "on-path"]);
    const own = problems.filter((problem) => problem.element === nodeOf(element));
    if (own.length === 0) continue;
    const tone = own.every(({ warning }) => warning) ? "tone-orange" : "tone-red";
    marked.push([element, "at-fault"], [element, tone]);
    const html = Object.assign(document.createElement("button"), {
      type: "button",
      className: `drawing-pin ${tone}`,
      textContent: own.length > 1 ? String(own.length) : "!",
      title: own.map(problemText).join("\n"),
      ariaLabel: texts("problemsOf", { count: own.length, name: nameOf(partOf(element)) }),
      onclick: () => drawing.get("selection").select(element),
    });
    drawing.get("overlays").add(element, "problem", { position: placeOn(element), html });
  }
  for (const [element, mark] of marked) canvas.addMarker(element.id, mark);
  return () => {
    for (const [element, mark] of marked)
      if (drawing.get("elementRegistry").get(element.id)) canvas.removeMarker(element.id, mark);
    drawing.get("overlays").remove({ type: "problem" });
  };
}

/** On the corner of a shape, or on the last stretch of a flow. An overlay is placed from the corner of the bounds. */
function placeOn(element: Element) {
  const points: { x: number; y: number }[] = element.waypoints ?? [];
  const [from, to] = points.slice(-2);
  if (!from || !to) return { top: -12, left: element.width - 14 };
  const along = (axis: "x" | "y") => (from[axis] + to[axis]) / 2 - Math.min(...points.map((point) => point[axis])) - 12;
  return { left: along("x"), top: along("y") };
}
