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
  /** The name under which the code that "Start over" took away is stored. */
  private readonly bin: string;

  constructor(
    private readonly element: HTMLElement,
    private readonly name: string,
  ) {
    super();
    this.bin = `${name}.discarded`;
    this.editor = one("code-editor", element);
    this.code = this.starter = one("pre", this.editor).textContent ?? "";
    this.follow();
    progress.addEventListener("change", () => this.follow());
    this.editor.addEventListener("edit", (event) => {
      this.code = (event as CustomEvent<string>).detail;
      progress.add({ code: { [name]: this.code } });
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
    const offer = this.discarded ? "undo" : "reset";
    for (const words of all("[data-offer]", this.element)) {
      words.hidden = words.dataset.offer !== offer;
    }
  }

  /** The code that can be brought back, for as long as the starter stands untouched. */
  private get discarded(): string | undefined {
    return this.code === this.starter ? progress.current.code[this.bin] : undefined;
  }

  private startOver(): void {
    const { name, bin, code, starter, discarded } = this;
    if (discarded) {
      progress.add({ code: { [name]: discarded } });
    } else if (code !== starter) {
      progress.add({ code: { [name]: starter, [bin]: code } });
      announce(message("started-over"));
    }
  }

  private replace(code: string): void {
    this.code = code;
    one("pre", this.editor).textContent = code;
    this.editor.replace?.(code);
    this.dispatchEvent(new Event("replaced"));
  }
}
