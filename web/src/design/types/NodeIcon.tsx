import {
  ApiOutlined,
  AppstoreOutlined,
  BellOutlined,
  CalculatorOutlined,
  CalendarOutlined,
  CloudOutlined,
  CodeOutlined,
  DatabaseOutlined,
  EditOutlined,
  FileTextOutlined,
  GlobalOutlined,
  MailOutlined,
  MessageOutlined,
  PayCircleOutlined,
  PrinterOutlined,
  RobotOutlined,
  SafetyOutlined,
  ShoppingCartOutlined,
  TeamOutlined,
  ThunderboltOutlined,
} from "@ant-design/icons";

export const icons = {
  box: AppstoreOutlined,
  api: ApiOutlined,
  globe: GlobalOutlined,
  mail: MailOutlined,
  message: MessageOutlined,
  bell: BellOutlined,
  database: DatabaseOutlined,
  file: FileTextOutlined,
  edit: EditOutlined,
  calculator: CalculatorOutlined,
  money: PayCircleOutlined,
  cart: ShoppingCartOutlined,
  calendar: CalendarOutlined,
  people: TeamOutlined,
  shield: SafetyOutlined,
  printer: PrinterOutlined,
  cloud: CloudOutlined,
  robot: RobotOutlined,
  code: CodeOutlined,
  bolt: ThunderboltOutlined,
};

export type IconName = keyof typeof icons;

export const isEmoji = (text = "") => /^\p{Extended_Pictographic}/u.test(text);

/** The icon of a node type: one of `icons`, or an emoji. */
export function NodeIcon({ name = "" }: { name?: string }) {
  if (isEmoji(name)) return <span aria-hidden>{name}</span>;
  const Icon = icons[Object.hasOwn(icons, name) ? (name as IconName) : "box"];
  return <Icon aria-hidden />;
}
