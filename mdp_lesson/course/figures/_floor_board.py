"""The lab's floor, in each of its views, with sample runs over it."""

from typing import Any, NamedTuple

import numpy as np

from mdp_core import Episodes, GridWorld
from mdp_kit import (
    Floor,
    Gesture,
    Key,
    Label,
    Mark,
    Ramp,
    Role,
    Text,
    circle,
    icon,
    line,
    number,
    text,
)
from mdp_kit.floor import tint_strength

from ._floor_experiment import Solved
from ._warehouse import POLICY_KEY, VALUE

HEIGHT = 240
CAPTION = 22
FINE = 11
"""Cells smaller than this have no room for detail, and are too many to draw in detail quickly."""
ROOMY = 26
"""Cells from this size have room for a number."""
GOLDEN_ANGLE = 2.4


def brief(value: float, decimals: int = 1) -> str:
    """A number of any size in a few characters."""
    if not np.isfinite(value):
        return "∞" if value > 0 else "—"
    if abs(value) >= 99_999.5:
        return number(value, ".0e").replace("e+0", "e").replace("e+", "e")
    return number(value, f".{decimals if abs(value) < 99.95 else 0}f")


class Shading(NamedTuple):
    """A number for each state, and how strongly it tints the cell."""

    numbers: Any
    strength: Any
    ramp: Ramp
    decimals: int

    def labels(self, states: Any) -> list[str]:
        return [brief(value, self.decimals) for value in self.numbers[states].tolist()]

    @classmethod
    def of(cls, floor: Solved, view: str) -> "Shading":
        deciding = ~(floor.world.docks | floor.world.stairs)
        if view != "time":
            low, high = floor.values[deciding].min(), floor.values[deciding].max()
            return cls._between(floor.values, low, high, VALUE, "value", "V")
        most = floor.visits[np.isfinite(floor.visits)].max(initial=1)
        return cls._between(floor.visits, 0, most, Text("mean visits"), "sample", "P")

    @classmethod
    def _between(
        cls, numbers: Any, low: float, high: float, label: Label, colour: Role, term: str
    ) -> "Shading":
        strength = np.nan_to_num(tint_strength(numbers, low, high))
        decimals = 2 if max(abs(low), abs(high)) < 2 else 1
        ramp = Ramp(label, brief(low, decimals), brief(high, decimals), colour, term)
        return cls(numbers, strength, ramp, decimals)


