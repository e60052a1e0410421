// Measurements made inside the page, where a thousand of them cost one round trip.
const everything = (selector, root = document) => [...root.querySelectorAll(selector)];
const shown = (selector, root) => everything(selector, root).filter((e) => e.checkVisibility());
const sketch = (element) => `${element.closest("[id]")?.id}: ${element.outerHTML.slice(0, 120)}`;
const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

/** Whether `element` is what shows at its middle, and just inside its top and bottom edges. */
function isUncovered(element) {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  const at = (y) => element.contains(document.elementFromPoint(left + width / 2, y));
  return [top + 6, (top + bottom) / 2, bottom - 6].every(at);
}

/** Whether some scroll position shows the whole of a panel together with the whole of a control. */
function fitTogether(panel, control) {
  const rise = (element) => element.getBoundingClientRect().top;
  const sink = (element) => element.getBoundingClientRect().bottom - innerHeight;
  const moves = [
    () => rise(panel) - 50,
    () => rise(panel),
    () => rise(control) - 50,
    () => sink(control) + 6,
  ];
  // Beside the panels, a tall set of controls scrolls by itself.
  const bar = control.closest(".controls");
  bar.scrollTop += rise(control) - rise(bar) - 30;
  return moves.some((move) => {
    scrollBy(0, move());
    return isUncovered(panel) && isUncovered(control.closest(".segments") ?? control);
  });
}

/** What is wrong with the focus just now, if anything. */
function focusFault() {
  const element = document.activeElement;
  const { outlineStyle, outlineWidth } = getComputedStyle(element);
  if (outlineStyle === "none" || Number.parseFloat(outlineWidth) < 2) return "has no ring";
  const inner = element.shadowRoot?.activeElement ?? element;
  const [{ left, right, top, bottom }] = inner.getClientRects();
  const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
  const y = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2;
  // Handles may lie on one another, so for them the panel counts.
  const owner = element.closest(".surface") ?? element;
  const isSeen = owner.contains(document.elementFromPoint(x, y));
  return isSeen && (owner === element || isUncovered(owner)) ? null : "is hidden";
}

window.probes = {
  everything,
  shown,
  sketch,
  nextFrame,
  fitTogether,
  focusFault,

  async unfold() {
    for (const fold of everything("details")) fold.open = true;
    await nextFrame();
  },

  async settled() {
    while (document.querySelector("figure[data-status=busy]")) await nextFrame();
  },

  /** Collects what live regions say from now on, as [politeness, words]. */
  listen() {
    window.heard = [];
    const LIVE = "[aria-live], [role=status], [role=alert], [role=log], output";
    window.listener ??= new MutationObserver((changes) => {
      for (const { target } of changes) {
        const region = (target instanceof Element ? target : target.parentElement)?.closest(LIVE);
        const manner = region?.ariaLive ?? (region?.role === "alert" ? "assertive" : "polite");
        // biome-ignore lint/performance/useDomNodeTextContent: only the language on show is spoken
        if (region && manner !== "off") window.heard.push([manner, region.innerText.trim()]);
      }
    });
    window.listener.observe(document.body, { childList: true, characterData: true, subtree: true });
  },
};
