// A cell's code, kept in step with its editor and with the reader's stored progress.
import { all, one, onPress } from "../dom";
import { announce, message } from "../page/messages";
import { progress } from "../progress/store";
import type { CodeEditor } from "./editor";

/** Fires `typed` when the reader changes the code, and `replaced` when anything else does. */
export class Draft extends EventTarget {
  code: string;
  /** It has its methods only once the editor's script has arrived. */
  private readonly editor: HTMLElement & Partial<CodeEditor>;
  private readonly starter: string;
  /** What "Start over" took away, until the next change. */
  private discarded?: string;

  constructor(
    private readonly element: HTMLElement,
    private readonly name: string,
  ) {
    super();
    this.editor = one("code-editor", element);
    this.code = this.starter = one("pre", this.editor).textContent ?? "";
    this.follow();
    progress.addEventListener("change", () => this.follow());
    this.editor.addEventListener("edit", (event) => {
      this.keep((event as CustomEvent<string>).detail);
      this.save();
      this.dispatchEvent(new Event("typed"));
    });
    onPress("restart", element, () => this.startOver());
  }

  markLine(line: number | null): void {
    this.editor.markLine?.(line);
  }

  /** Another tab, an import or a clearing may have changed what is stored. */
  private follow(): void {
    const stored = progress.current.code[this.name] ?? this.starter;
    if (stored !== this.code) this.replace(stored);
  }

  private startOver(): void {
    const { code, discarded } = this;
    if (discarded === undefined && code === this.starter) return;
    this.replace(discarded ?? this.starter, discarded === undefined ? code : undefined);
    this.save();
    if (discarded === undefined) announce(message("started-over"));
  }

  private replace(code: string, discarded?: string): void {
    this.keep(code, discarded);
    one("pre", this.editor).textContent = code;
    this.editor.replace?.(code);
    this.dispatchEvent(new Event("replaced"));
  }

  private keep(code: string, discarded?: string): void {
    this.code = code;
    this.discarded = discarded;
    for (const words of all("[data-offer]", this.element)) {
      words.hidden = (words.dataset.offer === "undo") === (discarded === undefined);
    }
  }

  private save(): void {
    progress.add({ code: { [this.name]: this.code } });
  }
}
