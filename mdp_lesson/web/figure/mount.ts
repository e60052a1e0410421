import { LiveFigure } from "./figure";

export const figures = new Map<string, LiveFigure>();

/** Each figure ends in a <figure-ready>, so it is drawn before the rest of the page arrives. */
export function mountFiguresAsParsed(): void {
  class FigureReady extends HTMLElement {
    connectedCallback(): void {
      const figure = new LiveFigure(this.parentElement as HTMLElement);
      figures.set(figure.name, figure);
    }
  }
  customElements.define("figure-ready", FigureReady);
}
