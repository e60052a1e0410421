// The table of contents: it follows the scroll, and opens as a drawer on narrow screens.
import { all, nearest, one } from "../dom";

export function followContents(): void {
  const contents = one("#contents");
  const toggle = one('[data-do="contents"]');
  const isOpen = () => toggle.getAttribute("aria-expanded") === "true";
  const setOpen = (open: boolean) => {
    toggle.setAttribute("aria-expanded", String(open));
    contents.classList.toggle("open", open);
    if (open) one("a", contents).focus();
  };
  document.addEventListener("click", (event) => {
    if (nearest(event, '[data-do="contents"]')) setOpen(!isOpen());
    else if (isOpen()) setOpen(false);
  });
  contents.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isOpen()) return;
    setOpen(false);
    toggle.focus();
  });

  const links = all<HTMLAnchorElement>("li a", contents);
  const headings = all("#book > h2");
  const passed = new Set<Element>();
  const markCurrent = (entries: IntersectionObserverEntry[]) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) passed.add(target);
      else passed.delete(target);
    }
    links.forEach((link, index) => {
      if (index === passed.size - 1) link.setAttribute("aria-current", "location");
      else link.removeAttribute("aria-current");
    });
  };
  // The watched region is everything above the top third of the window, so jumps are seen too.
  const observer = new IntersectionObserver(markCurrent, {
    root: document,
    rootMargin: "10000000px 0px -66% 0px",
  });
  for (const heading of headings) observer.observe(heading);
}
