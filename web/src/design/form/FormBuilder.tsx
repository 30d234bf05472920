import { RightOutlined } from "@ant-design/icons";
import { Button, Segmented } from "antd";
import { type ReactNode, useMemo, useState } from "react";
import { labelOf } from "../../form/values";
import { Sheet } from "../../ui/Sheet";
import { Empty } from "../../ui/states";
import type { Field } from "../design";
import { freshKey, unusedName } from "../names";
import { useTexts } from "../texts";
import { Canvas, type Commands } from "./Canvas";
import { Dragging, Palette } from "./dragging";
import { formulaText, hasText } from "./expressions";
import { FieldPanel } from "./FieldPanel";
import {
  dependants,
  everyField,
  type FieldType,
  fieldAt,
  groupOf,
  moved,
  pathOf,
  regular,
  renamed,
  type Spot,
  spotOf,
  withField,
  withGroup,
} from "./fields";
import { newField } from "./kinds";
import { Preview } from "./Preview";
import "./builder.css";

export interface Renaming {
  from: string;
  to: string;
}

/** Something that needs a field, and the way there. */
export interface Use {
  name: string;
  show: () => void;
}

interface Props {
  fields: Field[];
  onChange: (fields: Field[], renaming?: Renaming) => void;
  /** What outside the form needs a field. It cannot be deleted while anything does. */
  usesOf?: (key: string) => Use[];
  /** Whether a condition outside the form has this text in it. */
  comparesWith?: (text: string) => boolean;
  /** What is wrong with a field or a column, by its path, as in `costs.amount`. */
  faults?: Map<string | undefined, string>;
  /** The path of the field to select at first. */
  shown?: string;
  /** A third view, beside the builder and its preview. */
  permissions?: ReactNode;
}

type View = "build" | "preview" | "permissions";

/** Builds a form by dragging or clicking: a palette, the fields, and the settings of the one that is selected. */
export function FormBuilder({ onChange, usesOf, comparesWith, faults, shown, permissions, ...props }: Props) {
  const t = useTexts();
  const fields = useMemo(() => regular(props.fields), [props.fields]);
  const [view, setView] = useState<View>("build");
  // A panel is made afresh for each selection, though not when the key of its field changes.
  const [selection, setSelection] = useState({ spot: shown ? spotOf(shown) : undefined, added: false, count: 0 });
  const [needed, setNeeded] = useState<{ name: string; uses: Use[] }>();
  const { spot } = selection;
  const selected = spot && fieldAt(fields, spot);

  const select = (spot: Spot, added = false) => setSelection({ spot, added, count: selection.count + 1 });
  const after = ({ table, key }: Spot) => groupOf(fields, table).findIndex(({ field }) => field === key) + 1;
  const usesAt = (spot: Spot): Use[] => [
    ...dependants(fields, spot).map((other) => ({ name: labelOf(other.field), show: () => select(other.spot) })),
    ...((!spot.table && usesOf?.(spot.key)) || []),
  ];
  const isNamed = (value: string) =>
    comparesWith?.(value) ||
    everyField(fields).some(({ field }) => hasText(`${field.shownWhen} ${field.computed}`, value));

  function insert(field: Field, table: string | undefined, gap: number) {
    onChange(withGroup(fields, table, (group) => group.toSpliced(gap, 0, field)));
    select({ table, key: field.field }, true);
  }
  const add = (type: FieldType, table?: string, gap = groupOf(fields, table).length) =>
    insert(newField(type, groupOf(fields, table), t), table, gap);

  const commands: Commands = {
    select,
    add,
    move: (spot, gap) => onChange(moved(fields, spot, gap)),
    copy(spot, field) {
      const taken = groupOf(fields, spot.table).map(({ label }) => label);
      insert(
        { ...field, field: freshKey(field.type), label: unusedName(labelOf(field), taken) },
        spot.table,
        after(spot),
      );
    },
    remove(spot, field) {
      const uses = usesAt(spot);
      if (uses.length > 0) return setNeeded({ name: labelOf(field), uses });
      onChange(withGroup(fields, spot.table, (group) => group.filter((other) => other !== field)));
    },
    total(table, column) {
      const computed = formulaText({ kind: "total", table, column: column.field });
      const total = newField(column.type, fields, t, t("form.total"));
      insert({ ...total, decimals: column.decimals, min: undefined, computed }, undefined, after({ key: table }));
    },
  };

  function rename(spot: Spot, to: string) {
    onChange(renamed(fields, spot, to), spot.table ? undefined : { from: spot.key, to });
    setSelection({ ...selection, spot: { ...spot, key: to } });
  }

  const views: View[] = permissions ? ["build", "preview", "permissions"] : ["build", "preview"];
  const building = view === "build";
  return (
    <Dragging onAdd={add} onMove={commands.move}>
      <div className={`builder builder-${view}`}>
        {building && (
          <Palette onAdd={(type) => add(type, undefined, selected && after({ key: spot.table ?? spot.key }))} />
        )}
        <div className="builder-stage">
          <Segmented
            aria-label={t("form.view")}
            options={views.map((value) => ({ value, label: t(`form.views.${value}`) }))}
            value={view}
            onChange={setView}
          />
          {building && <Canvas {...{ fields, faults, commands }} selected={spot && pathOf(spot)} />}
          {view === "preview" && <Preview fields={fields} />}
          {view === "permissions" && permissions}
        </div>
        {building && (
          <section className="builder-panel" aria-label={t("form.settings")}>
            {selected ? (
              <FieldPanel
                key={selection.count}
                {...{ fields, spot }}
                field={selected}
                added={selection.added}
                used={usesAt(spot).length > 0}
                fault={faults?.get(pathOf(spot))}
                isCompared={(value) => isNamed(value) && usesAt(spot).length > 0}
                onChange={(next) => onChange(withField(fields, spot, next))}
                onRename={(to) => rename(spot, to)}
              />
            ) : (
              <Empty text={t("form.selectOne")} />
            )}
          </section>
        )}
      </div>
      {needed && <NeededSheet {...needed} onClose={() => setNeeded(undefined)} />}
    </Dragging>
  );
}

function NeededSheet({ name, uses, onClose }: { name: string; uses: Use[]; onClose: () => void }) {
  const t = useTexts();
  return (
    <Sheet title={t("form.needed", { name })} onClose={onClose}>
      <div className="stack">
        <p>{t("form.neededNote")}</p>
        <div className="row wrap">
          {uses.map((use, i) => (
            <Button
              key={i}
              icon={<RightOutlined aria-hidden />}
              iconPlacement="end"
              onClick={() => {
                onClose();
                use.show();
              }}
            >
              {use.name}
            </Button>
          ))}
        </div>
      </div>
    </Sheet>
  );
}
