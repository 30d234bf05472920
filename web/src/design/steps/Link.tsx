import { PlusOutlined } from "@ant-design/icons";
import { Popover } from "antd";
import { useRef, useState } from "react";
import { armsOf, idOf, type Step } from "../design";
import { useTexts } from "../settings/texts";
import type { NodeType } from "../types/useNodeTypes";
import { useDesigning } from "./designing";
import { newStep, type PlainKind } from "./making";
import { Palette } from "./Palette";
import { canMove, place, type Slot } from "./tree";

interface Props {
  /** The steps among which it lies. */
  list: Step[];
  slot: Slot;
  /** The name of what comes before it. */
  after: string;
  lit: boolean;
}

/** The line between two steps, where another can be added or moved to. */
export function Link({ list, slot, after, lit }: Props) {
  const t = useTexts();
  const { steps, change, select, moving, move } = useDesigning();
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const add = (kind: PlainKind | NodeType) => {
    const step = newStep(t, kind, steps);
    setOpen(false);
    change(place(steps, step, slot));
    select("parallel" in step ? undefined : (armsOf(step)[0]?.id ?? idOf(step)));
  };
  const close = () => {
    setOpen(false);
    button.current?.focus();
  };
  const arrive = (step: Step) => {
    change(place(steps, step, slot));
    move(undefined);
  };
  const hasArrow = slot.index < list.length || !slot.arm;
  return (
    <div className={["link", lit && "lit", hasArrow && "link-arrow"].filter(Boolean).join(" ")}>
      {moving && canMove(moving, list, slot) && (
        <button
          type="button"
          className="plain link-target"
          aria-label={t("canvas.moveAfter", { name: after })}
          onClick={() => arrive(moving)}
          onDragOver={(event) => event.preventDefault()}
          onDrop={(event) => {
            event.preventDefault();
            arrive(moving);
          }}
        >
          {t("canvas.moveHere")}
        </button>
      )}
      {!moving && (
        <Popover
          open={open}
          onOpenChange={setOpen}
          trigger="click"
          placement="right"
          arrow={false}
          destroyOnHidden
          content={<Palette onPick={add} onClose={close} />}
        >
          <button
            ref={button}
            type="button"
            className="plain link-add"
            aria-haspopup="dialog"
            aria-expanded={open}
            aria-label={t("canvas.addAfter", { name: after })}
          >
            <PlusOutlined aria-hidden />
          </button>
        </Popover>
      )}
    </div>
  );
}
