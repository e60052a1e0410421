// Passes Python's output on at once, until it becomes a flood that would drown the page in messages.

const BURST = 200;
const MS_PER_MESSAGE = 20;

export class Output {
  private held = "";
  /** How many messages may be sent now. It grows back with time, up to `BURST`. */
  private allowance = BURST;
  private countedAt = 0;

  constructor(private readonly send: (text: string) => void) {}

  write(text: string): void {
    const now = performance.now();
    this.allowance = Math.min(BURST, this.allowance + (now - this.countedAt) / MS_PER_MESSAGE);
    this.countedAt = now;
    this.held += text;
    if (this.allowance < 1) return;
    this.allowance--;
    this.flush();
  }

  flush(): void {
    if (this.held) this.send(this.held);
    this.held = "";
  }
}
