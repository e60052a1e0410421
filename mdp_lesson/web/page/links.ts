// Links that do more than scroll: numbers that set a figure, and targets inside a fold.
import { nearest } from "../dom";
import { figures } from "../figure/mount";
import { linkIn, query } from "./address";

export function followLinks(): void {
  document.addEventListener("click", (event) => {
    const link = nearest(event, "a[href]:not(.gloss), [data-address]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const address = new URL(link.dataset.address ?? link.getAttribute("href") ?? "", location.href);
    const figure = figures.get(address.hash.replace("#fig-", ""));
    if (figure && link.matches(".number, [data-address]")) {
      event.preventDefault();
      figure.open(linkIn(address.searchParams, figure.name));
      figure.reveal();
    } else if (link.dataset.address) {
      location.assign(inThisLanguage(address));
    } else if (address.origin === location.origin && !link.matches('[href^="#"], [download]')) {
      link.setAttribute("href", inThisLanguage(address));
    }
  });
  for (const type of ["load", "hashchange"]) addEventListener(type, unfoldTarget);
}

/** The next page keeps the language that the address chose, even where nothing can be stored. */
function inThisLanguage(address: URL): string {
  const language = query.get("lang");
  if (language && address.pathname.endsWith(".html")) address.searchParams.set("lang", language);
  return address.href;
}

function unfoldTarget(): void {
  const target = document.querySelector(":target");
  const fold = target?.closest("details");
  if (!fold || fold.open) return;
  fold.open = true;
  target?.scrollIntoView();
}
