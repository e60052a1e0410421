"""Typesets a page's formulas in one run of KaTeX."""

import json
import re
from html import escape
from pathlib import Path

from .cache import cached
from .errors import BuildError, Place
from .toolchain import run_node

_SCRIPT = Path(__file__).with_name("katex.mjs")
_LOCK = Path(__file__).parent / "web" / "package-lock.json"
_typeset: dict[tuple[str, bool], str] = {}
"""All that this process has typeset, so that an edit costs only its own formulas."""


class Typesetter:
    """Hands out a stand-in for each formula, and swaps them all once the page is written."""

    def __init__(self) -> None:
        self._formulas: dict[tuple[str, bool], tuple[int, Place]] = {}

    def defer(self, tex: str, place: Place, display: bool = False) -> str:
        index, _ = self._formulas.setdefault((tex, display), (len(self._formulas), place))
        return f"\0{index}\0"

    def fill(self, html: str) -> str:
        if new := [formula for formula in self._formulas if formula not in _typeset]:
            key = [json.dumps(new).encode(), _SCRIPT.read_bytes(), _LOCK.read_bytes()]
            answers = cached("katex", key, lambda: json.dumps(run_node(_SCRIPT, new)).encode())
            for formula, answer in zip(new, json.loads(answers), strict=True):
                if "error" in answer:
                    cause = f"KaTeX cannot read this formula: {answer['error']}"
                    raise BuildError(cause, self._formulas[formula][1])
                _typeset[formula] = _tidy(answer["html"])
        in_order = [_typeset[formula] for formula in self._formulas]
        return re.sub(r"\0(\d+)\0", lambda stand_in: in_order[int(stand_in[1])], html)


def linked(tex: str, address: str) -> str:
    """TeX that leads to `address` when clicked. Hexadecimal carries it safely through KaTeX."""
    return rf"\htmlData{{address={address.encode().hex()}}}{{{tex}}}"


def _tidy(html: str) -> str:
    html = re.sub(
        r"<annotation .*?</annotation>|</?semantics>| xmlns=\S+?MathML\"", "", html, flags=re.S
    )
    return re.sub(
        r'data-address="(\w+)"',
        lambda hexadecimal: f'data-address="{escape(bytes.fromhex(hexadecimal[1]).decode())}"',
        html,
    )
