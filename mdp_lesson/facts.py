"""Works out the numbers that a page quotes, and checks the claims that it makes."""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from math import isfinite
from numbers import Integral, Real
from typing import Any, NamedTuple

from mdp_kit import Figure, number
from mdp_kit.book import PACKAGE

from .errors import BuildError, Place
from .figures import Scripts
from .source import blaming, read_text


class Quote(NamedTuple):
    text: str
    figure: str | None
    """The figure that it came from, if it came from exactly one state of one figure."""
    link: dict[str, str]
    """The controls of that state."""


class Facts:
    """A page's expressions see every figure by name, and whatever `facts/PAGE.py` defines."""

    def __init__(self, page: str, scripts: Scripts) -> None:
        self.scripts = scripts
        self.folder = scripts.course.folder
        self.path = self.folder / "facts" / f"{page}.py"
        self.names: dict[str, Any] = {}
        self._quotes: dict[str, Quote] = {}
        self._verdicts: dict[str, bool] = {}
        if self.path.exists():
            read_text(self.path)
            with blaming(self.folder, Place(self.path, 1)):
                self.names = vars(import_module(f"{PACKAGE}.facts.{page}"))

    def quote(self, source: str, place: Place) -> Quote:
        """Evaluate `expression` or `expression:format`."""
        if source not in self._quotes:
            self._quotes[source] = self._evaluate(source, place)
        return self._quotes[source]

    def holds(self, claim: str, place: Place) -> bool:
        """Whether the claim's function returns true. One that breaks down does not hold."""
        check: Callable[[], bool] | None = self.names.get(claim)
        if not callable(check):
            raise BuildError(f"{self.path} has no function `{claim}` to check this claim", place)
        if claim not in self._verdicts:
            try:
                self._verdicts[claim] = bool(check())
            except Exception:
                self._verdicts[claim] = False
        return self._verdicts[claim]

    def _evaluate(self, source: str, place: Place) -> Quote:
        expression, spec = re.split(r":(?=[^:()\[\]'\"]*$)|$", source, maxsplit=1)
        states: list[tuple[str, Figure]] = []

        def state_of(name: str, /, **controls: Any) -> Figure:
            states.append((name, self.scripts.get(name, place).kind(**controls)))
            return states[-1][1]

        figures = {name: partial(state_of, name) for name in self.scripts.names}
        with blaming(self.folder, place):
            text = _format(eval(f"({expression})", {**self.names, **figures}), spec.strip())
        if len(states) != 1:
            return Quote(text, None, {})
        return Quote(text, states[0][0], states[0][1].link())


def _format(value: Any, spec: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Real) or not isfinite(value):
        raise ValueError(f"this gives {value!r}, which is not a number to quote")
    if isinstance(value, Integral):
        return number(int(value), spec or "d")
    return number(float(value), spec or ".2f")
