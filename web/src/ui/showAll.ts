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
