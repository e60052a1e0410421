// Puts a frame into a figure's element.
import { all, one } from "../dom";
import { copyOf, message } from "../page/messages";
import { Controls } from "./controls";
import type { FigureEvent, Frame } from "./frame";
import { type Entrance, Panel } from "./panel";
import { Targets } from "./targets";

export class FigureView {
  readonly panels: Panel[];
  readonly controls: Controls;
  readonly table: HTMLDetailsElement;
  private readonly targets: Targets[];
  private readonly outputs: HTMLOutputElement[];
  private readonly slots: Map<string | undefined, HTMLElement>;
  private readonly written = new Map<string, string>();

  constructor(
    private readonly element: HTMLElement,
    send: (event: FigureEvent) => void,
  ) {
    this.panels = all(".surface", element).map((surface) => new Panel(surface));
    this.targets = this.panels.map((panel) => new Targets(panel, send));
    this.controls = new Controls(one("form", element), send);
    this.table = one<HTMLDetailsElement>(".as-numbers", element);
    this.outputs = all<HTMLOutputElement>("output", element);
    this.slots = new Map(all("[data-slot]", element).map((slot) => [slot.dataset.slot, slot]));
  }

  show(frame: Frame, entrance: Entrance): void {
    frame.panels.forEach((picture, index) => {
      this.panels[index].show(picture, frame.icons, entrance);
      this.targets[index].show(picture);
    });
    for (const [name, html] of Object.entries(frame.slots)) {
      // `mdp_kit` escapes every string on its way into this HTML.
      if (html !== this.written.get(name)) this.slot(name).innerHTML = html;
      this.written.set(name, html);
    }
    for (const output of this.outputs) output.dataset.value = frame.results[output.name];
    this.controls.flag(frame.disabled, frame.rejected);
    delete this.element.dataset.stale;
  }

  /** Withdraw every number, because it was computed for other controls than those now shown. */
  withdraw(): void {
    this.element.dataset.stale = "";
    for (const output of this.outputs) {
      delete output.dataset.value;
      output.textContent = "…";
    }
    this.written.clear();
    this.controls.flag([], []);
  }

  /** Say what failed, beside a Retry button. With no `kind`, take the message away. */
  explainFailure(kind?: string, detail?: string): void {
    one(".notice.failure", this.element).hidden = !kind;
    if (kind) this.slot("failure").replaceChildren(message(kind, detail));
  }

  /** The notice and the description, for screen readers. */
  spoken(): Node[] {
    return [...copyOf(this.slot("notice")), ...copyOf(this.slot("description"))];
  }

  private slot(name: string): HTMLElement {
    const slot = this.slots.get(name);
    if (!slot) throw new Error(`Every frame must have the same parts, but ${name} is new`);
    return slot;
  }
}
