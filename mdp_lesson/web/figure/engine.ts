// The one Python worker behind all the figures of a page.
import { all } from "../dom";
import { enqueue } from "../page/queue";
import { type Python, startPython } from "../python/client";
import { settings } from "../settings";

type Phase = "waiting" | "loading" | "starting" | "ready" | "failed";

/** Fires `start` each time a worker is started. A new worker knows nothing of the old one's state. */
class Engine extends EventTarget {
  python?: Python;
  /** Why the last worker was given up. */
  failure?: unknown;
  private percent = "";

  startUnlessSavingData(): void {
    const { connection } = navigator as { connection?: { saveData?: boolean } };
    if (connection?.saveData) this.enter("waiting");
    else this.start();
  }

  start(): void {
    if (this.python) return;
    this.enter("loading");
    const python = startPython(settings.runtime, {
      entry: "mdp_kit.host",
      onProgress: (loaded, total) => this.python === python && this.report(loaded, total),
    });
    this.python = python;
    python.ready.then(
      () => {
        this.enter("ready");
        enqueue(python.allowChores);
      },
      (error) => this.giveUp(python, error),
    );
    this.dispatchEvent(new Event("start"));
  }

  giveUp(python: Python, failure: unknown): void {
    if (this.python !== python) return;
    console.error(failure);
    python.stop();
    this.python = undefined;
    this.failure = failure;
    this.enter("failed");
  }

  get isReady(): boolean {
    return document.documentElement.dataset.python === "ready";
  }

  get isWaitingForTouch(): boolean {
    return document.documentElement.dataset.python === "waiting";
  }

  private enter(phase: Phase): void {
    document.documentElement.dataset.python = phase;
  }

  private report(loaded: number, total: number): void {
    const percent = `${Math.floor((100 * loaded) / total)}%`;
    if (this.isReady || percent === this.percent) return;
    this.percent = percent;
    for (const element of all("[data-percent]")) element.textContent = percent;
    if (loaded >= total) this.enter("starting");
  }
}

export const engine = new Engine();
