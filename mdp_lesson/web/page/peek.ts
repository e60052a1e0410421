// A small live view of an off-screen figure, kept beside the formula that points at it.
import { one } from "../dom";
import type { LiveFigure } from "../figure/figure";
import { Panel } from "../figure/panel";
import { copyOf } from "./messages";

const GAP = 12;

export class Peek {
  onLeftBehind = () => {};
  private readonly panel: Panel;
  private readonly watcher = new IntersectionObserver((entries) => {
    if (entries.some((entry) => !entry.isIntersecting)) this.onLeftBehind();
  });
  private following?: AbortController;
  private bookSize?: ResizeObserver;

  constructor(private readonly card: HTMLElement) {
    this.panel = new Panel(one(".surface", card));
  }

  show(figure: LiveFigure, term: string, source: HTMLElement): void {
    const mirror = () => {
      const { panels, icons } = figure.frame;
      this.panel.show(panels[figure.panelWith(term)], icons, "still");
    };
    one(".figure-title", this.card).replaceChildren(
      ...copyOf(one(".figure-title", figure.element)),
    );
    this.card.hidden = false;
    this.panel.spotlight(term);
    mirror();
    this.following = new AbortController();
    figure.element.addEventListener("frame", mirror, { signal: this.following.signal });
    this.place(source);
    // Text above may still be taking its true height.
    this.bookSize = new ResizeObserver(() => this.place(source));
    this.bookSize.observe(one("#book"));
    this.watcher.observe(source);
  }

  hide(): void {
    this.card.hidden = true;
    this.following?.abort();
    this.bookSize?.disconnect();
    this.watcher.disconnect();
  }

  /** In the margin if there is room, and otherwise just above or below the formula. */
  private place(source: HTMLElement): void {
    const formula = (source.closest(".equation") ?? source).getBoundingClientRect();
    const column = (source.closest("#book > *") ?? source).getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = this.card;
    const rightmost = document.documentElement.clientWidth - width - GAP / 2;
    let top = Math.min(formula.top, innerHeight - height - GAP);
    if (column.right + GAP > rightmost) {
      const hasMoreRoomAbove = formula.top > innerHeight - formula.bottom;
      top = hasMoreRoomAbove ? formula.top - height - GAP : formula.bottom + GAP;
    }
    this.card.style.left = `${Math.max(0, Math.min(column.right + GAP, rightmost))}px`;
    this.card.style.top = `${scrollY + top}px`;
  }
}
