// Lays out the book at once for the reader, but a little at a time for the browser.
import { all, nextFrame, one, whenParsed } from "../dom";
import { enqueue } from "./queue";

const LAYOUT_PER_FRAME_MS = 10;
const LONGEST_REST_MS = 4000;
/** Time for the other figures' first frames, once Python is up. */
const GRACE_MS = 400;
const LATE_FONTS = /(KaTeX_(AMS|Caligraphic|Size[123])|Source Serif).* (400|normal)$/;
/** The blocks still to be laid out, in order. */
let sleepers: HTMLElement[] = [];

/** Leave distant text unlaid while Python starts, since the two compete for the processor. */
export function restUntil(started: Promise<unknown>): void {
  // A place to go to, or to come back to, can be found only in a book that is all laid out.
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (location.hash || visit?.type !== "navigate") return;
  document.documentElement.classList.add("starting");
  const time = new Promise((resolve) => {
    const getUpIn = (delay: number) => () => whenParsed(() => setTimeout(resolve, delay));
    getUpIn(LONGEST_REST_MS)();
    started.then(getUpIn(GRACE_MS), getUpIn(0));
  });
  enqueue(() => time.then(getUp));
}

async function getUp(): Promise<void> {
  // Each font that arrives has the browser go over all laid-out text, so these come first.
  const late = [...document.fonts].filter(({ family, weight }) =>
    LATE_FONTS.test(`${family} ${weight}`),
  );
  await Promise.allSettled(late.map((face) => face.load()));
  const blocks = all("#book > *").filter((b) => getComputedStyle(b).contentVisibility === "auto");
  for (const block of blocks) block.classList.add("resting");
  document.documentElement.classList.remove("starting");
  await wake(all(".resting"));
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

/** A later call takes over from this one. */
async function wake(blocks: HTMLElement[]): Promise<void> {
  sleepers = blocks;
  while (blocks.length) {
    await nextFrame();
    if (sleepers !== blocks) return;
    const deadline = performance.now() + LAYOUT_PER_FRAME_MS;
    keepingPlace(() => {
      do {
        const block = blocks.shift();
        block?.style.removeProperty("height");
        block?.classList.remove("resting");
        block?.getBoundingClientRect(); // Lays it out now, where the clock sees it.
      } while (blocks.length && performance.now() < deadline);
    });
  }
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
