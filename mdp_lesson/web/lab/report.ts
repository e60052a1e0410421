// Shows what a run had to say: the verdict, boxes of plain text, and an exercise's picture.
import { all, one } from "../dom";
import type { Frame } from "../figure/frame";
import { SceneView } from "../figure/scene";
import { copyOf } from "../page/messages";
import { inert } from "./inert";
import { type Reply, ROOM } from "./runner";

export class ReportView {
  private readonly report: HTMLElement;
  private readonly verdict: HTMLElement;
  private readonly picture?: { view: SceneView; blank: Frame };
  private printed = "";

  constructor(private readonly element: HTMLElement) {
    this.report = one(".report", element);
    this.verdict = one("[data-verdict]", element);
    const comparison = element.querySelector<HTMLElement>(".comparison");
    if (!comparison) return;
    const slots = all("[data-slot]", comparison).map((slot) => [slot.dataset.slot, slot.innerHTML]);
    const frame = JSON.parse(one("script", comparison).textContent ?? "");
    const blank = { ...frame, slots: Object.fromEntries(slots) };
    this.picture = { view: new SceneView(comparison), blank };
    this.picture.view.show(blank, "still");
  }

  /** The last report stays, faded, so that the page does not jump with every run. */
  begin(): void {
    this.printed = "";
  }

  print(text: string): void {
    if (this.printed.length > ROOM) return;
    this.printed += text;
    this.fill("printed", this.printed);
  }

  show({ outcome, finding, verdict, texts, frame }: Reply): void {
    this.verdict.innerHTML = inert(verdict);
    this.present(outcome, finding, texts);
    if (!frame) return;
    const slots = Object.entries(frame.slots).map(([name, html]) => [name, inert(html)]);
    this.picture?.view.show({ ...frame, slots: Object.fromEntries(slots) }, "glide");
  }

  /** The run ended with no reply. What it printed until then stays. */
  interrupt(outcome: "stopped" | "failed", finding: string, words: Node, trace = ""): void {
    this.verdict.replaceChildren(words);
    this.present(outcome, finding, { printed: this.printed, trace });
    this.picture?.view.show(this.picture.blank, "still");
  }

  clear(): void {
    this.present("", "", {});
    this.picture?.view.show(this.picture.blank, "still");
  }

  markEdited(): void {
    one(".edited", this.report).hidden = false;
  }

  spoken(): Node[] {
    return copyOf(this.verdict);
  }

  private present(outcome: string, finding: string, texts: Reply["texts"]): void {
    Object.assign(this.element.dataset, { outcome, finding });
    this.report.hidden = !outcome;
    one(".edited", this.report).hidden = true;
    for (const { dataset } of all("[data-box]", this.element)) {
      this.fill(dataset.box ?? "", texts[dataset.box ?? ""] ?? "");
    }
  }

  private fill(name: string, text: string): void {
    const box = one(`.box.${name}`, this.element);
    const cut = box.querySelector<HTMLElement>(".cut");
    box.hidden = !text;
    one("pre", box).textContent = cut ? text.slice(0, ROOM) : text;
    if (cut) cut.hidden = text.length <= ROOM;
  }
}
