// The worker that runs readers' code. It serves one cell, and is replaced for any other, so that
// nothing one cell does can reach another's check.
import { one } from "../dom";
import type { Frame } from "../figure/frame";
import { type Python, startPython } from "../python/client";

/** The most characters of output that a run may show. */
export const ROOM = 10_000;
const MOST_MEMORY = 512 * 2 ** 20;

export interface Request {
  cell: string;
  code: string;
  /** The controls of the figure that lends its world to a scratch cell. */
  controls?: Frame["controls"];
}

export interface Reply {
  outcome: "passed" | "failed" | "ran";
  verdict: string;
  finding: string;
  line: number | null;
  texts: Record<string, string>;
  frame: Frame | null;
}

interface Listener {
  onStart(): void;
  onOutput(text: string): void;
}

class Runner {
  private python?: Python;
  private cell = "";
  private listener?: Listener;

  /** Get Python ready for a cell that is being typed in, unless that would end a run. */
  warmUp(cell: string): void {
    if (!this.listener) this.pythonFor(cell);
  }

  /** Ends any run under way. Rejects as `Python.call` does. */
  async run(request: Request, listener: Listener): Promise<Reply> {
    if (this.listener) this.stop();
    const python = this.pythonFor(request.cell);
    this.listener = listener;
    try {
      await python.ready;
      listener.onStart();
      // One more character than fits tells the cell that there was more.
      const reply: Reply = JSON.parse(
        await python.call(JSON.stringify({ ...request, room: ROOM + 1 })),
      );
      // A worker never gives memory back.
      if (reply.finding === "MemoryError") this.stop();
      return reply;
    } catch (error) {
      if (this.python === python) this.stop();
      throw error;
    } finally {
      if (this.listener === listener) this.listener = undefined;
    }
  }

  stop(): void {
    this.python?.stop();
    this.python = this.listener = undefined;
  }

  private pythonFor(cell: string): Python {
    if (cell !== this.cell) this.stop();
    this.cell = cell;
    if (this.python) return this.python;
    const python = startPython(JSON.parse(one("#lab-runtime").textContent ?? ""), {
      entry: "mdp_kit.lab.host",
      mostMemory: MOST_MEMORY,
      onOutput: (text) => this.listener?.onOutput(text),
    });
    // A warm-up that fails must not be held against the next run.
    python.ready.catch(() => this.python === python && !this.listener && this.stop());
    this.python = python;
    return python;
  }
}

export const runner = new Runner();
