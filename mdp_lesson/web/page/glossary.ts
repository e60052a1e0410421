// Explains a glossary term in a card beside it, on hover, focus or tap.
import { nearest, one } from "../dom";
import { announce, copyOf } from "./messages";

const MARGIN = 8;

export function explainGlossaryTerms(): void {
  const card = one("#gloss");
  let explained: HTMLAnchorElement | null = null;

  const explain = (term: HTMLAnchorElement | null) => {
    if (term === explained) return;
    explained = term;
    card.hidden = !term;
    if (!term) return;
    const heading = one(`[id="${decodeURIComponent(term.hash.slice(1))}"]`);
    const name = document.createElement("strong");
    name.append(...copyOf(heading));
    card.replaceChildren(name, heading.nextElementSibling?.cloneNode(true) ?? "");
    const line = term.getClientRects()[0];
    const rightmost = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
    const fitsBelow = line.bottom + card.offsetHeight < innerHeight;
    card.style.left = `${Math.max(MARGIN, Math.min(line.left, rightmost))}px`;
    card.style.top = `${scrollY + (fitsBelow ? line.bottom : line.top - card.offsetHeight)}px`;
  };

  for (const type of ["pointerover", "focusin", "click"]) {
    document.addEventListener(type, (event) => {
      if (nearest(event, "#gloss")) return;
      const term = nearest<HTMLAnchorElement>(event, "a.gloss");
      explain(term);
      if (!term || type !== "click") return;
      event.preventDefault();
      announce(copyOf(card));
    });
  }
  document.addEventListener("keydown", (event) => event.key === "Escape" && explain(null));
}
