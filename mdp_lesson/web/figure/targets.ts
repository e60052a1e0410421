// Lays a focusable element over each of a panel's targets, and forwards what is done on it.
import { message } from "../page/messages";
import { settings } from "../settings";
import type { FigureEvent, Gesture, Picture, Target } from "./frame";
import { inLanguage } from "./painter";
import type { Panel } from "./panel";

const KEYS: Record<string, Gesture> = {
  ArrowUp: { phase: "arrow", dy: -1 },
  ArrowRight: { phase: "arrow", dx: 1 },
  ArrowDown: { phase: "arrow", dy: 1 },
  ArrowLeft: { phase: "arrow", dx: -1 },
  Enter: { phase: "enter" },
  " ": { phase: "enter" },
};

let made = 0;

export class Targets {
  private readonly elements = new Map<string, HTMLElement>();

  constructor(
    private readonly panel: Panel,
    private readonly send: (event: FigureEvent) => void,
  ) {}

  /** Elements last from frame to frame, so that a drag or the focus is never dropped. */
  show({ targets, width, height }: Picture): void {
    for (const [name, element] of this.elements) {
      element.hidden = !targets.some((target) => target.name === name);
    }
    for (const target of targets) {
      const element = this.elements.get(target.name) ?? this.create(target);
      const [x, y, w, h] = target.box;
      const percent = (length: number, whole: number) => `${(100 * length) / whole}%`;
      element.dataset.mode = target.mode;
      Object.assign(element.style, {
        left: percent(x + w / 2, width),
        top: percent(y + h / 2, height),
        width: percent(w, width),
        height: percent(h, height),
      });
    }
  }

  private create({ name, label }: Target): HTMLElement {
    const element = document.createElement("div");
    const caption = Object.assign(document.createElement("span"), {
      id: `target-${made++}`,
      className: "unseen",
    });
    for (const lang of Object.keys(settings.titles)) {
      const words = { lang, className: "t", textContent: inLanguage(label, lang) };
      caption.append(Object.assign(document.createElement("span"), words));
    }
    caption.append(" ", message("keys"));
    element.append(caption);
    element.className = "target";
    element.tabIndex = 0;
    element.dataset.target = name;
    element.setAttribute("role", "application");
    element.setAttribute("aria-labelledby", caption.id);
    this.listen(element, name);
    this.panel.surface.append(element);
    this.elements.set(name, element);
    return element;
  }

  private listen(element: HTMLElement, name: string): void {
    const isTap = () => element.dataset.mode === "tap";
    const forward = (gesture: Gesture) => {
      const settled = gesture.phase !== "down" && gesture.phase !== "move";
      const replaceable = gesture.phase === "move" && element.dataset.mode === "drag";
      this.send({ kind: "gesture", name, gesture, settled, replaceable });
    };
    let held: { x: number; y: number } | null = null;

    element.addEventListener("click", (event) => {
      if (isTap()) forward({ phase: "tap", ...this.panel.locate(event) });
    });
    element.addEventListener("pointerdown", (event) => {
      if (isTap() || event.button !== 0 || !event.isPrimary) return;
      element.setPointerCapture(event.pointerId);
      held = this.panel.locate(event);
      forward({ phase: "down", ...held });
    });
    element.addEventListener("pointermove", (event) => {
      if (!held || !event.isPrimary) return;
      held = this.panel.locate(event);
      forward({ phase: "move", ...held });
    });
    element.addEventListener("lostpointercapture", () => {
      if (held) forward({ phase: "up", ...held });
      held = null;
    });
    element.addEventListener("keydown", (event) => {
      if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      forward(KEYS[event.key]);
    });
  }
}
