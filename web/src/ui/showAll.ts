import type Canvas from "diagram-js/lib/core/Canvas";

const margin = 24;

/** Centres a diagram, at no more than its natural size. */
export function showAll(canvas: Canvas) {
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  const scale = Math.min(1, (outer.width - 2 * margin) / inner.width, (outer.height - 2 * margin) / inner.height);
  const [width, height] = [outer.width / scale, outer.height / scale];
  if (scale > 0)
    canvas.viewbox({ x: inner.x + (inner.width - width) / 2, y: inner.y + (inner.height - height) / 2, width, height });
}

const legible = 0.8;

/** If the whole diagram is too small to read, shows the part around one element, or else its beginning. */
export function showLegibly(canvas: Canvas, around?: { x: number; y: number; width: number; height: number }) {
  const { inner, outer, scale } = canvas.viewbox();
  if (!(scale < legible)) return;
  const [width, height] = [outer.width / legible, outer.height / legible];
  const x = around ? around.x + (around.width - width) / 2 : inner.x - margin;
  const level = around && inner.height > height ? around : inner;
  canvas.viewbox({ x, y: level.y + (level.height - height) / 2, width, height });
}
