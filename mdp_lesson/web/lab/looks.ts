// The editor's styles. Its measures come from lab.css, where the <pre> that it replaces has them too.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const wash = (colour: string, percent: number) =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--theory)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--agent)" },
  { tag: tags.string, color: "var(--reward)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  {
    tag: [tags.function(tags.variableName), tags.function(tags.propertyName)],
    color: "var(--value)",
  },
  {
    tag: tags.function(tags.definition(tags.variableName)),
    color: "var(--value)",
    fontWeight: 600,
  },
]);

const layout = EditorView.theme({
  "&": { maxHeight: "var(--tallest)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "inherit", overflow: "auto" },
  ".cm-content, .cm-gutter": { minHeight: "var(--shortest)" },
  ".cm-content": { padding: "var(--inset) 0", caretColor: "var(--ink)" },
  ".cm-line": { padding: "0 var(--inset)" },
  ".cm-gutters": { border: "none", backgroundColor: "var(--code)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "var(--margin)", padding: "0 0.2em 0 0" },
  ".cm-activeLine": { backgroundColor: "transparent" },
  "&.cm-focused .cm-activeLine": { backgroundColor: wash("muted", 6) },
  "&.cm-focused .cm-matchingBracket": { background: "none", outline: "1px solid var(--muted)" },
  "&.cm-focused .cm-nonmatchingBracket": { background: "none" },
  ".cm-specialChar": { color: "var(--failure)" },
  "&.cm-editor .cm-line.cm-blamed": {
    backgroundColor: wash("failure", 8),
    boxShadow: "inset 3px 0 var(--failure)",
    textDecoration: "underline wavy var(--failure) 1px",
    textUnderlineOffset: "0.25em",
  },
});

export const looks = [syntaxHighlighting(colours), layout];
