import {
  ColumnWidthOutlined,
  ExpandOutlined,
  GatewayOutlined,
  MinusOutlined,
  PlusOutlined,
  RedoOutlined,
  UndoOutlined,
} from "@ant-design/icons";
import { Alert, Button } from "antd";
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef } from "react";
import { ApiError } from "../../api/client";
import { ErrorAlert } from "../../ui/errors";
import { showAll } from "../../ui/showAll";
import { regular } from "../form/fields";
import { type NodeType, useNodeTypes } from "../types/useNodeTypes";
import { ArrowLabels } from "./ArrowLabels";
import { type Drawing, elementsOf, reveal } from "./drawing";
import { Palette } from "./Palette";
import { Panel } from "./panel/Panel";
import { nodeOf } from "./parts";
import { type Problem, pin } from "./pins";
import { readProcess } from "./process";
import { useTexts } from "./texts";
import { useDrawing } from "./useDrawing";
import "./drawing.css";

interface Props {
  xml: string;
  onChange: (xml: string) => void;
  problems: Problem[];
  /** The id by which the engine knows the selected element. */
  selected?: string;
  onSelect: (id?: string) => void;
}

/** Edits a BPMN file as a diagram. What an edit does not touch stays as it was written. */
export function DiagramDesigner({ xml, onChange, problems, selected, onSelect }: Props) {
  const t = useTexts();
  const container = useRef<HTMLDivElement>(null);
  const { drawing, unseen = [], error, edits, element } = useDrawing(container, xml, onChange);
  const process = useMemo(() => readProcess(xml), [xml]);
  const fields = regular(process.form ?? []);
  const declared = (process.nodeTypes ?? []) as NodeType[];
  const catalogue = useNodeTypes().data ?? [];
  const types = [...catalogue.filter(({ key }) => !declared.some((type) => type.key === key)), ...declared];

  useEffect(() => drawing && pin(drawing, problems, element), [drawing, problems, element, edits]);

  const report = useEffectEvent(() => drawing && onSelect(element && nodeOf(element)));
  useEffect(() => void report(), [element]);
  useEffect(() => {
    const wanted = drawing && elementsOf(drawing).find((each) => nodeOf(each) === selected);
    if (!wanted || drawing.get("selection").isSelected(wanted)) return;
    reveal(drawing, wanted);
    drawing.get("selection").select(wanted);
  }, [drawing, selected]);

  return (
    <div className="drawing">
      <Palette drawing={drawing} types={types} selected={element} />
      <div className="drawing-middle">
        {error instanceof ApiError && <ErrorAlert error={error} />}
        {error !== undefined && <Alert banner type="error" title={t("common:diagram.failed")} />}
        {unseen.length > 0 && (
          <Alert
            banner
            closable
            title={t("unseen", { count: unseen.length, names: unseen.slice(0, 5).join(t("common:separator")) })}
          />
        )}
        <figure ref={container} className="drawing-canvas" aria-label={t("common:diagram.label")} />
        {drawing && <ArrowLabels {...{ drawing, fields }} />}
        {drawing && <Tools drawing={drawing} />}
      </div>
      <Panel {...{ xml, drawing, element, problems, types, fields }} />
    </div>
  );
}

function Tools({ drawing }: { drawing: Drawing }) {
  const t = useTexts();
  const canvas = drawing.get("canvas");
  const history = drawing.get("commandStack");
  const trigger = (action: string) => () => drawing.get("editorActions").trigger(action, {});
  const tool = (label: string, icon: ReactNode, onClick: () => void, disabled = false) => (
    <Button type="text" title={label} aria-label={label} {...{ icon, onClick, disabled }} />
  );
  return (
    <div className="drawing-tools">
      {tool(t("undo"), <UndoOutlined aria-hidden />, trigger("undo"), !history.canUndo())}
      {tool(t("redo"), <RedoOutlined aria-hidden />, trigger("redo"), !history.canRedo())}
      {tool(t("lasso"), <GatewayOutlined aria-hidden />, trigger("lassoTool"))}
      {tool(t("space"), <ColumnWidthOutlined aria-hidden />, trigger("spaceTool"))}
      {tool(t("common:diagram.zoomOut"), <MinusOutlined aria-hidden />, () => canvas.zoom(canvas.zoom() / 1.25))}
      {tool(t("common:diagram.zoomIn"), <PlusOutlined aria-hidden />, () => canvas.zoom(canvas.zoom() * 1.25))}
      {tool(t("common:diagram.fit"), <ExpandOutlined aria-hidden />, () => showAll(canvas))}
    </div>
  );
}
