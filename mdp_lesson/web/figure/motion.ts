// Expands a mark into the shapes that it shows at one moment.
import type { Mark, Shape } from "./frame";

const COLUMNS = [
  ...["x", "y", "w", "h", "r", "xs", "ys", "size", "angle"],
  ...["text", "alpha", "width", "at", "until"],
] as const;
const GLIDING = ["x", "y", "w", "h", "r", "xs", "ys", "alpha"] as const;
const GLIDE_MS = 200;

type Properties = Record<string, unknown>;

export function shapesOf(mark: Mark, time: number): Shape[] {
  const properties: Properties = mark;
  const columns = COLUMNS.filter((name) => Array.isArray(properties[name]));
  const count = columns.length ? (properties[columns[0]] as unknown[]).length : 1;
  const shapes: Shape[] = [];
  for (let index = 0; index < count; index++) {
    const shape: Properties = { ...mark };
    for (const name of columns) shape[name] = entry(properties[name], index);
    const { at = 0, until } = shape as Partial<Shape>;
    if (time < at || (until !== undefined && time >= until)) continue;
    if (mark.start && time < at + (mark.over ?? 0)) {
      const eased = 1 - (1 - (time - at) / (mark.over ?? 0)) ** 3;
      for (const [name, from] of Object.entries(mark.start)) {
        shape[name] = mix(entry(from, index), shape[name] ?? 1, eased);
      }
    }
    if (mark.track) [, shape.x, shape.y] = along(mark.track, time);
    shapes.push(shape as unknown as Shape);
  }
  return shapes;
}

/** How long the marks keep moving, in milliseconds. */
export function duration(marks: Mark[]): number {
  const latest = (times?: number | (number | undefined)[]) =>
    [times].flat().reduce((most: number, time) => Math.max(most, time ?? 0), 0);
  return latest(
    marks.flatMap((mark) => [
      latest(mark.at) + (mark.over ?? 0),
      latest(mark.until),
      mark.track?.at(-1)?.[0],
    ]),
  );
}

/** Start each keyed mark where its namesake in the previous frame was. */
export function gliding(marks: Mark[], previous: Mark[]): Mark[] {
  const before = new Map(previous.map((mark) => [mark.key, mark]));
  return marks.map((mark) => {
    const namesake = mark.key && !mark.start && before.get(mark.key);
    if (!namesake) return mark;
    const moved = GLIDING.filter((name) => String(namesake[name]) !== String(mark[name]));
    const start = Object.fromEntries(moved.map((name) => [name, namesake[name]]));
    return moved.length ? { ...mark, start, over: GLIDE_MS } : mark;
  });
}

function entry(column: unknown, index: number): unknown {
  return Array.isArray(column) ? column[index] : column;
}

function mix(from: unknown, to: unknown, share: number): unknown {
  if (typeof from === "number" && typeof to === "number") return from + (to - from) * share;
  if (!Array.isArray(from) || !Array.isArray(to) || from.length !== to.length) return to;
  return to.map((each, index) => mix(from[index], each, share));
}

function along(track: number[][], time: number): number[] {
  const next = track.findIndex(([arrival]) => arrival > time);
  if (next < 1) return track.at(next) ?? [];
  const [from, to] = [track[next - 1], track[next]];
  const share = (time - from[0]) / (to[0] - from[0]);
  return mix(from, to, share * share * (3 - 2 * share)) as number[];
}
