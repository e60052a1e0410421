// The buttons in a figure's head that take it out of the book.
import { one, onPress } from "../dom";
import type { LiveFigure } from "../figure/figure";
import { figures } from "../figure/mount";
import { addressOf } from "../page/address";
import { copy } from "../page/messages";
import { savePicture } from "./picture";
import { leaveProjector, project } from "./projector";

/** Room for the caption to wrap a little, and for the foot of the figure's own page. */
const EMBED_MARGIN = 80;

export function offerFigureTools(): void {
  for (const figure of figures.values()) {
    const { element } = figure;
    onPress("embed", element, () => copy(embedCode(figure), "embed-copied", "embed-by-hand"));
    onPress("picture", element, () => savePicture(element));
    onPress("project", element, () => {
      project(element);
      // Where full screen is refused, as on an iPhone, the figure still fills the window.
      document.documentElement.requestFullscreen?.().catch(() => {});
      one('[data-do="leave"]', element).focus();
    });
    onPress("leave", element, leaveProjector);
  }
}

function embedCode({ name, element }: LiveFigure): string {
  const address = new URL(`fig-${name}.html${new URL(addressOf(name)).search}`, location.href);
  address.searchParams.set("lang", document.documentElement.dataset.lang ?? "");
  // An inert document, where the frame is only text and nothing loads.
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  frame.src = address.href;
  // biome-ignore lint/performance/useDomNodeTextContent: only the language on show is wanted
  frame.title = one(".figure-title", element).innerText;
  frame.width = "100%";
  frame.height = String(element.offsetHeight + EMBED_MARGIN);
  frame.setAttribute("frameborder", "0");
  frame.setAttribute("allow", "fullscreen; clipboard-write");
  frame.setAttribute("loading", "lazy");
  return frame.outerHTML;
}
