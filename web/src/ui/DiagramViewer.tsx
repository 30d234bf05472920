import { ExpandOutlined, MinusOutlined, PlusOutlined } from "@ant-design/icons";
import { Alert, Button } from "antd";
import type { Element, Shape } from "bpmn-js/lib/model/Types";
import NavigatedViewer from "bpmn-js/lib/NavigatedViewer";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { DiagramProps } from "./Diagram";
import { showAll, showLegibly } from "./showAll";
import { usePhone } from "./usePhone";
import "bpmn-js/dist/assets/diagram-js.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "./diagram.css";

type Viewer = NavigatedViewer<{ canvas: Canvas; elementRegistry: ElementRegistry; overlays: Overlays }>;

/** Marks the elements, and returns what takes the marks off again. */
function decorate(viewer: Viewer, { marks = {}, fills = {}, badges = {} }: Omit<DiagramProps, "xml">) {
  const canvas = viewer.get("canvas");
  const registry = viewer.get("elementRegistry");
  const marked: [string, string][] = [];
  for (const element of registry.getAll() as Element[]) {
    const taken =
      element.waypoints &&
      marks[element.source?.id] === "done" &&
      marks[element.target?.id] &&
      isWayTaken(element, marks);
    const mark = taken ? "done" : marks[element.id];
    if (mark) marked.push([element.id, mark]);
    if (fills[element.id]) marked.push([element.id, "filled"]);
    registry.getGraphics(element.id).style.setProperty("--fill", fills[element.id] ?? null);
    const text = badges[element.id];
    if (text) {
      const html = Object.assign(document.createElement("span"), { className: "diagram-badge", textContent: text });
      viewer.get("overlays").add(element.id, "badge", { position: { top: -12, left: 6 }, html });
    }
  }
  for (const [id, mark] of marked) canvas.addMarker(id, mark);
  return () => {
    for (const [id, mark] of marked) canvas.removeMarker(id, mark);
    viewer.get("overlays").remove({ type: "badge" });
  };
}

/** History names nodes and not flows. A flow that skips from a choice to a join was not taken if another way into the join was. */
function isWayTaken(flow: Element, marks: Record<string, string>): boolean {
  const others = (flows: Element[], end: "source" | "target") =>
    flows.some((other) => other !== flow && marks[other[end].id]);
  return !(
    flow.source.type === "bpmn:ExclusiveGateway" &&
    others(flow.source.outgoing, "target") &&
    others(flow.target.incoming, "source")
  );
}

/** A node whose id XML does not allow has another in the diagram, and its own in assent:id. */
const nodeOf = (element: Element): string => element.businessObject.get("assent:id") ?? element.id;

/** Turns what is given by node into the same by element. */
function byElement(viewer: Viewer, byNode: Record<string, string> = {}): Record<string, string> {
  const given = new Map(Object.entries(byNode));
  const shapes = (viewer.get("elementRegistry").getAll() as Element[]).filter((element) => !element.labelTarget);
  return Object.fromEntries(shapes.map((element) => [element.id, given.get(nodeOf(element)) ?? ""]));
}

export default function DiagramViewer({ xml, marks, fills, badges, onSelect, height = 420 }: DiagramProps) {
  const { t } = useTranslation();
  const container = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer>();
  const [failed, setFailed] = useState(false);
  const select = useEffectEvent((element: Element) => onSelect?.(nodeOf(element)));
  const phone = usePhone();
  const showFirst = useEffectEvent((made: Viewer) => {
    showAll(made.get("canvas"));
    if (!phone) return;
    const [active] = Object.entries(byElement(made, marks)).find(([, mark]) => mark === "active") ?? [];
    showLegibly(made.get("canvas"), active ? (made.get("elementRegistry").get(active) as Shape) : undefined);
  });

  useEffect(() => {
    const made: Viewer = new NavigatedViewer({
      container: container.current as HTMLElement,
      bpmnRenderer: { defaultStrokeColor: "#8a919c", defaultLabelColor: "#1f2329" },
    });
    let current = true;
    made.on<{ element: Element }>("element.click", ({ element }) => select(element));
    made.importXML(xml).then(
      () => {
        if (!current) return;
        showFirst(made);
        setViewer(made);
      },
      () => current && setFailed(true),
    );
    return () => {
      current = false;
      setViewer(undefined);
      setFailed(false);
      made.detach();
    };
  }, [xml]);

  useEffect(
    () =>
      viewer &&
      decorate(viewer, {
        marks: byElement(viewer, marks),
        fills: byElement(viewer, fills),
        badges: byElement(viewer, badges),
      }),
    [viewer, marks, fills, badges],
  );

  const canvas = viewer?.get("canvas");
  const zoom = (factor: number) => canvas?.zoom(canvas.zoom() * factor);
  const finger = useRef({ x: 0, y: 0 });
  return (
    <figure className="diagram" aria-label={t("diagram.label")} style={{ height }}>
      {failed && <Alert type="error" title={t("diagram.failed")} />}
      <div
        ref={container}
        className="diagram-canvas"
        onPointerDown={({ clientX: x, clientY: y }) => {
          finger.current = { x, y };
        }}
        onPointerMove={({ pointerType, isPrimary, clientX: x, clientY: y }) => {
          // bpmn-js pans with a mouse only.
          if (pointerType !== "touch" || !isPrimary) return;
          canvas?.scroll({ dx: x - finger.current.x, dy: y - finger.current.y });
          finger.current = { x, y };
        }}
      />
      <div className="diagram-tools row no-print">
        <Button aria-label={t("diagram.zoomIn")} icon={<PlusOutlined aria-hidden />} onClick={() => zoom(1.4)} />
        <Button aria-label={t("diagram.zoomOut")} icon={<MinusOutlined aria-hidden />} onClick={() => zoom(1 / 1.4)} />
        <Button
          aria-label={t("diagram.fit")}
          icon={<ExpandOutlined aria-hidden />}
          onClick={() => canvas && showAll(canvas)}
        />
      </div>
    </figure>
  );
}
