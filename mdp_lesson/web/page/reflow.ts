// Restyles the whole book: at once for the reader, a little at a time for the browser.
import { all, one } from "../dom";

const BLOCKS_PER_FRAME = 8;
let nextBatch = 0;

/** Make `change`, laying out only what is in view. The rest follows, nearest first. */
export function reflow(change: () => void): void {
  cancelAnimationFrame(nextBatch);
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
