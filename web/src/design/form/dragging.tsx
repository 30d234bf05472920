import {
  type CollisionDetection,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  PointerSensor,
  useDraggable,
  useDroppable,
  useSensor,
  useSensors,
} from "@dnd-kit/core";
import { type ReactNode, useState } from "react";
import { useTexts } from "../texts";
import type { FieldType, Spot } from "./fields";
import { fieldTypes, TypeIcon } from "./kinds";

/** What is being dragged: a type from the palette, or with a spot a field of the form. */
export interface Cargo {
  type: FieldType;
  label: string;
  spot?: Spot;
}

interface Gap {
  table?: string;
  at: number;
}

/** A field stays in its table or out of any, since the rules that read it depend on that. */
const fits = ({ type, spot }: Cargo, { table }: Gap) => (spot ? spot.table === table : !(table && type === "table"));

const reach = 40;

/** The nearest gap that fits, while the pointer is over the form or close to it. */
const nearestGap: CollisionDetection = ({ active, droppableContainers, droppableRects, pointerCoordinates: pointer }) =>
  droppableContainers
    .flatMap(({ id, data }) => {
      const rect = droppableRects.get(id);
      if (!rect || !pointer || !fits(active.data.current as Cargo, data.current as Gap)) return [];
      if (pointer.x < rect.left - reach || pointer.x > rect.right + reach) return [];
      return { id, data: { value: Math.max(rect.top - pointer.y, pointer.y - rect.bottom, 0) } };
    })
    .sort((one, other) => one.data.value - other.data.value);

// A keyboard adds and moves fields with buttons, so dragging has nothing to say to a screen reader.
const quiet = () => undefined;
const accessibility = {
  announcements: { onDragStart: quiet, onDragOver: quiet, onDragEnd: quiet, onDragCancel: quiet },
  screenReaderInstructions: { draggable: "" },
};

interface Props {
  onAdd: (type: FieldType, table: string | undefined, gap: number) => void;
  onMove: (spot: Spot, gap: number) => void;
  children: ReactNode;
}

export function Dragging({ onAdd, onMove, children }: Props) {
  const [cargo, setCargo] = useState<Cargo>();
  const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 6 } }));
  function drop({ over }: DragEndEvent) {
    setCargo(undefined);
    if (!over || !cargo) return;
    const { table, at } = over.data.current as Gap;
    if (cargo.spot) onMove(cargo.spot, at);
    else onAdd(cargo.type, table, at);
  }
  return (
    <DndContext
      {...{ sensors, accessibility }}
      collisionDetection={nearestGap}
      onDragStart={({ active }) => setCargo(active.data.current as Cargo)}
      onDragCancel={() => setCargo(undefined)}
      onDragEnd={drop}
    >
      {children}
      <DragOverlay dropAnimation={null}>
        {cargo && (
          <div className="builder-type builder-cargo">
            <TypeIcon type={cargo.type} />
            <span className="clip">{cargo.label}</span>
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}

/** A place between two fields. With children, it is the whole of an empty form or table. */
export function DropGap({ table, at, children }: Gap & { children?: ReactNode }) {
  const { setNodeRef, isOver } = useDroppable({ id: `${table ?? ""}.${at}`, data: { table, at } satisfies Gap });
  return (
    <div ref={setNodeRef} className={children ? "builder-void" : "builder-gap"} data-over={isOver}>
      {children}
    </div>
  );
}

export function Palette({ onAdd }: { onAdd: (type: FieldType) => void }) {
  const t = useTexts();
  return (
    <section className="builder-palette" aria-label={t("form.palette")}>
      <h2>{t("form.palette")}</h2>
      <p className="small muted">{t("form.paletteNote")}</p>
      <div className="builder-types">
        {fieldTypes.map((type) => (
          <PaletteItem key={type} type={type} label={t(`form.types.${type}`)} onClick={() => onAdd(type)} />
        ))}
      </div>
    </section>
  );
}

function PaletteItem({ type, label, onClick }: Cargo & { onClick: () => void }) {
  const { setNodeRef, listeners } = useDraggable({ id: `[${type}]`, data: { type, label } satisfies Cargo });
  return (
    <button ref={setNodeRef} type="button" className="plain builder-type" {...listeners} onClick={onClick}>
      <TypeIcon type={type} />
      {label}
    </button>
  );
}
