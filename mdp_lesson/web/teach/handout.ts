// Turns the page into a handout while it prints, and back again afterwards.
import { all } from "../dom";

const root = document.documentElement;
const ALWAYS_OPEN = "details.proof, details.appendix";
const ANSWERS = "details.answer, details.hint";

export function prepareHandouts(): void {
  let restore: (() => void) | undefined;
  addEventListener("beforeprint", () => {
    restore ??= unfold();
  });
  addEventListener("afterprint", () => {
    restore?.();
    restore = undefined;
    // The browser's own Print command never gives answers away.
    delete root.dataset.answers;
  });
  for (const button of all("[data-print]")) {
    button.addEventListener("click", () => {
      root.toggleAttribute("data-answers", button.dataset.print === "answers");
      print();
    });
  }
}

function unfold(): () => void {
  const { theme } = root.dataset;
  const closed = all<HTMLDetailsElement>(`:is(${ALWAYS_OPEN}, ${ANSWERS}):not([open])`);
  const set = (isPrinting: boolean) => {
    for (const fold of closed) fold.open = isPrinting;
    for (const figure of all("figure[data-figure], .comparison"))
      figure.classList.toggle("still", isPrinting);
    root.dataset.theme = isPrinting ? "light" : theme;
    dispatchEvent(new Event("restyle"));
  };
  set(true);
  return () => set(false);
}
