// An exercise or a scratch cell. Its code runs when the reader asks, and at no other time.
import { all, one, onPress } from "../dom";
import { engine } from "../figure/engine";
import { figures } from "../figure/mount";
import { announce, message } from "../page/messages";
import { progress } from "../progress/store";
import { LoadError } from "../python/client";
import { Draft } from "./draft";
import { ReportView } from "./report";
import { type Request, runner } from "./runner";

const SLOW_MS = 3000;
const POLL_MS = 50;

/** Each cell ends in a <cell-ready>, so that stored code is in place before the first paint. */
export function mountCellsAsParsed(): void {
  class CellReady extends HTMLElement {
    connectedCallback(): void {
      new Cell(this.parentElement as HTMLElement);
    }
  }
  customElements.define("cell-ready", CellReady);
}

class Cell {
  private readonly name: string;
  private readonly draft: Draft;
  private readonly report: ReportView;
  /** Stands for the run under way. A run that finds another here has been given up. */
  private current?: Request;
  private slow?: ReturnType<typeof setTimeout>;

  constructor(private readonly element: HTMLElement) {
    this.name = element.dataset.cell ?? "";
    this.draft = new Draft(element, this.name);
    this.report = new ReportView(element);
    this.draft.addEventListener("typed", () => {
      this.report.markEdited();
      runner.warmUp(this.name);
    });
    this.draft.addEventListener("replaced", () => {
      this.abandon();
      this.report.clear();
    });
    element.addEventListener("run", () => this.run());
    onPress("run", element, () => this.run());
    onPress("stop", element, () => this.stop());
    if (/Mac|iP/.test(navigator.platform)) {
      for (const key of all("[data-modifier]", element)) key.textContent = "⌘";
    }
  }

  private async run(): Promise<void> {
    const request: Request = { cell: this.name, code: this.draft.code };
    this.current = request;
    this.enter("starting");
    this.report.begin();
    this.draft.markLine(null);
    try {
      request.controls = await this.world();
      if (this.current !== request) return;
      const reply = await runner.run(request, {
        onStart: () => this.enter("running"),
        onOutput: (text) => this.report.print(text),
      });
      if (this.current !== request) return;
      this.report.show(reply);
      if (this.draft.code === request.code) this.draft.markLine(reply.line);
      else this.report.markEdited();
      if (reply.outcome === "passed") progress.achieve([this.name]);
    } catch (error) {
      if (this.current !== request) return;
      this.explain(error as Error);
    }
    this.finish();
  }

  /** The controls of the figure that lends its world, once it has caught up with them. */
  private async world(): Promise<Request["controls"]> {
    const figure = figures.get(this.element.dataset.world ?? "");
    if (figure?.element.dataset.status === "busy" && engine.isWaitingForTouch) engine.start();
    while (figure?.element.dataset.status === "busy") {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
    }
    if (figure && "stale" in figure.element.dataset) {
      throw engine.failure ?? new LoadError("crashed");
    }
    return figure?.frame.controls;
  }

  private explain(error: Error): void {
    const isRunning = this.element.dataset.run !== "starting";
    if (error.name === "AbortError") {
      this.report.interrupt("stopped", "", message("stopped"));
    } else if (!(error instanceof LoadError) || (isRunning && error.kind === "crashed")) {
      const trace = error instanceof LoadError ? error.detail : error.message;
      this.report.interrupt("failed", "crashed", message("run-crashed"), trace);
    } else {
      const words = message("run-unavailable");
      words.append(" ", message(error.kind, error.file));
      this.report.interrupt("failed", error.kind, words);
    }
  }

  private stop(): void {
    if (!this.current) return;
    this.abandon();
    this.report.interrupt("stopped", "", message("stopped"));
    this.finish();
  }

  private abandon(): void {
    if (this.current) runner.stop();
    this.current = undefined;
    this.enter("idle");
  }

  private finish(): void {
    this.current = undefined;
    this.enter("idle");
    announce(this.report.spoken());
  }

  private enter(phase: "idle" | "starting" | "running" | "slow"): void {
    this.element.dataset.run = phase;
    const stop = one('[data-do="stop"]', this.element);
    if (phase === "idle") stop.setAttribute("aria-disabled", "true");
    else stop.removeAttribute("aria-disabled");
    clearTimeout(this.slow);
    if (phase === "running") this.slow = setTimeout(() => this.enter("slow"), SLOW_MS);
  }
}
