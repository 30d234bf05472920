import { RightOutlined } from "@ant-design/icons";
import { type ReactNode, useId, useState } from "react";
import type { Step } from "../design";
import { useTexts } from "../settings/texts";
import { useDesigning } from "./designing";
import { type Command, ElementMenu } from "./ElementMenu";
import type { Look } from "./looks";
import { PinnedProblem, toneOf } from "./ProblemNote";

interface Props extends Look {
  id: string;
  name: string;
  /** Small words at the end of its heading. */
  aside?: string;
  /** The step that dragging it moves. */
  step?: Step;
  onRename?: (name: string) => void;
  commands?: (Command | false)[];
  children: ReactNode;
}

/** The card of a step or an arm. Pressing it opens its settings. */
export function Card({ id, name, aside, hue, icon, step, onRename, commands, children }: Props) {
  const { selected, select, point, problemsOf, moving, move } = useDesigning();
  const [renaming, setRenaming] = useState(false);
  const problems = problemsOf(id);
  const body = useId();
  const states = [hue, toneOf(problems[0]), step && moving === step && "node-moving"];
  return (
    <article
      className={["node", ...states].filter(Boolean).join(" ")}
      aria-label={name}
      aria-current={selected === id || undefined}
      draggable={step && !renaming}
      onDragStart={({ dataTransfer }) => {
        dataTransfer.setData("text/plain", name);
        move(step);
      }}
      onDragEnd={() => move(undefined)}
      onPointerEnter={() => problems.length > 0 && point(id)}
      onPointerLeave={() => point(undefined)}
    >
      <header>
        {icon}
        {renaming && onRename ? (
          <NameBox name={name} onRename={onRename} onDone={() => setRenaming(false)} />
        ) : (
          <span className="clip grow">{name}</span>
        )}
        {aside && !renaming && <span className="node-aside">{aside}</span>}
        {commands && (
          <ElementMenu name={name} commands={[{ name: "rename", run: () => setRenaming(true) }, ...commands]} />
        )}
      </header>
      <button
        type="button"
        className="plain node-body"
        aria-label={name}
        aria-describedby={body}
        onClick={() => select(id)}
      >
        <span id={body} className="grow">
          {children}
          <PinnedProblem problems={problems} />
        </span>
        <RightOutlined aria-hidden />
      </button>
    </article>
  );
}

const selectAll = (input: HTMLInputElement | null) => input?.select();

function NameBox({ name, onRename, onDone }: { name: string; onRename: (name: string) => void; onDone: () => void }) {
  const t = useTexts();
  return (
    <input
      ref={selectAll}
      className="node-rename"
      aria-label={t("name")}
      defaultValue={name}
      onBlur={({ target: { value } }) => {
        if (value.trim() && value !== name) onRename(value.trim());
        onDone();
      }}
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        if (nativeEvent.isComposing) return;
        if (key === "Escape") currentTarget.value = name;
        if (key === "Enter" || key === "Escape") currentTarget.blur();
      }}
    />
  );
}
