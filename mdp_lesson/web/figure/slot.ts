// An element that each frame refills with HTML. `mdp_kit` escapes every string on its way into it.

const TEXT = /(^|>)[^<]+/g;

export class Slot {
  private written?: string;

  constructor(readonly element: HTMLElement) {}

  /** While a slider moves, mostly numbers change, and new text is far cheaper than new elements. */
  write(html: string): void {
    const previous = this.written;
    this.written = html;
    if (html === previous) return;
    const hasSameTags = previous?.replace(TEXT, "$1…") === html.replace(TEXT, "$1…");
    const draft = document.createElement("template");
    draft.innerHTML = html;
    const [shown, wanted] = [textNodes(this.element), textNodes(draft.content)];
    // A browser's translator, for one, may have changed the element since.
    if (!hasSameTags || shown.length !== wanted.length) {
      this.element.replaceChildren(draft.content);
      return;
    }
    for (const [index, { data }] of wanted.entries()) {
      if (shown[index].data !== data) shown[index].data = data;
    }
  }
}

function textNodes(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes;
}
