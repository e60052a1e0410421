// One canvas: keeps it sharp at any size and pixel ratio, and plays its animation.
import { one } from "../dom";
import { shownLanguages } from "../page/language";
import type { Icons, Picture } from "./frame";
import { duration, gliding } from "./motion";
import { paint, termAt, type View } from "./painter";

/** `still` shows the end of any animation, `play` plays it, and `glide` also eases keyed marks. */
export type Entrance = "still" | "play" | "glide";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
const panels = new Set<Panel>();

function restyleAll(): void {
  for (const panel of panels) panel.restyle();
}

function watchPixelRatio(): void {
  const changed = () => {
    restyleAll();
    watchPixelRatio();
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, {
    once: true,
  });
}

watchPixelRatio();
addEventListener("restyle", restyleAll);
document.fonts.addEventListener("loadingdone", () => {
  for (const panel of panels) panel.restyleInTurn();
});

export class Panel {
  readonly canvas: HTMLCanvasElement;
  isOnScreen = false;
  private readonly context: CanvasRenderingContext2D;
  private picture?: Picture;
  private icons: Icons = {};
  private term: string | null = null;
  private cssWidth = 0;
  private readonly styles = new Map<string, string>();
  private began = 0;
  private lasts = 0;
  private nextPaint = 0;
  private turn?: ReturnType<typeof setTimeout>;

  constructor(readonly surface: HTMLElement) {
    this.canvas = one<HTMLCanvasElement>("canvas", surface);
    this.context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    panels.add(this);
    new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.cssWidth) return; // A new height came with a new picture.
      this.cssWidth = contentRect.width;
      const { top, bottom } = surface.getBoundingClientRect();
      this.isOnScreen = bottom > 0 && top < innerHeight;
      this.restyleInTurn();
    }).observe(surface);
    new IntersectionObserver((entries) => {
      this.isOnScreen = entries[entries.length - 1].isIntersecting;
    }).observe(surface);
    for (const type of ["focusin", "focusout", "keydown"]) {
      surface.addEventListener(type, () => this.paint());
    }
  }

  show(picture: Picture, icons: Icons, entrance: Entrance): void {
    const previous = this.picture;
    const marks =
      entrance === "glide" && previous ? gliding(picture.marks, previous.marks) : picture.marks;
    if (picture.height !== previous?.height) {
      this.surface.style.setProperty("--aspect", `${picture.width}/${picture.height}`);
    }
    this.picture = { ...picture, marks };
    this.icons = icons;
    this.began = performance.now();
    this.lasts = entrance === "still" || reducedMotion.matches ? 0 : duration(marks);
    this.paint();
  }

  spotlight(term: string | null): void {
    if (term === this.term) return;
    this.term = term;
    this.paint();
  }

  restyle(): void {
    this.styles.clear();
    this.paint();
  }

  /** At once if it can be seen. Otherwise in a task of its own, so that no task grows long. */
  restyleInTurn(): void {
    clearTimeout(this.turn);
    if (this.isOnScreen) this.restyle();
    else this.turn = setTimeout(() => this.restyle());
  }

  /** A pointer's place in logical coordinates. */
  locate({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const box = this.canvas.getBoundingClientRect();
    const scale = box.width / (this.picture?.width ?? 1);
    return { x: (clientX - box.left) / scale, y: (clientY - box.top) / scale };
  }

  termAt(pointer: MouseEvent): string | undefined {
    const { x, y } = this.locate(pointer);
    this.context.resetTransform();
    return termAt(this.context, this.picture?.marks ?? [], x, y);
  }

  private paint(): void {
    cancelAnimationFrame(this.nextPaint);
    const { canvas, context, picture } = this;
    if (!picture || !this.cssWidth) return;
    // For paper or a PNG, the stylesheet asks for more pixels, and any animation is at its end.
    const stillRatio = Number(this.style("still-pixel-ratio"));
    const ratio = stillRatio || devicePixelRatio;
    const width = Math.round(this.cssWidth * ratio);
    const height = Math.round((width * picture.height) / picture.width);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    canvas.style.setProperty("--width", `${width / ratio}px`);
    canvas.style.setProperty("--height", `${height / ratio}px`);

    const elapsed = performance.now() - this.began;
    if (stillRatio || !this.isOnScreen || elapsed >= this.lasts) this.lasts = 0;
    context.setTransform(width / picture.width, 0, 0, width / picture.width, 0, 0);
    context.clearRect(0, 0, picture.width, picture.height + 1);
    paint(context, picture.marks, this.view(picture, this.lasts ? elapsed : Infinity));
    if (this.lasts) this.nextPaint = requestAnimationFrame(() => this.paint());
  }

  private view(picture: Picture, time: number): View {
    const scale = this.cssWidth / picture.width;
    const focused = document.activeElement;
    return {
      scale,
      textScale: Math.min(scale, Number(this.style("largest-text"))),
      font: this.style("sans"),
      colour: (role) => this.style(role),
      languages: shownLanguages(),
      icons: this.icons,
      time,
      term: this.term,
      hasKeyboard: this.surface.contains(focused) && !!focused?.matches(":focus-visible"),
    };
  }

  /** A custom property. Reading one can force a style pass, so it is read once per theme. */
  private style(name: string): string {
    const value =
      this.styles.get(name) ?? getComputedStyle(this.surface).getPropertyValue(`--${name}`);
    this.styles.set(name, value);
    return value;
  }
}
