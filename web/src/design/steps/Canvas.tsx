import { ExpandOutlined, MinusOutlined, PlusOutlined } from "@ant-design/icons";
import { Button } from "antd";
import { type PointerEvent, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { useTexts } from "../settings/texts";
import { useDesigning } from "./designing";

const [least, most] = [30, 150];

const reveal = (view: HTMLElement | null) =>
  view?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** The ground that the tree stands on. It scrolls, is dragged about, and zooms. */
export function Canvas({ children }: { children: ReactNode }) {
  const t = useTexts();
  const { selected, select } = useDesigning();
  const view = useRef<HTMLElement>(null);
  const tree = useRef<HTMLDivElement>(null);
  const dragged = useRef(0);
  const [percent, setPercent] = useState(100);
  const zoom = (next: number) => setPercent(Math.min(most, Math.max(least, Math.floor(next))));

  // The middle of the view stays the same part of the tree when the tree grows, or the drawer takes its room.
  const middle = useRef(0.5);
  useLayoutEffect(() => {
    const observer = new ResizeObserver((entries) => {
      if (!view.current) return;
      view.current.scrollLeft = middle.current * view.current.scrollWidth - view.current.clientWidth / 2;
      if (entries.some(({ target }) => target === view.current)) reveal(view.current);
    });
    for (const box of [view.current, view.current?.firstElementChild]) if (box) observer.observe(box);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    if (selected) reveal(view.current);
  }, [selected]);

  const fit = () => {
    if (!view.current || !tree.current) return;
    const { width, height } = tree.current.getBoundingClientRect();
    zoom(Math.min(100, percent * Math.min(view.current.clientWidth / width, view.current.clientHeight / height)));
  };
  const grab = ({ target, currentTarget, pointerId, button }: PointerEvent<HTMLElement>) => {
    const isGround = target instanceof HTMLElement && target.matches(".step-ground, .step-tree, .branch, .arm, .link");
    dragged.current = 0;
    if (button === 0 && isGround) currentTarget.setPointerCapture(pointerId);
  };
  const pan = ({ currentTarget, pointerId, movementX, movementY }: PointerEvent<HTMLElement>) => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    dragged.current += Math.abs(movementX) + Math.abs(movementY);
    currentTarget.scrollBy(-movementX, -movementY);
  };
  const release = ({ currentTarget, pointerId }: PointerEvent<HTMLElement>) => {
    if (currentTarget.hasPointerCapture(pointerId) && dragged.current < 4) select(undefined);
  };

  return (
    <div className="step-canvas">
      <section
        ref={view}
        className="step-view"
        aria-label={t("canvas.label")}
        onScroll={({ currentTarget: { scrollLeft, clientWidth, scrollWidth } }) => {
          middle.current = (scrollLeft + clientWidth / 2) / scrollWidth;
        }}
        onPointerDown={grab}
        onPointerMove={pan}
        onPointerUp={release}
      >
        <div className="step-ground">
          <div ref={tree} className="step-tree" style={{ zoom: percent / 100 }}>
            {children}
          </div>
        </div>
      </section>
      <div className="step-zoom">
        <Button
          type="text"
          icon={<MinusOutlined aria-hidden />}
          aria-label={t("common:diagram.zoomOut")}
          disabled={percent === least}
          onClick={() => zoom(Math.ceil(percent / 10) * 10 - 10)}
        />
        <Button type="text" title={t("canvas.actualSize")} onClick={() => zoom(100)}>
          {percent}%
        </Button>
        <Button
          type="text"
          icon={<PlusOutlined aria-hidden />}
          aria-label={t("common:diagram.zoomIn")}
          disabled={percent === most}
          onClick={() => zoom(Math.floor(percent / 10) * 10 + 10)}
        />
        <Button type="text" icon={<ExpandOutlined aria-hidden />} aria-label={t("common:diagram.fit")} onClick={fit} />
      </div>
    </div>
  );
}
