"""A scene: the plain description of one frame, laid out as a row of parts."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from .marks import Mark, Role
from .words import Label

WIDTH = 360
"""Every panel is this many logical units wide. On the smallest phone, size 13 is 11 pixels."""


class Key(NamedTuple):
    """A legend entry: one of the icons, in a colour, with its meaning."""

    icon: str
    colour: Role
    label: Label
    term: str | None = None


class Ramp(NamedTuple):
    """A legend entry for a tint that runs from `low` (none) to `high` (full)."""

    label: Label
    low: str
    high: str
    colour: Role = "value"
    term: str | None = None


class Part:
    """Parts share a row in proportion to `share`, and stack on a phone. Share 0 takes a row."""

    title: Label | None = None
    share: float = 1

    kind: ClassVar[str] = "words"


class Panel(Part):
    """A canvas with its title, its legend and the targets that can be touched."""

    kind = "panel"
    width = WIDTH

    def __init__(self, height: float, title: Label | None = None, share: float = 1) -> None:
        self.height, self.title, self.share = height, title, share
        self.marks: list[Mark] = []
        self.legend: list[Key | Ramp] = []
        self.targets: list[dict[str, Any]] = []

    def add(self, *marks: Mark) -> None:
        """Draw marks over those already there."""
        self.marks += marks

    def target(
        self,
        handler: str,
        label: Label,
        box: tuple[float, float, float, float],
        mode: Literal["tap", "drag", "paint"] = "tap",
    ) -> None:
        """Send pointer and keyboard gestures on `box` (x, y, w, h) to a `@gesture` method.

        A finger can scroll the page from a `tap` target, so keep `drag` targets to handles.
        A drag reports only its latest position; `paint` reports every one.
        """
        self.targets.append({"name": handler, "label": label, "box": box, "mode": mode})


class Table(Part):
    """Rows of labels. The first cell of each row heads it; `total` closes the table."""

    def __init__(
        self,
        head: Sequence[Label],
        rows: Sequence[Sequence[Label]],
        total: Sequence[Label] = (),
        title: Label | None = None,
        share: float = 1,
    ) -> None:
        self.head, self.rows, self.total, self.title, self.share = head, rows, total, title, share


class Equation(Part):
    """A formula with live numbers in it. Lines break only between its `chunks`.

    If `stacked`, each chunk has a line of its own, so the height never depends on the numbers.
    """

    def __init__(
        self, *chunks: Label, title: Label | None = None, share: float = 0, stacked: bool = False
    ) -> None:
        self.chunks, self.title, self.share, self.stacked = chunks, title, share, stacked


class Remark(Part):
    """A sentence or two about the present state."""

    def __init__(self, words: Label, share: float = 0) -> None:
        self.words, self.share = words, share


class Code(Part):
    """Source code, folded away under the controls, with a button that copies it."""

    kind = "code"

    def __init__(self, source: str, title: Label) -> None:
        self.source, self.title = source, title


class Scene:
    """Every frame of a figure has the same kinds of parts, in the same order.

    `description` says the present state in words; screen readers hear it after each act.
    `table` gives the same state as numbers, and is called only when someone looks.
    """

    def __init__(self, *parts: Part, description: Label, table: Callable[[], Table]) -> None:
        self.parts, self.description, self.table = parts, description, table
