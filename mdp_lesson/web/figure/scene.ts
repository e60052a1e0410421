// Puts a frame's pictures and words into an element laid out by templates/scene.html.
import { all } from "../dom";
import type { Frame } from "./frame";
import { type Entrance, Panel } from "./panel";

export class SceneView {
  readonly panels: Panel[];
  private readonly slots: Map<string | undefined, HTMLElement>;
  protected readonly written = new Map<string, string>();

  constructor(element: HTMLElement) {
    this.panels = all(".surface", element).map((surface) => new Panel(surface));
    this.slots = new Map(all("[data-slot]", element).map((slot) => [slot.dataset.slot, slot]));
  }

  show(frame: Frame, entrance: Entrance): void {
    frame.panels.forEach((picture, index) => {
      this.panels[index].show(picture, frame.icons, entrance);
    });
    for (const [name, html] of Object.entries(frame.slots)) {
      // `mdp_kit` escapes every string on its way into this HTML.
      if (html !== this.written.get(name)) this.slot(name).innerHTML = html;
      this.written.set(name, html);
    }
  }

  protected slot(name: string): HTMLElement {
    const slot = this.slots.get(name);
    if (!slot) throw new Error(`Every frame must have the same parts, but ${name} is new`);
    return slot;
  }
}
