"""CommonMark with tables, formulas, directive lines and Chinese line breaking."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from ..errors import BuildError, Place
from .chinese import chinese
from .formulas import formulas

_DIRECTIVE = re.compile(r"(?P<marker>:::+|---(?=[ \t]+[a-z]+\s*$))\s*(?P<kind>[\w-]*)(?P<rest>.*)")


def _directive(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`::: kind rest` opens a block, `--- part` divides it and `:::` closes it."""
    match = _DIRECTIVE.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    if match is None or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("directive", "", 0)
        token.markup, token.info, token.map = match["marker"][:3], match["kind"], [line, line + 1]
        token.content = match["rest"].strip()
        state.line = line + 1
    return True


PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").use(formulas).use(chinese)
PARSER.block.ruler.before(
    "table", "directive", _directive, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)


def parse(text: str, path: Path) -> list[Token]:
    """The file's tokens, each with its place in `meta`."""
    return _locate(PARSER.parse(text), Place(path, 1))


def parse_inline(source: str, place: Place) -> list[Token]:
    return _locate(PARSER.parseInline(source), place)


def _locate(tokens: list[Token], start: Place) -> list[Token]:
    first = line = start.line or 1
    for token in tokens:
        line = first + token.map[0] if token.map else line
        place = token.meta["place"] = Place(start.path, line)
        if token.type == "mistake":
            raise BuildError(token.content, place)
        if token.type == "directive" and token.level:
            raise BuildError("a `:::` line cannot be inside a list or quotation", place)
        _locate(token.children or [], place)
        if token.type.endswith("break"):
            line += 1
        elif token.type in ("formula", "quote"):
            line += token.content.count("\n")
    return tokens
