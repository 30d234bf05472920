import { AuditOutlined, FormOutlined, SendOutlined } from "@ant-design/icons";
import type { Element } from "bpmn-js/lib/model/Types";
import type { MouseEvent, ReactNode } from "react";
import { NodeIcon } from "../types/NodeIcon";
import { defaultSettings, type NodeType, typeName } from "../types/useNodeTypes";
import type { Drawing } from "./drawing";
import { type Piece, pieces, shapeOf } from "./pieces";
import { placeAfter } from "./placing";
import { useTexts } from "./texts";

type Name = keyof typeof pieces;

const glyph = (name: string) => <span aria-hidden className={`bpmn-icon-${name}`} />;

const groups = {
  people: {
    approve: <AuditOutlined aria-hidden />,
    handle: <FormOutlined aria-hidden />,
    copy: <SendOutlined aria-hidden />,
  },
  routing: {
    choose: glyph("gateway-xor"),
    parallel: glyph("gateway-parallel"),
    include: glyph("gateway-or"),
    start: glyph("start-event-none"),
    end: glyph("end-event-none"),
  },
  automatic: { service: glyph("service") },
  waiting: {
    timer: glyph("intermediate-event-catch-timer"),
    message: glyph("intermediate-event-catch-message"),
    signal: glyph("intermediate-event-catch-signal"),
  },
  more: {
    task: glyph("user"),
    call: glyph("call-activity"),
    subProcess: glyph("subprocess-expanded"),
    pool: glyph("participant"),
  },
} satisfies Record<string, Partial<Record<Name, ReactNode>>>;

/** A click adds a piece after what is selected. With nothing selected, or by dragging, it goes where it is dropped. */
export function Palette({ drawing, types, selected }: { drawing?: Drawing; types: NodeType[]; selected?: Element }) {
  const t = useTexts();
  const button = (key: string, icon: ReactNode, piece: Piece) => {
    const add = (event: MouseEvent, after?: Element) => {
      event.preventDefault();
      if (!drawing) return;
      const shape = shapeOf(drawing, piece);
      if (!after || !placeAfter(drawing, after, shape)) drawing.get("create").start(event.nativeEvent, shape);
    };
    return (
      <button
        key={key}
        type="button"
        className={`plain piece-${key}`}
        draggable
        disabled={!drawing}
        onClick={(event) => add(event, selected)}
        onDragStart={add}
      >
        <span className="drawing-piece">{icon}</span>
        {piece.name}
      </button>
    );
  };
  return (
    <section className="drawing-palette" aria-label={t("palette")}>
      {Object.entries(groups).map(([group, icons]) => (
        <div key={group}>
          <h2 className="muted">{t(`groups.${group as keyof typeof groups}`)}</h2>
          {group === "automatic" &&
            types.map((type) =>
              button(`service type-${type.key}`, <NodeIcon name={type.icon} />, {
                ...pieces.service,
                name: typeName(type),
                settings: { type: type.key, settings: defaultSettings(type) },
              }),
            )}
          {Object.entries(icons).map(([name, icon]) =>
            button(name, icon, { ...pieces[name as Name], name: t(`pieces.${name as Name}`) }),
          )}
        </div>
      ))}
    </section>
  );
}
