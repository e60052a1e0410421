// Puts a frame's pictures and words into an element laid out by templates/scene.html.
import { all } from "../dom";
import type { Frame } from "./frame";
import { type Entrance, Panel } from "./panel";
import { Slot } from "./slot";

export class SceneView {
  readonly panels: Panel[];
  private readonly slots: Map<string | undefined, Slot>;

  constructor(element: HTMLElement) {
    this.panels = all(".surface", element).map((surface) => new Panel(surface));
    this.slots = new Map(
      all("[data-slot]", element).map((each) => [each.dataset.slot, new Slot(each)]),
    );
  }

  show(frame: Frame, entrance: Entrance): void {
    frame.panels.forEach((picture, index) => {
      this.panels[index].show(picture, frame.icons, entrance);
    });
    for (const [name, html] of Object.entries(frame.slots)) this.slot(name).write(html);
  }

  protected slot(name: string): Slot {
    const slot = this.slots.get(name);
    if (!slot) throw new Error(`Every frame must have the same parts, but ${name} is new`);
    return slot;
  }
}
