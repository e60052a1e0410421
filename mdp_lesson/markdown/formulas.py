"""Syntax for formulas and for computed numbers."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, lheading
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline

QUOTE = re.compile(r"@\{((?:[^{}]|\{[^{}]*\})*)\}")
"""A computed number: `@{expression}`."""

_TEX = r"(?:\\.|[^$\\])"
_INLINE = re.compile(
    rf"\$\$({_TEX}+?)\$\$"
    # A price is not maths: the closing dollar hugs its formula and no digit follows it.
    rf"|\$(?!\s)({_TEX}+?)(?<!\s)\$(?!\d)"
    rf"|(?<!\d)\$ ({_TEX}+?) \$(?! ?\d)"
    r"|\\\((.+?)\\\)|\\\[(.+?)\\\]",
    re.DOTALL,
)
_CLOSERS = {"$$": "$$", r"\[": r"\]"}
_HIDDEN_BAR = "\ue000"


def formulas(md: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "equation", _equation, {"alt": interrupts})
    md.block.ruler.at("lheading", _underlined_heading)
    md.inline.ruler.before("escape", "formula", _formula)
    md.core.ruler.before("block", "hide_bars", _hide_bars)
    md.core.ruler.after("block", "restore_bars", _restore_bars)


def _formula(state: StateInline, silent: bool) -> bool:
    for kind, pattern in (("formula", _INLINE), ("quote", QUOTE)):
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                token = state.push(kind, "", 0)
                token.content, token.markup = match[match.lastindex or 0], match[0][:2]
            state.pos = match.end()
            return True
    if state.src.startswith("@{", state.pos) and not silent:
        state.push("mistake", "", 0).content = "this `@{` is never closed by `}`"
        state.pos += 2
        return True
    return False


def _equation(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    closer = _CLOSERS.get(line(first)[:2])
    if closer is None or state.is_code_block(first):
        return False
    if silent and _leaves_open(state.getLines(state.line, first, 0, False)):
        return False  # This closes a formula that opened among words.
    last, source = first, line(first)[2:]
    while closer not in source and last + 1 < end and not state.isEmpty(last + 1):
        last += 1
        source += "\n" + line(last)
    tex, closed, rest = source.partition(closer)
    if not re.fullmatch(r"\s*(\{#[\w-]+\})?\s*", rest):
        return False  # Words follow on the line, so the inline rule takes it.
    if not silent:
        token = state.push("equation" if closed else "mistake", "", 0)
        unclosed = f"this formula is not closed by `{closer}` before the next blank line"
        token.content = tex.strip() if closed else unclosed
        token.info, token.map = rest.strip(), [first, last + 1]
        state.line = last + 1
    return True


def _underlined_heading(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A lone `=` inside a formula that opened among words underlines nothing."""
    known = len(state.tokens)
    if not lheading(state, first, end, silent):
        return False
    if not _leaves_open(state.tokens[-2].content):
        return True
    del state.tokens[known:]
    state.line = first
    return False


def _leaves_open(words: str) -> bool:
    outside_code = re.sub(r"`[^`]*`", "", words)
    return outside_code.count("$$") % 2 == 1 or outside_code.rfind("\\[") > outside_code.rfind(
        "\\]"
    )


def _hide_bars(state: StateCore) -> None:
    """Tables split on `|` before anything inside a cell is read."""
    spans = re.compile(f"{_INLINE.pattern}|{QUOTE.pattern}")
    lines = (
        spans.sub(lambda span: span[0].replace("|", _HIDDEN_BAR), line) if "|" in line else line
        for line in state.src.split("\n")
    )
    state.src = "\n".join(lines)


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_HIDDEN_BAR, "|")
