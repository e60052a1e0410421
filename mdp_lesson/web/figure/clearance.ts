// A browser counts a focused element as in view even when a sticky bar covers it.
import { nearest, one } from "../dom";

/** Scroll the panel that has the keyboard out from under the figure's controls. */
export function keepFocusClear(figure: HTMLElement): void {
  const uncover = (event: Event) => {
    const surface = nearest(event, ".target:focus-visible")?.parentElement;
    if (!surface) return;
    surface.scrollIntoView({ block: "nearest" });
    const panel = surface.getBoundingClientRect();
    const bar = one(".controls", figure).getBoundingClientRect();
    const isCovered = bar.left < panel.right && bar.top < panel.bottom && panel.top < bar.bottom;
    if (isCovered) scrollBy(0, panel.bottom - bar.top);
  };
  for (const type of ["focusin", "keyup"]) figure.addEventListener(type, uncover);
}
