"""Draws a grid world, and turns gestures on it back into cells."""

from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from mdp_core import MOVES, GridWorld

from .marks import Mark, Role, Style, icon, line, rect, text
from .members import Gesture
from .scene import Key, Panel, Ramp, Table
from .words import Label, Text, number

ARROWS = "↑→↓←"
DIRECTIONS = (Text("up"), Text("right"), Text("down"), Text("left"))
FULL_TINT = 0.5
"""The strongest tint over which ink stays legible in both themes."""

_FURNITURE: dict[str, Key] = {
    "G": Key("dock", "reward", Text("dock")),
    "X": Key("stairs", "failure", Text("stairs")),
    "#": Key("shelf", "wood", Text("shelf")),
}


class Floor(Panel):
    """A panel that starts with the world's tiles and furniture drawn, as large as fits.

    Wherever a method takes `states`, one state or an array of them will do.
    """

    def __init__(
        self,
        world: GridWorld,
        title: Label | None = None,
        share: float = 1,
        tallest: float = 300,
        steady: bool = False,
    ) -> None:
        """A `steady` panel is `tallest` high for any world, which is centred in it."""
        rows, cols = world.shape
        self.world = world
        self.size = min((self.width - 4) / cols, (tallest - 4) / rows)
        """The side of a cell."""
        self.side = round(self.size - min(2, self.size / 12), 2)
        """The side of a tile, which leaves a gap to the next."""
        self.corner = round(self.size / 11, 2) if self.size > 12 else 0
        super().__init__(tallest if steady else round(rows * self.size + 4), title, share)
        self.left = (self.width - cols * self.size) / 2
        self.top = (tallest - rows * self.size) / 2 if steady else 2
        self.box = (self.left, self.top, cols * self.size, rows * self.size)
        self.is_deciding = ~(world.docks | world.stairs)
        self.deciding = np.flatnonzero(self.is_deciding)
        """The states in which the robot has a choice to make."""
        self.add(self.tiles(self.deciding, fill="tile"))
        self._furnish()

    def centre_of(self, row: Any, col: Any) -> tuple[Any, Any]:
        """The (x, y) in the middle of a cell, or of arrays of cells."""
        return self.left + (col + 0.5) * self.size, self.top + (row + 0.5) * self.size

    def centre(self, states: Any) -> tuple[Any, Any]:
        return self.centre_of(*self.world.cells[states].T)

    def tiles(self, states: Any, **style: Unpack[Style]) -> Mark:
        """A mark that fills or frames the cells of `states`."""
        return self.square(*self.centre(states), **style)

    def square(self, x: Any, y: Any, **style: Unpack[Style]) -> Mark:
        """A tile around any centre."""
        side = self.side
        return rect(x - side / 2, y - side / 2, side, side, self.corner, **style)

    def tint(
        self,
        per_state: Any,
        label: Label,
        low: float | None = None,
        high: float | None = None,
        colour: Role = "value",
        term: str = "V",
    ) -> None:
        """Shade each cell from `low` to `high` (by default, the extremes), with a legend."""
        shown = per_state[self.deciding]
        low = shown.min() if low is None else low
        high = shown.max() if high is None else high
        strength = tint_strength(shown, low, high)
        self.add(self.tiles(self.deciding, fill=colour, alpha=strength, term=term, key="tint"))
        self.legend.insert(0, Ramp(label, number(low, ".1f"), number(high, ".1f"), colour, term))

    def triangles(self, q: Any, label: Label, low: float, high: float) -> None:
        """Split each cell into a triangle per action, shaded by `q[s, a]`, with a legend."""
        x, y = self.centre(self.deciding)
        strength = tint_strength(q[self.deciding].ravel(), low, high)
        shapes = quarters(x, y, self.side, self.corner)
        self.add(line(*shapes, closed=True, fill="value", alpha=strength, term="Q"))
        self.add(diagonals(x, y, self.side, width=min(1, self.size / 40)))
        self.legend.insert(0, Ramp(label, number(low, ".3g"), number(high, ".3g"), "value", "Q"))

    def triangle_numbers(self, q: Any, hidden: Any = False) -> Mark:
        """Two figures of `q[s, a]` in each triangle but the `hidden` ones, where they all fit."""
        states, actions = np.nonzero(self.is_deciding[:, None] & ~np.broadcast_to(hidden, q.shape))
        x, y = self.centre(states)
        down, across = np.array(MOVES)[actions].T * self.size
        labels = [number(v, ".1f" if abs(v) < 9.95 else ".0f") for v in q[states, actions].tolist()]
        return text(
            x + 0.3 * across, y + 0.34 * down, labels, size=9, fit=0.37 * self.size, term="Q"
        )

    def arrows(
        self, policy: Any, *, lift: float = 0, scale: float = 1, **style: Unpack[Style]
    ) -> Mark:
        """An arrow per deciding cell, raised by `lift` cells; short ones for a table of chances."""
        style = {"fill": "agent", "term": "pi", **style}
        if policy.ndim == 1:
            x, y = self.centre(self.deciding)
            turns = 90 * policy[self.deciding]
            return icon("arrow", x, y - lift * self.size, 0.46 * scale * self.size, turns, **style)
        index, action = np.nonzero(policy[self.deciding])
        x, y = self.centre(self.deciding[index])
        reach, turn = 0.17 * scale * self.size, np.radians(90 * action)
        x, y = x + reach * np.sin(turn), y - lift * self.size - reach * np.cos(turn)
        return icon("arrow", x, y, 0.27 * scale * self.size, 90 * action, **style)

    def numbers(self, per_state: Any, *, drop: float = 0, **style: Unpack[Style]) -> Mark:
        """A number per deciding cell, lowered by `drop` cells, shown only where they all fit."""
        x, y = self.centre(self.deciding)
        labels = [number(value, ".1f") for value in per_state[self.deciding].tolist()]
        return text(x, y + drop * self.size, labels, size=12, fit=self.size - 3, **style)

    def robot(self, state: int, **style: Unpack[Style]) -> Mark:
        style = {"key": "robot", **style}
        x, y = self.centre(state)
        return icon("robot", x, y, 0.86 * self.size, **style)

    def cell_after(self, gesture: Gesture, cursor: tuple[int, int]) -> tuple[int, int]:
        """The cell that a gesture means: under the pointer, or one step on from `cursor`."""
        if gesture.phase in ("arrow", "enter"):
            row, col = cursor[0] + gesture.dy, cursor[1] + gesture.dx
        else:
            row = int((gesture.y - self.top) // self.size)
            col = int((gesture.x - self.left) // self.size)
        rows, cols = self.world.shape
        return min(max(row, 0), rows - 1), min(max(col, 0), cols - 1)

    def _furnish(self) -> None:
        for symbol, key in _FURNITURE.items():
            x, y = self.centre_of(*np.nonzero(self.world.symbols == symbol))
            if len(x):
                paid: Style = {} if symbol == "#" else {"term": "r"}
                self.add(self.square(x, y, fill=key.colour, alpha=0.13))
                self.add(icon(key.icon, x, y, 0.8 * self.size, **paid))
                self.legend.append(key)


def tint_strength(values: Any, low: float, high: float) -> Any:
    """The `alpha` that shades `values` on a scale from `low` to `high`."""
    # Values that differ only by rounding error must not be stretched into a pattern.
    return np.clip((values - low) / max(high - low, 1e-6), 0, 1) * FULL_TINT


def quarters(x: Any, y: Any, side: float, corner: float = 0) -> tuple[Any, Any]:
    """The `xs` and `ys` of four triangles, in the order of the actions, per rounded square."""
    edge, cut = side / 2, side / 2 - 0.3 * corner
    along = np.array([0, -cut, corner - edge, edge - corner, cut])
    out = np.array([0, cut, edge, edge, cut])
    down, across = np.array(MOVES).T[:, :, None]
    xs = np.reshape(x, (-1, 1, 1)) + across * out - down * along
    ys = np.reshape(y, (-1, 1, 1)) + down * out + across * along
    return xs.reshape(-1, len(out)), ys.reshape(-1, len(out))


def diagonals(x: Any, y: Any, side: float, width: float) -> Mark:
    """The seams between the four triangles of each square."""
    reach = side / 2 * np.array([-1, 1, 0, 1, -1])
    xs, ys = np.reshape(x, (-1, 1)) + reach, np.reshape(y, (-1, 1)) + reach * [1, 1, 1, -1, -1]
    return line(xs, ys, stroke="paper", width=width)


def floor_table(world: GridWorld, describe: Callable[[int], Label]) -> Table:
    """The floor as a table: furniture by name, and every other state as `describe` puts it."""

    def entry(row: int, col: int) -> Label:
        furniture = _FURNITURE.get(world.symbols[row, col])
        return furniture.label if furniture else describe(world.state(row, col))

    rows, cols = map(range, world.shape)
    return Table(
        [Text("row \\ column"), *map(str, cols)],
        [[str(row), *(entry(row, col) for col in cols)] for row in rows],
    )
