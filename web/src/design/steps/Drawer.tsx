import { CloseOutlined, EditOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { useTexts } from "../settings/texts";
import { useDesigning } from "./designing";
import type { Look } from "./looks";
import { ProblemNote } from "./ProblemNote";

interface Props extends Look {
  /** What it is called, even with no name of its own. */
  title: string;
  name?: string;
  onRename?: (name?: string) => void;
  children: ReactNode;
}

/** The panel beside the tree, for the element that is selected. Its changes apply at once. */
export function Drawer({ hue, icon, title, name = "", onRename, children }: Props) {
  const t = useTexts();
  const { selected, select, problemsOf } = useDesigning();
  const panel = useRef<HTMLElement>(null);
  useEffect(() => panel.current?.focus({ preventScroll: true }), []);

  const close = () => {
    panel.current?.parentElement?.querySelector<HTMLElement>("[aria-current] > button")?.focus({ preventScroll: true });
    select(undefined);
  };
  // The keys of a dialog that it has opened arrive here too.
  const onKeyDown = ({ key, target, currentTarget, nativeEvent }: KeyboardEvent) =>
    key === "Escape" && !nativeEvent.isComposing && currentTarget.contains(target as Node) && close();
  return (
    <aside
      ref={panel}
      className="step-drawer"
      tabIndex={-1}
      aria-label={t("drawer.label", { name: title })}
      onKeyDown={onKeyDown}
    >
      <header className={hue}>
        <span className="step-badge">{icon}</span>
        {onRename ? (
          <label className="drawer-name grow">
            <input
              aria-label={t("name")}
              placeholder={title}
              value={name}
              onChange={({ target }) => onRename(target.value || undefined)}
            />
            <EditOutlined aria-hidden />
          </label>
        ) : (
          <h2 className="grow">{title}</h2>
        )}
        <Button type="text" icon={<CloseOutlined aria-hidden />} aria-label={t("common:close")} onClick={close} />
      </header>
      <div className="drawer-body fields">{children}</div>
      <footer aria-live="polite">
        {problemsOf(selected).map((problem) => (
          <ProblemNote key={problem.message} problem={problem} />
        ))}
      </footer>
    </aside>
  );
}
