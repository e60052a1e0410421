// A box that may scroll is a tab stop only while it does, and shows on which sides there is more.
import { all } from "../dom";

const BOXES = ".formula, .scrolls, pre[tabindex]";

export function markOverflow(): void {
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) mark(target as HTMLElement);
  });
  // Observing afresh measures after the browser's next layout, and so forces none.
  const remeasure = (box: Element) => {
    sizes.unobserve(box);
    sizes.observe(box);
  };
  const contents = new MutationObserver((changes) => {
    for (const { target } of changes) remeasure(target as Element);
  });
  const boxes = all(BOXES);
  for (const box of boxes) {
    sizes.observe(box);
    contents.observe(box, { childList: true });
    box.addEventListener("scroll", () => remeasure(box));
  }
  addEventListener("restyle", () => boxes.forEach(remeasure));
  document.fonts.addEventListener("loadingdone", () => boxes.forEach(remeasure));
}

function mark(box: HTMLElement): void {
  const hiddenWidth = box.scrollWidth - box.clientWidth;
  // A formula's struts may reach below it, but it never scrolls that way.
  const hiddenHeight = box.matches(".formula") ? 0 : box.scrollHeight - box.clientHeight;
  box.toggleAttribute("data-more-left", box.scrollLeft > 1);
  box.toggleAttribute("data-more-right", hiddenWidth - box.scrollLeft > 1);
  box.tabIndex = Math.max(hiddenWidth, hiddenHeight) > 1 ? 0 : -1;
}