class Board(Floor):
    """A floor of any shape in a panel of one height, with a line of words under it."""

    def __init__(self, world: GridWorld) -> None:
        super().__init__(world, share=2, tallest=HEIGHT, steady=True)
        self.height += CAPTION
        self.legend.clear()  # The toolbar names the furniture.

    @property
    def is_fine(self) -> bool:
        return self.size < FINE

    def show(self, floor: Solved, view: str, shading: Shading) -> None:
        if view == "q" and not self.is_fine:
            self._show_q(floor)
        elif view == "policy":
            self._show_policy(floor)
        else:
            self._show_shading(floor, shading)

    def cell_near(self, pointer: Gesture) -> tuple[int, int]:
        """The cell under the pointer, or one just off the floor if it has strayed."""
        rows, cols = self.world.shape
        row, col = (pointer.y - self.top) // self.size, (pointer.x - self.left) // self.size
        return int(min(max(row, -1), rows)), int(min(max(col, -1), cols))

    def caption(self, words: Label, colour: Role = "muted", at: float = 0) -> None:
        middle = HEIGHT + CAPTION / 2
        self.add(text(self.width / 2, middle, words, fill=colour, fit=self.width - 4, at=at))

    def cursor(self, row: int, col: int) -> None:
        x, y = self.centre_of(row, col)
        if self.is_fine:
            # Nothing glides here: each step of a glide would repaint thousands of cells.
            self.add(self.square(x, y, stroke="ink"), circle(x, y, 2.3 * self.size, stroke="ink"))
        else:
            self.add(
                self.square(x, y, stroke="paper", width=4, key="cursor halo"),
                self.square(x, y, stroke="ink", width=2, key="cursor"),
            )

    def standing_robot(self, is_aside: bool) -> Mark:
        """The robot at the start: in a corner if it would hide something, and never tiny."""
        x, y = self.centre(self.world.start)
        if is_aside and self.size >= ROOMY:
            shift = 0.29 * self.size
            return icon("robot", x - shift, y - shift, 0.38 * self.size, key="robot")
        return icon("robot", x, y, max(0.86 * self.size, 9))

    def walk(self, runs: Episodes, is_moving: bool) -> float:
        """Send one robot along each run, side by side. Returns the time at which the last stops."""
        longest = int(runs.lengths.max())
        pace = min(240, 6000 / longest) if is_moving else 0
        # Numbers cannot be read under the trails, and arrows must not compete with them.
        self.marks = [
            mark | {"alpha": 0.4} if mark.get("icon") == "arrow" else mark
            for mark in self.marks
            if mark["mark"] != "text"
        ]
        robots = []
        for run, steps in enumerate(runs.lengths.tolist()):
            states = runs.states[run, : steps + 1]
            lane = 0.3 * self.size * ((run + 0.5) / len(runs)) ** 0.5
            x, y = self.centre(states)
            x, y = x + lane * np.cos(GOLDEN_ANGLE * run), y + lane * np.sin(GOLDEN_ANGLE * run)
            # A leg is drawn the first time that it is walked.
            legs = list(zip(states.tolist(), states[1:].tolist(), strict=False))
            first = np.array(list({leg: t for t, leg in reversed(list(enumerate(legs)))}.values()))
            ends = np.column_stack([first, first + 1])
            width = min(1.6, self.size / 6)
            self.add(line(x[ends], y[ends], stroke="sample", width=width, at=pace * (first + 0.7)))
            robots.append(icon("robot", x[-1], y[-1], max(0.42 * self.size, 7)))
            if pace:
                robots[-1]["track"] = np.column_stack([pace * np.arange(steps + 1), x, y])
        self.add(*robots)
        self.legend[1:] = [Key("thin", "sample", Text("sample run"))]
        return pace * longest

    def _show_shading(self, floor: Solved, shading: Shading) -> None:
        ramp, tinted = shading.ramp, self.deciding[shading.strength[self.deciding] > 0.005]
        tint = self.tiles(tinted, fill=ramp.colour, alpha=shading.strength[tinted])
        self.legend.append(ramp)
        if self.is_fine:
            self.add(tint)
            return
        self.add(tint | {"term": ramp.term})
        self.legend.append(POLICY_KEY)
        if self.size < ROOMY:
            self.add(self.arrows(floor.policy))
            return
        x, y = self.centre(self.deciding)
        labels = shading.labels(self.deciding)
        self.add(
            self.arrows(floor.policy, lift=0.17, scale=0.87),
            text(x, y + 0.25 * self.size, labels, size=13, fit=self.size - 3),
        )

    def _show_policy(self, floor: Solved) -> None:
        x, y = self.centre(floor.route)
        arrows = self.arrows(floor.policy)
        if self.is_fine:
            arrows["size"] = 0.85 * self.size
            del arrows["term"]
        self.add(line(x, y, stroke="robot", width=0.55 * self.size, alpha=0.35), arrows)
        self.legend += [POLICY_KEY, Key("line", "robot", Text("route if it never slips"))]

    def _show_q(self, floor: Solved) -> None:
        low, high = floor.q[self.deciding].min(), floor.q[self.deciding].max()
        self.triangles(floor.q, Text("action value $Q$"), low, high)
        self.legend[0] = Ramp(self.legend[0].label, brief(low), brief(high), "value", "Q")
        self.legend.append(POLICY_KEY)
        if self.size < ROOMY:
            self.add(self.arrows(floor.policy))
        else:
            self.add(self.triangle_numbers(floor.q), self.arrows(floor.policy, scale=0.6))

    def _furnish(self) -> None:
        if not self.is_fine:
            super()._furnish()
            return
        for symbol, name, colour in _PLAIN_FURNITURE:
            x, y = self.centre_of(*np.nonzero(self.world.symbols == symbol))
            self.add(self.square(x, y, fill=colour, alpha=1 if name else 0.6))
            if name:
                self.add(icon(name, x, y, self.size, fill="paper"))


_PLAIN_FURNITURE: list[tuple[str, str, Role]] = [
    ("#", "", "wood"),
    ("X", "cross", "failure"),
    ("G", "dot", "reward"),
]
