// Readers' code shares an interpreter with the kit, so HTML from that worker is not trusted.
import { all } from "../dom";

const ELEMENTS = "p, span, i, sub, sup, ul, li, table, thead, tbody, tr, th, td, svg, path";
const ATTRIBUTES = /^(class|lang|scope|data-term|aria-hidden|viewBox|d|stroke-width)$/;
const COLOUR = /^(none|var\(--\w+\))$/;

/** `html` with nothing left but the text and plain markup that the kit itself writes. */
export function inert(html: string): string {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const element of all(`:not(${ELEMENTS})`, template.content)) element.remove();
  for (const element of all("*", template.content)) {
    for (const { name, value } of [...element.attributes]) {
      const isPaint = (name === "fill" || name === "stroke") && COLOUR.test(value);
      if (!isPaint && !ATTRIBUTES.test(name)) element.removeAttribute(name);
    }
  }
  return template.innerHTML;
}
