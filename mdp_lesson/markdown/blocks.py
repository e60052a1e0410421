"""Groups one file's tokens into the blocks that a page is laid out from."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from ..errors import BuildError, Place
from ..source import read_text
from .parser import parse, parse_inline


class Directive(NamedTuple):
    named: bool = False
    """Its first line gives a name, the same in every language, instead of a title."""
    parts: tuple[str, ...] = ()
    """The `--- part` dividers that it must have."""


CALLOUTS = ("goals", "note", "key", "warning", "definition", "theorem", "example")
DIRECTIVES = {
    **dict.fromkeys(CALLOUTS, Directive()),
    "proof": Directive(),
    "question": Directive(parts=("answer",)),
    "task": Directive(named=True, parts=("hint", "answer")),
    "quiz": Directive(named=True),
    "exercise": Directive(named=True, parts=("hint", "answer")),
    "scratch": Directive(named=True),
}
DEEPEST = 8


@dataclass
class Block:
    kind: str
    """`prose`, `heading`, `equation`, `figure`, `option`, or the name of a directive."""
    place: Place
    name: str = ""
    """What must match across languages: a figure's name, a heading's tag, a list's length."""
    id: str = ""
    tokens: list[Token] = field(default_factory=list)
    """The prose itself, or a title or caption."""
    parts: dict[str, list["Block"]] = field(default_factory=dict)

    def __str__(self) -> str:
        words = ["" if self.kind == "prose" else self.kind, self.name, self.id and f"#{self.id}"]
        return " ".join(filter(None, words))


def read_blocks(path: Path) -> list[Block]:
    return _blocks(read_text(path), path)


@lru_cache(maxsize=64)  # After a save, `serve` parses only the file that changed.
def _blocks(text: str, path: Path) -> list[Block]:
    page = Block("page", Place(path, 1), parts={"body": []})
    opened = [page]
    for node in SyntaxTreeNode(parse(text, path)).children:
        tokens = node.to_tokens()
        place, inside = tokens[0].meta["place"], opened[-1]
        latest_part = inside.parts[next(reversed(inside.parts))]
        if node.type != "directive":
            latest_part.append(_plain(node, tokens, place))
        elif node.markup == "---":
            _divide(inside, node.info, place)
        elif node.info:
            latest_part.append(_open(node.info, node.content, place))
            opened.append(latest_part[-1])
            if len(opened) > DEEPEST + 1:
                raise BuildError(f"`:::` blocks nest at most {DEEPEST} deep", place)
        elif inside is page:
            raise BuildError("this `:::` has nothing to close", place)
        else:
            _close(opened.pop())
    if opened[-1] is not page:
        raise BuildError(f"this `::: {opened[-1].kind}` is never closed by `:::`", opened[-1].place)
    return page.parts["body"]


def _split_id(source: str) -> tuple[str, str]:
    match = re.search(r"\s*\{#([\w-]+)\}$", source)
    return (source[: match.start()], match[1]) if match else (source, "")


def _plain(node: SyntaxTreeNode, tokens: list[Token], place: Place) -> Block:
    if node.type == "heading":
        title, id = _split_id(tokens[1].content)
        return Block("heading", place, node.tag, id, parse_inline(title, place))
    if node.type == "equation":
        return Block("equation", place, id=_split_id(node.info)[1], tokens=tokens)
    match tokens[1].children if node.type == "paragraph" else None:
        case [Token(type="image", attrs={"src": str(src)}) as image] if src.startswith("figure:"):
            name = src.removeprefix("figure:")
            return Block("figure", place, name, f"fig-{name}", parse_inline(image.content, place))
    if node.type.endswith("list"):
        shape = f"list of {len(node.children)} items"
    elif node.type == "table":
        shape = f"table of {sum(token.type == 'tr_open' for token in tokens)} rows"
        shape += f" and {sum(token.type == 'th_open' for token in tokens)} columns"
    else:
        shape = node.type
    return Block("prose", place, shape, tokens=tokens)


def _open(kind: str, rest: str, place: Place) -> Block:
    if kind not in DIRECTIVES:
        raise BuildError(f"there is no `::: {kind}`; use one of {', '.join(DIRECTIVES)}", place)
    if not DIRECTIVES[kind].named:
        title, id = _split_id(rest)
        return Block(kind, place, "", id, parse_inline(title, place), {"body": []})
    if not re.fullmatch(r"[\w.-]+", rest):
        raise BuildError(f"write `::: {kind} NAME`, with a name that has no spaces", place)
    return Block(kind, place, rest, f"{kind}-{rest.replace('.', '-')}", parts={"body": []})


def _divide(block: Block, part: str, place: Place) -> None:
    if part in block.parts or part not in DIRECTIVES.get(block.kind, Directive()).parts:
        raise BuildError(f"`--- {part}` does not belong here, in a {block.kind}", place)
    block.parts[part] = []


def _close(block: Block) -> None:
    for part in DIRECTIVES[block.kind].parts:
        if not block.parts.get(part):
            raise BuildError(f"this {block.kind} needs a `--- {part}` part", block.place)
    if block.kind == "quiz":
        body = block.parts["body"]
        if not body or not body[-1].name.startswith("list"):
            raise BuildError("a quiz must end with its list of options", block.place)
        items = SyntaxTreeNode(body.pop().tokens).children[0].children
        block.parts["options"] = [_option(item) for item in items]
        if [option.name for option in block.parts["options"]].count("right") != 1:
            raise BuildError("a quiz needs exactly one option marked `[x]`", block.place)


def _option(item: SyntaxTreeNode) -> Block:
    """`- [x] answer` or `- [ ] answer`, followed by a quotation that explains it."""
    place = item.meta["place"]
    if [child.type for child in item.children] == ["paragraph", "blockquote"]:
        answer, why = item.children
        if match := re.fullmatch(r"\[([ xX])\] +(.+)", answer.children[0].content, re.DOTALL):
            reasons = [_plain(node, node.to_tokens(), node.meta["place"]) for node in why.children]
            verdict = "wrong" if match[1] == " " else "right"
            return Block(
                "option", place, verdict, "", parse_inline(match[2], place), {"why": reasons}
            )
    raise BuildError("write an option as `- [ ] answer`, then `  > why` on the next line", place)
