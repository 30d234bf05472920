import {
  ArrowDownOutlined,
  ArrowUpOutlined,
  CalculatorOutlined,
  CopyOutlined,
  DeleteOutlined,
  PlusOutlined,
} from "@ant-design/icons";
import { useDraggable } from "@dnd-kit/core";
import { Button, Dropdown } from "antd";
import { Fragment, type ReactNode, useEffect, useId, useRef } from "react";
import { labelOf } from "../../form/values";
import { Tag } from "../../ui/Tag";
import type { Field } from "../design";
import { type Texts, useTexts } from "../texts";
import { type Cargo, DropGap } from "./dragging";
import { formulaText } from "./expressions";
import { type FieldType, isNumeric, pathOf, type Spot } from "./fields";
import { fieldTypes, TypeIcon } from "./kinds";

export interface Commands {
  select: (spot: Spot) => void;
  add: (type: FieldType, table: string) => void;
  move: (spot: Spot, gap: number) => void;
  copy: (spot: Spot, field: Field) => void;
  remove: (spot: Spot, field: Field) => void;
  /** Adds a field that totals a column. */
  total: (table: string, column: Field) => void;
}

interface Props {
  fields: Field[];
  selected?: string;
  faults?: Map<string | undefined, string>;
  commands: Commands;
}

/** The fields of a form, as cards that can be selected and moved. */
export function Canvas(props: Props) {
  const t = useTexts();
  return (
    <section className="builder-canvas" aria-label={t("form.canvas")}>
      <Group {...props} group={props.fields} />
    </section>
  );
}

function Group({ group, table, ...props }: Props & { group: Field[]; table?: string }) {
  const t = useTexts();
  if (group.length === 0) {
    return (
      <DropGap table={table} at={0}>
        {t(table ? "form.noColumns" : "form.noFields")}
      </DropGap>
    );
  }
  return (
    <>
      <DropGap table={table} at={0} />
      {group.map((field, at) => (
        <Fragment key={field.field}>
          <Card {...props} {...{ field, at }} spot={{ table, key: field.field }} last={at === group.length - 1} />
          <DropGap table={table} at={at + 1} />
        </Fragment>
      ))}
    </>
  );
}

function hintOf(field: Field, t: Texts): string {
  if (field.computed) return t("form.calculated");
  if (field.options) return field.options.map(({ label, value }) => label || value).join(" / ");
  return field.placeholder || t(`form.types.${field.type}`);
}

function Card({ field, spot, at, last, ...props }: Props & { field: Field; spot: Spot; at: number; last: boolean }) {
  const t = useTexts();
  const { commands } = props;
  const path = pathOf(spot);
  const name = labelOf(field);
  const selected = props.selected === path;
  const fault = props.faults?.get(path);
  const cargo: Cargo = { type: field.type, label: name, spot };
  const { setNodeRef, listeners, isDragging } = useDraggable({ id: path, data: cargo });
  const details = useId();
  const card = useRef<HTMLFieldSetElement>(null);
  useEffect(() => {
    if (selected) card.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  // A button that is disabled would drop the focus of someone who moves a field by keyboard.
  const tool = (verb: "up" | "down" | "copy" | "remove", icon: ReactNode, run: () => void, idle = false) => (
    <Button
      type="text"
      size="small"
      icon={icon}
      title={t(`form.tools.${verb}`, { name })}
      aria-label={t(`form.tools.${verb}`, { name })}
      aria-disabled={idle}
      onClick={idle ? undefined : run}
    />
  );
  return (
    <fieldset
      ref={card}
      className="builder-card"
      aria-label={name}
      data-selected={selected}
      data-faulty={Boolean(fault)}
      data-dragged={isDragging}
    >
      <button
        ref={setNodeRef}
        type="button"
        className="plain builder-face"
        aria-label={name}
        aria-describedby={details}
        aria-pressed={selected}
        {...listeners}
        onClick={() => commands.select(spot)}
      >
        <span className="row">
          <span className={field.required && !field.computed ? "field-label required" : "field-label"}>{name}</span>
          {field.shownWhen && <Tag tone="blue">{t("form.conditional")}</Tag>}
        </span>
        <span id={details} className="builder-details">
          {field.type !== "table" && (
            <span className="row builder-hint">
              {field.computed ? <CalculatorOutlined aria-hidden /> : <TypeIcon type={field.type} />}
              <span className="clip">{hintOf(field, t)}</span>
            </span>
          )}
          {field.help && <span className="small muted">{field.help}</span>}
          {fault && <span className="small builder-fault">{fault}</span>}
        </span>
      </button>
      <div className="builder-tools">
        {tool("up", <ArrowUpOutlined aria-hidden />, () => commands.move(spot, at - 1), at === 0)}
        {tool("down", <ArrowDownOutlined aria-hidden />, () => commands.move(spot, at + 2), last)}
        {tool("copy", <CopyOutlined aria-hidden />, () => commands.copy(spot, field))}
        {tool("remove", <DeleteOutlined aria-hidden />, () => commands.remove(spot, field))}
      </div>
      {field.type === "table" && <Columns {...props} table={field} />}
    </fieldset>
  );
}

function Columns({ table, ...props }: Props & { table: Field }) {
  const t = useTexts();
  const { commands, fields } = props;
  const columns = table.columns ?? [];
  const hasTotal = ({ field: column }: Field) =>
    fields.some(({ computed }) => computed === formulaText({ kind: "total", table: table.field, column }));
  const items = fieldTypes
    .filter((type) => type !== "table")
    .map((type) => ({ key: type, icon: <TypeIcon type={type} />, label: t(`form.types.${type}`) }));
  return (
    <div className="builder-columns">
      <Group {...props} group={columns} table={table.field} />
      <div className="row wrap">
        <Dropdown
          trigger={["click"]}
          autoFocus
          destroyOnHidden
          menu={{ items, onClick: ({ key }) => commands.add(key as FieldType, table.field) }}
        >
          <Button size="small" type="link" aria-haspopup="menu" icon={<PlusOutlined aria-hidden />}>
            {t("form.addColumn")}
          </Button>
        </Dropdown>
        {columns
          .filter((column) => isNumeric(column) && !hasTotal(column))
          .map((column) => (
            <Button
              key={column.field}
              size="small"
              type="link"
              icon={<CalculatorOutlined aria-hidden />}
              onClick={() => commands.total(table.field, column)}
            >
              {t("form.addTotal", { name: labelOf(column) })}
            </Button>
          ))}
      </div>
    </div>
  );
}
