"""The class that every exercise extends, and the mistakes that it can foresee."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..scene import Panel
from ..words import Label, Text, number

Problem = dict[str, Any]
"""The arguments of one call, in order: numbers and plain lists."""


class Trial(NamedTuple):
    """One call of the reader's function."""

    problem: Problem
    answer: Any
    expected: Any
    wrong: Any
    """Which entries of the answer are wrong."""
    printed: str


class Mistake(NamedTuple):
    """A wrong counterpart of `expected`. Code that agrees with it on every problem made it."""

    name: str
    advice: Text
    expected: Callable[..., Any]


class Symptom(NamedTuple):
    """A mistake that has no single wrong answer, and is known by a pattern in the trials."""

    name: str
    advice: Text
    shows: Callable[[list[Trial]], bool]


class Exercise:
    """The file also defines the solution: a function with the file's own name."""

    title: ClassVar[Label]
    starter: ClassVar[str]
    tolerance: ClassVar[float] = 1e-6
    mistakes: ClassVar[Sequence[Mistake | Symptom]] = ()
    """The first that fits is named."""

    pictured: ClassVar[Sequence[Problem]]
    """The problems whose answers are drawn. They are checked too, after the random ones."""
    places: ClassVar[Sequence[Label]]
    """A name for each number in those answers."""
    caption: ClassVar[Label]

    def problems(self, rng: Random) -> Iterable[Problem]:
        """Fresh problems, smallest first."""
        raise NotImplementedError(f"{type(self).__name__} needs a problems method")

    def expected(self, *arguments: Any, **named: Any) -> Any:
        """What answers to a problem are held against."""
        raise NotImplementedError(f"{type(self).__name__} needs an expected method")

    def draw(self, answers: Any, right: Any, wrong: Any) -> Panel:
        """One side of the picture, from flat arrays with an entry for each of `places`.

        `answers` is None if there is nothing to draw yet. Take scales from `right`, so that the
        two sides can be compared, and frame the entries that are `wrong`.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a draw method")

    def example(self, expected: Any) -> Any:
        """A right answer. Override this and `misses` where there can be several."""
        return expected

    def misses(self, answer: Any, expected: Any, tolerance: float) -> Any:
        """Which entries of `answer` are wrong."""
        return ~(np.abs(answer - expected) <= tolerance)

    def show(self, entry: float) -> Label:
        """One entry of an answer, for the picture's table."""
        return number(entry, ".4g")
