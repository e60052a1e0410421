// The path of each kind of shape, for painting it and for finding what is under the pointer.
import type { Shape } from "./frame";

const ARROWHEAD = new Path2D("M0 0L-1 .55L-1 -.55z");

/** Makes the shape the context's current path. A `Path2D` each would keep the collector busy. */
export function outline(context: CanvasRenderingContext2D, shape: Shape): void {
  context.beginPath();
  if (shape.mark === "rect") context.roundRect(shape.x, shape.y, shape.w, shape.h, shape.r);
  else if (shape.mark === "line") trace(context, shape);
  else context.arc(shape.x, shape.y, shape.r ?? shape.size * 0.6, 0, 2 * Math.PI);
}

/** Fills a triangle whose tip is the line's last point. */
export function arrowhead(context: CanvasRenderingContext2D, { xs, ys, head = 0 }: Shape): void {
  const last = xs.length - 1;
  context.save();
  context.translate(xs[last], ys[last]);
  context.rotate(Math.atan2(ys[last] - ys[last - 1], xs[last] - xs[last - 1]));
  context.scale(head, head);
  context.fill(ARROWHEAD);
  context.restore();
}

function trace(path: CanvasPath, { xs, ys, curved, closed, head }: Shape): void {
  const points = xs.map((x, index): [number, number] => [x, ys[index]]);
  const last = points.length - 1;
  if (head && last > 0) {
    // Stop inside the arrowhead, so that a wide line does not blunt its tip.
    const [dx, dy] = [xs[last] - xs[last - 1], ys[last] - ys[last - 1]];
    const short = Math.min(1, (0.8 * head) / Math.hypot(dx, dy));
    points[last] = [xs[last] - dx * short, ys[last] - dy * short];
  }
  points.forEach(([x, y], index) => {
    const [nextX, nextY] = points[index + 1] ?? [x, y];
    if (!curved || index === 0 || index === last) path.lineTo(x, y);
    else if (index === last - 1) path.quadraticCurveTo(x, y, nextX, nextY);
    else path.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
  });
  if (closed) path.closePath();
}
