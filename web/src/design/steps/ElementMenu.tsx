import { EllipsisOutlined } from "@ant-design/icons";
import { Dropdown } from "antd";
import { useState } from "react";
import { Sheet } from "../../ui/Sheet";
import { useTexts } from "../settings/texts";

export interface Command {
  name: "settings" | "rename" | "move" | "duplicate" | "left" | "right" | "addDefault" | "remove";
  run: () => void;
  /** How many other steps a removal takes with it, which is confirmed first. */
  takes?: number;
}

/** The menu of a card or a branch. A command that is false is not on offer. */
export function ElementMenu({ name, commands }: { name: string; commands: (Command | false)[] }) {
  const t = useTexts();
  const [asking, setAsking] = useState<Command>();
  const items = commands
    .filter((command) => command !== false)
    .map((command) => ({
      key: command.name,
      label: t(`menu.${command.name}`),
      danger: command.name === "remove",
      onClick: () => (command.takes ? setAsking(command) : command.run()),
    }));
  return (
    <>
      <Dropdown trigger={["click"]} menu={{ items }} placement="bottomRight" autoFocus destroyOnHidden>
        <button type="button" className="plain node-menu" aria-haspopup="menu" aria-label={t("menu.label", { name })}>
          <EllipsisOutlined aria-hidden />
        </button>
      </Dropdown>
      {asking && (
        <Sheet
          danger
          title={t("menu.removeTitle", { name })}
          confirm={t("menu.remove")}
          onClose={() => setAsking(undefined)}
          onConfirm={asking.run}
        >
          {t("menu.removeText", { count: asking.takes ?? 0 })}
        </Sheet>
      )}
    </>
  );
}
