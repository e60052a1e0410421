// Puts a frame into a figure's element.
import { all, one } from "../dom";
import { copyOf, message } from "../page/messages";
import { keepFocusClear } from "./clearance";
import { offerCopy } from "./code";
import { Controls } from "./controls";
import type { FigureEvent, Frame } from "./frame";
import type { Entrance } from "./panel";
import { SceneView } from "./scene";
import { Targets } from "./targets";

export class FigureView extends SceneView {
  readonly controls: Controls;
  readonly table: HTMLDetailsElement;
  private readonly targets: Targets[];
  private readonly outputs: HTMLOutputElement[];

  constructor(
    private readonly element: HTMLElement,
    send: (event: FigureEvent) => void,
  ) {
    super(element);
    this.targets = this.panels.map((panel) => new Targets(panel, send));
    this.controls = new Controls(one("form", element), send);
    this.table = one<HTMLDetailsElement>(".as-numbers", element);
    this.outputs = all<HTMLOutputElement>("output", element);
    for (const source of all(".source", element)) offerCopy(source);
    keepFocusClear(element);
  }

  show(frame: Frame, entrance: Entrance): void {
    super.show(frame, entrance);
    frame.panels.forEach((picture, index) => {
      this.targets[index].show(picture);
    });
    for (const output of this.outputs) output.dataset.value = frame.results[output.name];
    this.controls.flag(frame.disabled, frame.rejected);
    delete this.element.dataset.stale;
  }

  /** Withdraw every number, because it was computed for other controls than those now shown. */
  withdraw(): void {
    this.element.dataset.stale = "";
    for (const output of this.outputs) {
      delete output.dataset.value;
      this.slot(`result-${output.name}`).write("…");
    }
    this.controls.flag([], []);
  }

  /** Say what failed, beside a Retry button. With no `kind`, take the message away. */
  explainFailure(kind?: string, detail?: string): void {
    one(".notice.failure", this.element).hidden = !kind;
    one('[data-do="retry"]', this.element).hidden = kind === "unsupported";
    if (kind) this.slot("failure").element.replaceChildren(message(kind, detail));
  }

  /** The notice and the description, for screen readers. */
  spoken(): Node[] {
    return ["notice", "description"].flatMap((name) => copyOf(this.slot(name).element));
  }
}
