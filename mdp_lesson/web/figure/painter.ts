// Paints marks on a canvas whose transform is already in logical coordinates.
import type { Icons, Label, Mark, Shape } from "./frame";
import { shapesOf } from "./motion";
import { arrowhead, outline } from "./outline";

const SMALLEST_TEXT = 11;
const FADED = 0.16;
const ICON_BOX = 24;

export interface View {
  /** CSS pixels per logical unit, for shapes and for text, which grows less. */
  scale: number;
  textScale: number;
  font: string;
  colour(role: string): string;
  languages: string[];
  icons: Icons;
  time: number;
  term: string | null;
  hasKeyboard: boolean;
}

type Context = CanvasRenderingContext2D;
const iconPaths = new Map<string, Path2D>();

export function paint(context: Context, marks: Mark[], view: View): void {
  const isSpotlit = marks.some((mark) => mark.term === view.term);
  context.lineCap = context.lineJoin = "round";
  context.textBaseline = "middle";
  for (const mark of marks) {
    if (mark.focus && !view.hasKeyboard) continue;
    const shapes = shapesOf(mark, view.time);
    if (!shapes.length) continue;
    const { fill, stroke, dash } = shapes[0];
    const isLit = isSpotlit && mark.term === view.term;
    const strength = isSpotlit && !isLit ? (mark.term ? FADED : 3 * FADED) : 1;
    context.fillStyle = view.colour(fill ?? stroke ?? "ink");
    context.strokeStyle = view.colour(stroke ?? "ink");
    context.setLineDash(dash ?? []);
    if (mark.mark === "text") {
      write(context, shapes, mark.fit, strength, view);
      continue;
    }
    for (const shape of shapes) {
      context.globalAlpha = (shape.alpha ?? 1) * strength;
      context.lineWidth = (shape.width ?? 1) + (isLit ? 0.8 : 0);
      if (shape.mark === "icon") stamp(context, shape, view);
      else draw(context, shape);
    }
  }
}

/** The term of the topmost mark at a logical point. The context must have no transform. */
export function termAt(context: Context, marks: Mark[], x: number, y: number): string | undefined {
  context.lineWidth = 10;
  context.setLineDash([]);
  const isHit = (shape: Shape) => {
    outline(context, shape);
    const isSolid = shape.fill || shape.mark === "icon";
    return isSolid ? context.isPointInPath(x, y) : context.isPointInStroke(x, y);
  };
  return marks.findLast((mark) => mark.term && shapesOf(mark, Infinity).some(isHit))?.term;
}

export function inLanguage(label: Label, language: string): string {
  return typeof label === "string" ? label : label[language];
}

function inLanguages(label: Label, languages: string[]): string {
  if (typeof label === "string") return label;
  return [...new Set(languages.map((language) => label[language]))].join(" · ");
}

function draw(context: Context, shape: Shape): void {
  outline(context, shape);
  if (shape.fill) context.fill();
  if (shape.stroke) context.stroke();
  if (shape.head) arrowhead(context, shape);
}

function stamp(context: Context, shape: Shape, view: View): void {
  context.save();
  context.translate(shape.x, shape.y);
  context.rotate((shape.angle * Math.PI) / 180);
  context.scale(shape.size / ICON_BOX, shape.size / ICON_BOX);
  context.translate(-ICON_BOX / 2, -ICON_BOX / 2);
  for (const [source, role, width] of view.icons[shape.icon]) {
    const path = iconPaths.get(source) ?? new Path2D(source);
    iconPaths.set(source, path);
    const colour = view.colour(role === "own" ? (shape.fill ?? "ink") : role);
    if (width) {
      context.strokeStyle = colour;
      context.lineWidth = width;
      context.stroke(path);
    } else {
      context.fillStyle = colour;
      context.fill(path);
    }
  }
  context.restore();
}

function write(context: Context, shapes: Shape[], fit = 0, strength: number, view: View): void {
  const { size, bold, align, halo } = shapes[0];
  const pixels = Math.max(SMALLEST_TEXT, size * view.textScale);
  context.font = `${bold ? 650 : 450} ${pixels}px ${view.font}`;
  const fits = (lines: string[]) => {
    // Digits are all of one width, so a floor full of numbers takes only a few measurements.
    const patterns = new Set(lines.map((words) => words.replace(/\d/g, "0")));
    return [...patterns].every((words) => context.measureText(words).width <= fit * view.scale);
  };
  const say = (languages: string[]) => shapes.map(({ text }) => inLanguages(text, languages));
  const first = say(view.languages.slice(0, 1));
  const lines = fit ? [say(view.languages), first].find(fits) : first;
  if (!lines) return;

  // Text is set in CSS pixels, so that its stated size is its true size.
  context.save();
  context.scale(1 / view.scale, 1 / view.scale);
  context.textAlign = align;
  context.strokeStyle = view.colour("paper");
  context.lineWidth = pixels / 4;
  shapes.forEach(({ x, y, alpha = 1 }, index) => {
    context.globalAlpha = alpha * strength;
    if (halo) context.strokeText(lines[index], x * view.scale, y * view.scale);
    context.fillText(lines[index], x * view.scale, y * view.scale);
  });
  context.restore();
}
