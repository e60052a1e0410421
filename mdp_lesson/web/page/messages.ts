// Shows the messages in templates/messages.html.
import { all, one } from "../dom";

const TOAST_MS = 4000;
let hiding: ReturnType<typeof setTimeout> | undefined;

/** A message in every language, with `detail` set into its gap as plain text. */
export function message(name: string, detail = ""): DocumentFragment {
  const words = document.importNode(one<HTMLTemplateElement>(`#say-${name}`).content, true);
  for (const gap of all("[data-gap]", words)) gap.textContent = detail;
  return words;
}

export function copyOf(element: Element): Node[] {
  return [...element.cloneNode(true).childNodes];
}

/** Have screen readers say these parts as one polite announcement. */
export function announce(...parts: (Node | Node[])[]): void {
  const sentence = document.createElement("p");
  for (const part of parts) sentence.append(...[part].flat(), " ");
  one("#announcer").replaceChildren(sentence);
}

/** Show a message briefly. One with a detail to copy stays longer. */
export function toast(name: string, detail?: string): void {
  const box = one("#toast");
  box.replaceChildren(message(name, detail));
  box.hidden = false;
  clearTimeout(hiding);
  const hide = () => {
    box.hidden = true;
  };
  hiding = setTimeout(hide, detail ? 5 * TOAST_MS : TOAST_MS);
}

/** Put `text` on the clipboard and say `done`. Where that is refused, show it after `byHand`. */
export async function copy(text: string, done: string, byHand: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
    announce(message(done));
  } catch {
    toast(byHand, text);
    announce(message(byHand, text));
  }
}
