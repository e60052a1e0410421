// Links formulas and figures both ways: pointing at a term in one lights it up in the other.
import { all, nearest, one } from "../dom";
import type { LiveFigure } from "../figure/figure";
import { figures } from "../figure/mount";
import { Peek } from "./peek";

interface Lit {
  figure: LiveFigure;
  term: string;
  source: HTMLElement;
}

let lit: Lit | null = null;

export function linkTerms(): void {
  const peek = new Peek(one("#peek"));

  const light = (next: Lit | null) => {
    if (next?.source === lit?.source && next?.term === lit?.term) return;
    for (const element of all(".lit")) element.classList.remove("lit");
    lit?.figure.spotlight(null);
    peek.hide();
    lit = next;
    if (!next) return;

    const { figure, term, source } = next;
    const [owner, named] = [`[data-figure="${figure.name}"]`, `[data-term="${term}"]`];
    for (const element of all(`${owner}${named}, figure${owner} ${named}`)) {
      element.classList.add("lit");
    }
    // The rest of a figure fades only for a formula or legend, not while it is being handled.
    if (source.matches(".surface, .control")) return;
    figure.spotlight(term);
    if (!figure.element.contains(source) && !figure.showsTerm(term))
      peek.show(figure, term, source);
  };

  const pointAt = (event: Event) => {
    const source = nearest(event, "[data-term], [data-lights], .surface");
    const figure = figures.get(source?.closest<HTMLElement>("[data-figure]")?.dataset.figure ?? "");
    const term = source?.dataset.term ?? source?.dataset.lights ?? termUnder(event, figure);
    light(source && figure && term ? { figure, term, source } : null);
  };

  document.addEventListener("pointerdown", pointAt);
  // A tap on a term also gives the focus to the box around it, which must not put the term out.
  document.addEventListener("focusin", (event) => {
    if (!lit || !(event.target as Node).contains(lit.source)) pointAt(event);
  });
  document.addEventListener("pointermove", (event) => event.buttons || pointAt(event));
  document.addEventListener("keydown", (event) => event.key === "Escape" && light(null));
  document.addEventListener("keydown", moveAlongChips);
  peek.onLeftBehind = () => light(null);
}

/** The terms under an equation are one tab stop, and the arrow keys go round them. */
function moveAlongChips(event: KeyboardEvent): void {
  const chip = nearest(event, ".term-chips > [data-lights]");
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!chip?.parentElement || !step || event.altKey || event.metaKey) return;
  event.preventDefault();
  const chips = all("[data-lights]", chip.parentElement);
  chips.at((chips.indexOf(chip) + step) % chips.length)?.focus();
}

function termUnder(event: Event, figure: LiveFigure | undefined): string | undefined {
  if (!(event instanceof PointerEvent)) return undefined;
  return figure?.panels
    .find((panel) => panel.surface.contains(event.target as Node))
    ?.termAt(event);
}
