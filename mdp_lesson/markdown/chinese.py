"""Mends two rules of CommonMark that assume spaces between words."""

from collections.abc import Iterable
from unicodedata import category, east_asian_width

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token

_SHARED_PUNCTUATION = "“”‘’…—·"


def chinese(md: MarkdownIt) -> None:
    md.inline.ruler.at("emphasis", _emphasis)
    md.core.ruler.push("join_lines", _join_lines)


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF"


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Beside a Chinese character, punctuation does not stop `**` from opening or closing."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
    if state.src[start] == "*" and (_is_wide(before) or _is_wide(after)):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _join_lines(state: StateCore) -> None:
    """A line that wraps inside Chinese text leaves no space."""
    for paragraph in state.tokens:
        words = paragraph.children or []
        if "\n" not in paragraph.content or not any(map(_is_wide, paragraph.content)):
            continue
        for index, token in enumerate(words):
            if token.type == "softbreak":
                before = _nearest((words[i] for i in range(index, -1, -1)), -1)
                after = _nearest((words[i] for i in range(index, len(words))), 0)
                token.hidden = _touch(before, after)


def _nearest(tokens: Iterable[Token], end: int) -> str:
    """The character at one end of the first token that shows something."""
    shown = next((token for token in tokens if token.content), None)
    return shown.content[end] if shown and shown.type == "text" else "x"


def _touch(*sides: str) -> bool:
    chinese_sides = [side for side in sides if _is_wide(side) or side in _SHARED_PUNCTUATION]
    return len(chinese_sides) == 2 or any(category(side)[0] == "P" for side in chinese_sides)
