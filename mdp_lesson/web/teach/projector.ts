// Fills the window with one figure, in the largest type at which all of it fits.
import { one } from "../dom";

const root = document.documentElement;
/** Root font sizes in pixels. Below the smallest, as on a phone, the figure scrolls instead. */
const [SMALLEST, USUAL, LARGEST] = [11, 16, 64];
/** How much faster than the rest the text on a canvas grows. */
const CANVAS_TEXT = 1.15;

let leave: (() => void) | undefined;

export function project(figure: HTMLElement): void {
  const place = figure.getBoundingClientRect().top;
  const listening = new AbortController();
  const on = (target: EventTarget, type: string, act: (event: Event) => unknown) =>
    target.addEventListener(type, act, { signal: listening.signal });

  root.classList.add("projecting");
  figure.classList.add("projected");
  fit(figure);
  on(window, "resize", () => fit(figure));
  on(document.fonts, "loadingdone", () => fit(figure));
  on(figure, "frame", () => fits() || fit(figure));
  on(document, "fullscreenchange", () => document.fullscreenElement || leaveProjector());
  on(document, "keydown", (event) => (event as KeyboardEvent).key === "Escape" && leaveProjector());

  leave = () => {
    listening.abort();
    root.classList.remove("projecting");
    figure.classList.remove("projected", "beside");
    root.style.removeProperty("font-size");
    figure.style.removeProperty("--largest-text");
    dispatchEvent(new Event("restyle"));
    one('[data-do="project"]', figure).focus({ preventScroll: true });
    scrollBy(0, figure.getBoundingClientRect().top - place);
  };
}

export async function leaveProjector(): Promise<void> {
  const restore = leave;
  leave = undefined;
  if (document.fullscreenElement) await document.exitFullscreen();
  restore?.();
}

/** The controls go below the picture or beside it, whichever makes type and picture larger. */
function fit(figure: HTMLElement): void {
  const [below, beside] = [false, true].map((isBeside) => {
    figure.classList.toggle("beside", isBeside);
    const type = largestType();
    root.style.fontSize = `${type}px`;
    return { isBeside, type, merit: type * (figure.querySelector(".surface")?.clientWidth ?? 1) };
  });
  const best = beside.merit > below.merit ? beside : below;
  const size = best.type || USUAL;
  figure.classList.toggle("beside", best.isBeside);
  root.style.fontSize = `${size}px`;
  figure.style.setProperty("--largest-text", String((CANVAS_TEXT * size) / USUAL));
  dispatchEvent(new Event("restyle"));
}

/** A figure is measured in rem, so the root's font size scales it all. Zero if none fits. */
function largestType(): number {
  let [low, high, best] = [SMALLEST, LARGEST, 0];
  while (high - low > 0.25) {
    const middle = (low + high) / 2;
    root.style.fontSize = `${middle}px`;
    if (fits()) best = low = middle;
    else high = middle;
  }
  return best;
}

function fits(): boolean {
  return root.scrollHeight <= innerHeight && root.scrollWidth <= innerWidth;
}
