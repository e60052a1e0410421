"""Works out the numbers that a page quotes, and checks the claims that it makes."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from importlib import import_module
from math import isfinite
from numbers import Integral, Real
from typing import Any, NamedTuple

from mdp_kit import Figure, number
from mdp_kit.book import PACKAGE

from .errors import BuildError, Place
from .figures import Scripts
from .source import blaming, explain, read_text

_UNANSWERABLE = (ValueError, LookupError, ArithmeticError, StopIteration)
"""How a well-formed expression fails once the floor or the defaults have changed under it."""


class Quote(NamedTuple):
    text: str
    figure: str | None
    """The figure that it came from, if it came from exactly one state of one figure."""
    link: dict[str, str]
    """The controls of that state."""
    trouble: str = ""
    """Why there is no such number any more."""


class Facts:
    """A page's expressions see every figure by name, and whatever `facts/PAGE.py` defines."""

    def __init__(self, page: str, scripts: Scripts) -> None:
        self.scripts = scripts
        self.folder = scripts.course.folder
        self.path = self.folder / "facts" / f"{page}.py"
        self.names: dict[str, Any] = {}
        self._quotes: dict[str, Quote] = {}
        self._objections: dict[str, str] = {}
        if self.path.exists():
            read_text(self.path)
            with blaming(self.folder, Place(self.path, 1)):
                self.names = vars(import_module(f"{PACKAGE}.facts.{page}"))

    def quote(self, source: str, place: Place) -> Quote:
        """Evaluate `expression` or `expression:format`."""
        if source not in self._quotes:
            with blaming(self.folder, place):
                self._quotes[source] = self._evaluate(source, place)
        return self._quotes[source]

    def objection(self, claim: str, place: Place) -> str:
        """Nothing if the claim's function returns true. One that breaks down does not hold."""
        check: Callable[[], bool] | None = self.names.get(claim)
        if not callable(check):
            raise BuildError(f"{self.path} has no function `{claim}` to check this claim", place)
        if claim not in self._objections:
            try:
                self._objections[claim] = "" if check() else "no longer holds"
            except Exception as error:
                self._objections[claim] = f"no longer holds ({explain(error)})"
        return self._objections[claim]

    def _evaluate(self, source: str, place: Place) -> Quote:
        expression, spec = re.split(r":(?=[^:()\[\]'\"]*$)|$", source, maxsplit=1)
        states: list[tuple[str, Figure]] = []

        def state_of(name: str, /, **controls: Any) -> Figure:
            states.append((name, self.scripts.get(name, place).kind(**controls)))
            return states[-1][1]

        figures = {name: partial(state_of, name) for name in self.scripts.names}
        try:
            value = eval(f"({expression})", {**self.names, **figures})
        except _UNANSWERABLE as error:
            return Quote("?", None, {}, explain(error))
        if value is None or (isinstance(value, Real) and not isfinite(value)):
            return Quote("?", None, {}, f"it gives {value}")
        text = _format(value, spec.strip())
        if len(states) != 1:
            return Quote(text, None, {})
        return Quote(text, states[0][0], states[0][1].link())


facts_of = lru_cache(maxsize=16)(Facts)
"""What has been worked out lasts as long as the scripts do: in `serve`, across text edits."""


def _format(value: Any, spec: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"this gives a {type(value).__name__}, which is not a number to quote")
    if isinstance(value, Integral):
        return number(int(value), spec or "d")
    return number(float(value), spec or ".2f")
