"""What a figure declares besides its controls: buttons, gestures, results and tasks."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from types import MethodType, SimpleNamespace
from typing import Any, Literal, NamedTuple, TypeVar

from .words import Label, number

T = TypeVar("T")

derived = cached_property
"""Marks a value computed from the state. It is kept until any of the state is assigned."""


class Gesture(NamedTuple):
    """What the reader did on a target, in the logical coordinates of its panel."""

    phase: Literal["tap", "down", "move", "up", "arrow", "enter"]
    x: float = 0
    y: float = 0
    dx: int = 0
    """With `arrow`: −1 for left and 1 for right."""
    dy: int = 0
    """With `arrow`: −1 for up and 1 for down."""


class Move(SimpleNamespace):
    """One finished act of the reader: `cause`, and each control and result as it left them."""


Step = Mapping[str, Any] | str | tuple[str, Gesture]
"""One act in a script: controls to set, a button to press, or a gesture on a target."""


class Method:
    """A method that the page knows by name, and that Python can still call as usual."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def __get__(self, figure: object, owner: type) -> Any:
        return self if figure is None else MethodType(self.function, figure)


class Handler(Method):
    """Receives the gestures made on the target of the same name."""


class Button(Method):
    label: Label
    primary: bool
    enabled: Callable[[Any], bool]


class Task(Method):
    solution: Callable[[Any], Iterable[Step]]


class Result(cached_property[T]):
    label: Label
    term: str | None
    spec: str
    words: Mapping[Any, Label]

    def show(self, value: Any) -> Label:
        """The rounded or worded form of `value`."""
        if value in self.words:
            return self.words[value]
        return "—" if value is None else number(value, self.spec)


def gesture(function: Callable[[Any, Gesture], None]) -> Handler:
    """Handle the gestures on the target that has this method's name."""
    return Handler(function)


def button(
    label: Label, *, primary: bool = False, enabled: Callable[[Any], bool] = lambda figure: True
) -> Callable[[Callable[[Any], None]], Button]:
    """Give this method a button. A press does nothing while `enabled(figure)` is false."""

    def declare(function: Callable[[Any], None]) -> Button:
        member = Button(function)
        member.label, member.primary, member.enabled = label, primary, enabled
        return member

    return declare


def result(
    label: Label,
    spec: str = ".2f",
    *,
    term: str | None = None,
    words: Mapping[Any, Label] | None = None,
) -> Callable[[Callable[[Any], T]], Result[T]]:
    """Show this derived value as an `<output>`, rounded by `spec` or put into `words`."""

    def declare(function: Callable[[Any], T]) -> Result[T]:
        member = Result(function)
        member.label, member.spec, member.term, member.words = label, spec, term, words or {}
        return member

    return declare


def task(
    solution: Iterable[Step] | Callable[[Any], Iterable[Step]],
) -> Callable[[Callable[[Any, list[Move]], bool]], Task]:
    """A predicate on the figure and the reader's moves. It ticks when a move makes it true.

    The build replays `solution` (steps, or a function from the default figure to steps) to
    learn whether the task can still be done.
    """

    def declare(function: Callable[[Any, list[Move]], bool]) -> Task:
        member = Task(function)
        member.solution = solution if callable(solution) else lambda figure: solution
        return member

    return declare
