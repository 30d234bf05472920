import {
  AlignLeftOutlined,
  ApartmentOutlined,
  CalendarOutlined,
  CheckCircleOutlined,
  CheckSquareOutlined,
  FontSizeOutlined,
  NumberOutlined,
  PaperClipOutlined,
  PayCircleOutlined,
  ScheduleOutlined,
  SwapOutlined,
  TableOutlined,
  UserOutlined,
} from "@ant-design/icons";
import type { Field } from "../design";
import { freshKey, unusedName } from "../names";
import type { Texts } from "../texts";
import type { FieldType } from "./fields";

const icons = {
  text: FontSizeOutlined,
  longText: AlignLeftOutlined,
  number: NumberOutlined,
  money: PayCircleOutlined,
  date: CalendarOutlined,
  dateRange: ScheduleOutlined,
  choice: CheckCircleOutlined,
  multiChoice: CheckSquareOutlined,
  switch: SwapOutlined,
  user: UserOutlined,
  department: ApartmentOutlined,
  attachment: PaperClipOutlined,
  table: TableOutlined,
} satisfies Record<FieldType, unknown>;

export const fieldTypes = Object.keys(icons) as FieldType[];

export function TypeIcon({ type }: { type: FieldType }) {
  const Icon = icons[type] ?? icons.text;
  return <Icon aria-hidden />;
}

/** A field as it is when it has just been added beside some others. */
export function newField(type: FieldType, beside: Field[], t: Texts, label: string = t(`form.types.${type}`)): Field {
  const taken = beside.map((field) => field.label);
  const field: Field = { field: freshKey(type), type, label: unusedName(label, taken) };
  // With no minus to type, a phone shows its keypad of digits.
  if (type === "money") Object.assign(field, { decimals: 2, min: "0" });
  if (type === "choice" || type === "multiChoice")
    field.options = [1, 2].map((number) => ({ value: t("form.option", { number }) }));
  return field;
}
