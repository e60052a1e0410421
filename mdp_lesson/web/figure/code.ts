// The copy button of a figure's `Code` part.
import { one, onPress } from "../dom";
import { announce, message, toast } from "../page/messages";

export function offerCopy(source: HTMLElement): void {
  onPress("copy-code", source, async () => {
    const code = one("pre", source);
    one<HTMLDetailsElement>("details", source).open = true;
    let outcome = "code-copied";
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
    } catch {
      getSelection()?.selectAllChildren(code);
      outcome = "code-selected";
    }
    toast(outcome);
    announce(message(outcome));
  });
}
