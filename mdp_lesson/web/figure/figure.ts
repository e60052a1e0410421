// One figure's conversation with Python: events queue up, and one request is out at a time.
import { one, onPress } from "../dom";
import { addressOf, type Link, linkIn, query, rememberLink } from "../page/address";
import { announce, copy, message, toast } from "../page/messages";
import { progress } from "../progress/store";
import { LoadError, type Python } from "../python/client";
import { engine } from "./engine";
import type { FigureEvent, Frame } from "./frame";
import type { Entrance, Panel } from "./panel";
import { FigureView } from "./view";

/** How long old numbers may outlast a change. A shorter wait would flicker during a drag. */
const PATIENCE_MS = 250;

export class LiveFigure {
  readonly name: string;
  readonly panels: Panel[];
  frame: Frame;
  private readonly view: FigureView;
  private readonly defaults: Frame["controls"];
  private queue: FigureEvent[] = [];
  private failed: FigureEvent[] = [];
  private isAsking = false;
  private unseenNotice = "";
  /** The worker that holds this figure's state, and the link from which another could. */
  private holder?: Python;
  private lastLink: Link;
  private patience?: ReturnType<typeof setTimeout>;

  constructor(readonly element: HTMLElement) {
    this.name = element.dataset.figure ?? "";
    this.frame = JSON.parse(one("script", element).textContent ?? "");
    this.defaults = this.frame.controls;
    this.lastLink = linkIn(query, this.name);
    this.view = new FigureView(element, (event) => this.send(event));
    this.panels = this.view.panels;
    this.view.show(this.frame, "still");
    this.view.controls.show({ ...this.defaults, ...this.lastLink });
    if (Object.keys(this.lastLink).length) this.markBusy();

    this.view.table.addEventListener("toggle", () => this.view.table.open && this.ask());
    onPress("retry", element, () => this.retry());
    onPress("copy-link", element, () => copy(addressOf(this.name), "copied", "copy-by-hand"));
    for (const type of ["pointerdown", "focusin"]) {
      element.addEventListener(type, () => engine.isWaitingForTouch && engine.start());
    }
    engine.addEventListener("start", () => this.resume());
    if (!engine.isWaitingForTouch) this.ask();
  }

  open(link: Link): void {
    this.send({ kind: "link", values: link, settled: true });
  }

  send(event: FigureEvent): void {
    // During a drag the latest value wins. Presses and finished acts are never dropped.
    const last = this.queue.at(-1);
    if (last?.replaceable && last.name === event.name) this.queue.pop();
    this.queue.push(event);
    this.failed = [];
    if (event.kind === "link") {
      this.view.controls.show({ ...this.defaults, ...event.values });
      rememberLink(this.name, event.values);
    } else if (event.kind === "set" && !this.holder) {
      rememberLink(this.name, { ...linkIn(query, this.name), [event.name ?? ""]: event.value });
    }
    this.markBusy();
    if (engine.isWaitingForTouch) engine.start();
    else this.ask();
  }

  reveal(): void {
    const card = one(".card", this.element);
    card.scrollIntoView({ block: "nearest" });
    card.focus({ preventScroll: true });
  }

  spotlight(term: string | null): void {
    for (const panel of this.panels) panel.spotlight(term);
  }

  /** The index of the first panel that draws `term`. */
  panelWith(term: string): number {
    const index = this.frame.panels.findIndex(({ marks }) => marks.some((m) => m.term === term));
    return Math.max(index, 0);
  }

  showsTerm(term: string): boolean {
    const box = this.panels[this.panelWith(term)]?.surface.getBoundingClientRect();
    return !box || (box.top > -box.height / 4 && box.bottom < innerHeight + box.height / 4);
  }

  private markBusy(): void {
    this.element.dataset.status = "busy";
    if (!this.holder) this.view.withdraw();
    else this.patience ??= setTimeout(() => this.view.withdraw(), PATIENCE_MS);
  }

  private async ask(): Promise<void> {
    const { python } = engine;
    if (!python) return this.fail(engine.failure);
    if (this.isAsking) return;
    const events = this.queue.splice(0);
    const restore: FigureEvent = { kind: "link", values: this.lastLink, settled: false };
    const request = {
      figure: this.name,
      events: python === this.holder ? events : [restore, ...events],
      table: this.view.table.open,
    };
    this.isAsking = true;
    try {
      const frame: Frame = JSON.parse(await python.call(JSON.stringify(request)));
      this.holder = python;
      this.receive(frame, events);
    } catch (error) {
      if (error instanceof LoadError) engine.giveUp(python, error);
      const isOwnFault = engine.python === python;
      if (isOwnFault) this.failed = events;
      else this.queue.unshift(...events);
      this.fail(isOwnFault ? error : engine.failure);
    }
    this.isAsking = false;
    const lacksTable = this.view.table.open && !request.table;
    const hasMoreToAsk = this.queue.length > 0 || lacksTable || engine.python !== python;
    if (engine.python && hasMoreToAsk) this.ask();
  }

  private receive(frame: Frame, events: FigureEvent[]): void {
    this.frame = frame;
    this.lastLink = frame.link;
    // A figure on its own, or a course that leaves a task out, does not set that task.
    const solved = frame.solved
      .map((task) => `${this.name}.${task}`)
      .filter((task) => document.querySelector(`[data-task="${task}"]`));
    const isNews = solved.length > 0 && progress.achieve(solved);
    if (isNews && progress.health === "fine") toast("task-done");
    // Withdrawn numbers come back only once they match the controls.
    frame.slots.notice ||= this.unseenNotice;
    const isOutdated = this.queue.length > 0 && "stale" in this.element.dataset;
    this.unseenNotice = isOutdated ? frame.slots.notice : "";
    if (isOutdated) return;

    clearTimeout(this.patience);
    this.patience = undefined;
    this.view.explainFailure();
    this.view.show(frame, entranceAfter(events.at(-1)));
    const typing = events.filter((event) => !event.settled && event.kind === "set");
    const inHand = [...typing, ...this.queue].map((event) => event.name);
    this.view.controls.show(frame.controls, [...inHand, ...frame.rejected]);
    this.element.dispatchEvent(new Event("frame"));
    if (this.queue.length) {
      this.markBusy();
      return;
    }

    this.element.dataset.status = "live";
    rememberLink(this.name, frame.link);
    if (events.at(-1)?.settled) announce(isNews ? message("task-done") : [], this.view.spoken());
  }

  private fail(error: unknown): void {
    if (!error) return;
    if (this.element.dataset.status === "busy") this.view.withdraw();
    this.element.dataset.status = "failed";
    if (error instanceof LoadError) this.view.explainFailure(error.kind, error.file);
    else this.view.explainFailure("exception", String(error).trim().split("\n").at(-1));
  }

  private retry(): void {
    if (engine.python) this.resume();
    else engine.start();
  }

  private resume(): void {
    this.queue.unshift(...this.failed.splice(0));
    this.view.explainFailure();
    this.element.dataset.status = "stale" in this.element.dataset ? "busy" : "preview";
    this.ask();
  }
}

/** A picture must keep up with a drag, so marks glide only after a click or a key. */
function entranceAfter(event?: FigureEvent): Entrance {
  if (!event) return "still";
  return event.settled ? "glide" : "play";
}
