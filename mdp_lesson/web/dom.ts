/** The element that the templates promise. */
export function one<E extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): E {
  const element = root.querySelector<E>(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return element;
}

export function all<E extends Element = HTMLElement>(
  selector: string,
  root: ParentNode = document,
): E[] {
  return [...root.querySelectorAll<E>(selector)];
}

/** The nearest element matching `selector` at or above an event's target. */
export function nearest<E extends Element = HTMLElement>(event: Event, selector: string): E | null {
  return event.target instanceof Element ? event.target.closest<E>(selector) : null;
}

/** Act when the button marked `data-do="action"` is pressed. */
export function onPress(action: string, root: ParentNode, act: () => void): void {
  one(`[data-do="${action}"]`, root).addEventListener("click", act);
}

/** Run `act` once the whole page has been parsed. */
export function whenParsed(act: () => void): void {
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", act);
  else act();
}

export function nextFrame(): Promise<unknown> {
  return new Promise(requestAnimationFrame);
}

/** Resolves with whether the script could be fetched, once it has run. */
export function runScript(address: string): Promise<boolean> {
  const script = Object.assign(document.createElement("script"), { src: address });
  return new Promise<boolean>((resolve) => {
    script.onload = script.onerror = (event) => resolve((event as Event).type === "load");
    document.head.append(script);
  }).finally(() => script.remove());
}

export function download(name: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Sandboxed frames and private windows throw on storage and history. The page goes on. */
export function ifAllowed<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
