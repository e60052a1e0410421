// Lays out the book at once for the reader, but a little at a time for the browser.
import { all, one, whenParsed } from "../dom";

const BLOCKS_PER_FRAME = 6;
const LONGEST_REST_MS = 4000;
/** Time for the other figures' first frames, once Python is up. */
const GRACE_MS = 400;
const LATE_FONTS = /(KaTeX_(AMS|Caligraphic|Size[123])|Source Serif).* (400|normal)$/;
let nextBatch = 0;

/** Leave distant text unlaid while Python starts, since the two compete for the processor. */
export function restUntil(started: Promise<unknown>): void {
  // A place to go to, or to come back to, can be found only in a book that is all laid out.
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (location.hash || visit?.type !== "navigate") return;
  const { classList } = document.documentElement;
  classList.add("starting");
  const getUp = async () => {
    // Each font that arrives has the browser go over all laid-out text, so these come first.
    const late = [...document.fonts].filter(({ family, weight }) =>
      LATE_FONTS.test(`${family} ${weight}`),
    );
    await Promise.allSettled(late.map((face) => face.load()));
    if (!classList.contains("starting")) return;
    const blocks = all("#book > *").filter((b) => getComputedStyle(b).contentVisibility === "auto");
    for (const block of blocks) block.classList.add("resting");
    classList.remove("starting");
    wake(all(".resting"));
  };
  const getUpIn = (delay: number) => whenParsed(() => setTimeout(getUp, delay));
  getUpIn(LONGEST_REST_MS);
  started.then(
    () => getUpIn(GRACE_MS),
    () => getUpIn(0),
  );
}

/** Make `change`, laying out only what is in view. The rest follows, nearest first. */
export function reflow(change: () => void): void {
  const distant = all("#book > *")
    .map((block) => ({ block, box: block.getBoundingClientRect() }))
    .filter(({ box }) => box.height && (box.bottom < 0 || box.top > innerHeight))
    .sort((a, b) => Math.abs(a.box.top) - Math.abs(b.box.top));
  keepingPlace(() => {
    for (const { block, box } of distant) {
      block.style.setProperty("height", `${box.height}px`);
      block.classList.add("resting");
    }
    change();
  });
  const resting = new Set([...distant.map(({ block }) => block), ...all(".resting")]);
  wake([...resting]);
}

function wake(blocks: HTMLElement[]): void {
  cancelAnimationFrame(nextBatch);
  nextBatch = requestAnimationFrame(() => {
    keepingPlace(() => {
      for (const block of blocks.splice(0, BLOCKS_PER_FRAME)) {
        block.style.removeProperty("height");
        block.classList.remove("resting");
      }
    });
    if (blocks.length) wake(blocks);
  });
}

/** Hold the block at the top of the window still, to the same fraction of its height. */
function keepingPlace(change: () => void): void {
  const edge = one(".masthead").getBoundingClientRect().bottom;
  const block = all("#book > *").find((each) => each.getBoundingClientRect().bottom > edge);
  const before = block?.getBoundingClientRect();
  change();
  if (!block || !before || scrollY === 0) return;
  const after = block.getBoundingClientRect();
  const stretch = before.top < edge ? after.height / before.height : 1;
  const drift = after.top - edge - (before.top - edge) * stretch;
  if (Math.abs(drift) >= 1) scrollBy(0, drift);
}
