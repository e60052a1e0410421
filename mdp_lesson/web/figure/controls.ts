// A figure's form: turns what the reader does into events, and shows the state that comes back.
import { all, nearest, one } from "../dom";
import type { FigureEvent } from "./frame";

type Input = HTMLInputElement | HTMLTextAreaElement;

export class Controls {
  private readonly inputs: Input[];
  private readonly buttons: HTMLButtonElement[];
  private readonly notice: HTMLElement;
  private readonly firstGroup: HTMLElement | null;

  constructor(form: HTMLElement, send: (event: FigureEvent) => void) {
    this.inputs = all<Input>("input[name], textarea[name]", form);
    this.buttons = all<HTMLButtonElement>("button[name]", form);
    this.notice = one("[data-slot=notice]", form);
    this.firstGroup = this.notice.parentElement;
    let typedIn: Input | undefined;
    let beforeTyping = "";
    const forward = ({ target, type }: Event) => {
      const input = target as Input;
      const settled = type === "change";
      const { name, value, validity } = input;
      if (validity.rangeOverflow && typedIn === input) {
        // Typing 60 passed through 6, which must not outlast the refusal of 60.
        send({ kind: "set", name, value: beforeTyping, settled: false });
      } else if (!settled && (input.type === "radio" || !validity.valid)) {
        return; // A half-typed number, such as a lone minus sign, is not yet a mistake.
      }
      echo(input);
      send({ kind: "set", name, value, settled, replaceable: !settled });
    };
    const remember = ({ target }: Event) => {
      const input = target as Input;
      if (input.validity?.valid) [typedIn, beforeTyping] = [input, input.value];
    };
    form.addEventListener("input", forward);
    form.addEventListener("change", forward);
    for (const type of ["focusin", "change"]) form.addEventListener(type, remember);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("click", (event) => {
      const name = nearest<HTMLButtonElement>(event, "button[name]")?.name;
      if (name === "reset") send({ kind: "link", values: {}, settled: true });
      else if (name) send({ kind: "press", name, settled: true });
    });
  }

  /** Show `values`, except in the controls that the reader has their hands on. */
  show(values: Record<string, string>, leave: (string | undefined)[] = []): void {
    for (const input of this.inputs) {
      const value = values[input.name];
      if (leave.includes(input.name)) continue;
      if (input.type === "radio") (input as HTMLInputElement).checked = input.value === value;
      else if (input.type === "number") input.value = value.replace(/\.0$/, "");
      else if (input.dataset.newline) input.value = value.replaceAll(input.dataset.newline, "\n");
      else input.value = value;
      echo(input);
    }
  }

  /** Buttons only look disabled, so that they keep the focus and no early press is lost. */
  flag(disabled: string[], rejected: string[]): void {
    for (const button of this.buttons) toggle(button, "aria-disabled", disabled);
    for (const input of this.inputs) toggle(input, "aria-invalid", rejected);
    // Among several groups, the reason for a refusal goes with the control that it is about.
    const refused = this.inputs.find((input) => input.name === rejected[0]);
    const group = refused?.closest(".controls") ?? this.firstGroup;
    if (group !== this.notice.parentElement) group?.append(this.notice);
  }
}

function toggle(element: Input | HTMLButtonElement, attribute: string, names: string[]): void {
  if (names.includes(element.name)) element.setAttribute(attribute, "true");
  else element.removeAttribute(attribute);
}

/** Print a slider's value beside it, and fill its track up to the thumb. */
function echo(input: Input): void {
  if (!(input instanceof HTMLInputElement) || input.type !== "range") return;
  const [low, high, value] = [Number(input.min), Number(input.max), input.valueAsNumber];
  const printed = value.toFixed(input.step.split(".")[1]?.length ?? 0).replace("-", "−");
  const setting = input.previousElementSibling;
  if (!setting || setting.textContent === printed) return;
  setting.textContent = printed;
  input.style.setProperty("--filled", String((value - low) / (high - low)));
}
