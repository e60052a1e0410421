// CodeMirror as <code-editor>, in a script of its own. It lives in a shadow root, where it styles
// itself with constructed sheets, which a strict Content-Security-Policy allows.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { Annotation, Compartment, EditorState, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { all, nextFrame, one } from "../dom";
import { looks } from "./looks";

let latest: Promise<unknown> = Promise.resolve();

const fromOutside = Annotation.define<true>();
const blame = StateEffect.define<number | null>();

/** The line that a traceback ends on, until the code changes. */
const blamedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { docChanged, effects, newDoc }) {
    const effect = effects.find((each) => each.is(blame));
    if (!effect?.value) return effect || docChanged ? Decoration.none : marks;
    const { from } = newDoc.line(Math.min(effect.value, newDoc.lines));
    return Decoration.set(Decoration.line({ class: "cm-blamed" }).range(from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Left to itself, Chromium copies the old text's colour in an inline style, which a CSP reports. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data || view.state.selection.main.empty) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type" });
    return true;
  },
});

/** Starts from the <pre> inside it. Fires `edit`, with the code as its detail, and `run`. */
export class CodeEditor extends HTMLElement {
  private readonly label = new Compartment();
  private made?: EditorView;

  constructor() {
    super();
    // A frame each: making and measuring all of a page's editors at once would block it.
    latest = latest.then(nextFrame).then(() => new Promise((resolve) => setTimeout(resolve)));
    latest.then(() => this.view);
  }

  private get view(): EditorView {
    this.made ??= this.make();
    return this.made;
  }

  private make(): EditorView {
    const root = this.attachShadow({ mode: "open" });
    const behaviour = this.hasAttribute("readonly")
      ? EditorState.readOnly.of(true)
      : this.editing();
    addEventListener("restyle", () => {
      this.view.dispatch({ effects: this.label.reconfigure(this.named()) });
    });
    return new EditorView({
      doc: one("pre", this).textContent ?? "",
      root,
      parent: root,
      extensions: [pythonLanguage, looks, behaviour, this.label.of(this.named())],
    });
  }

  /** Put other code in, as one step that Ctrl+Z undoes. */
  replace(code: string): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: code },
      annotations: [fromOutside.of(true), isolateHistory.of("full")],
    });
  }

  markLine(line: number | null): void {
    this.view.dispatch({ effects: blame.of(line) });
  }

  /** Tab is left to the browser, so that it always leads out of the editor. */
  private editing() {
    const run = () => this.dispatchEvent(new Event("run", { bubbles: true }));
    const runKeys = ["Ctrl-Enter", "Meta-Enter"].map((key) => ({ key, run }));
    return [
      keymap.of([...runKeys, ...defaultKeymap, ...historyKeymap]),
      lineNumbers(),
      history(),
      typingOverSelection,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      highlightActiveLine(),
      highlightSpecialChars(),
      blamedLine,
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged || transactions.some((each) => each.annotation(fromOutside))) return;
        this.dispatchEvent(new CustomEvent("edit", { detail: state.doc.toString() }));
      }),
    ];
  }

  /** An id cannot be referred to across a shadow root, so the label is copied in. */
  private named() {
    const label = one("[data-label]", this).cloneNode(true) as HTMLElement;
    for (const other of all(`.t:not([lang="${document.documentElement.lang}"])`, label)) {
      other.remove();
    }
    return EditorView.contentAttributes.of({
      "aria-label": label.textContent ?? "",
      tabindex: "0",
    });
  }
}

customElements.define("code-editor", CodeEditor);
