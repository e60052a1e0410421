"""Changes to a floor, and the history that takes them back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ._floor_experiment import Experiment

Cell = tuple[int, int]
STEPS_KEPT = 500


def painted(floor: str, cells: Iterable[Cell], symbol: str) -> str:
    """`floor` with `symbol` in those of `cells` that lie on it. It keeps exactly one start."""
    rows = floor.split("/")
    for row, col in cells:
        if 0 <= row < len(rows) and 0 <= col < len(rows[0]) and rows[row][col] != "S":
            if symbol == "S":
                rows = [line.replace("S", ".") for line in rows]
            rows[row] = rows[row][:col] + symbol + rows[row][col + 1 :]
    return "/".join(rows)


def resized(floor: str, height: int, width: int) -> str:
    """`floor` cut or extended at the bottom and right. A start that is cut off moves in."""
    rows = floor.split("/")
    row, col = divmod(floor.index("S"), len(rows[0]) + 1)
    fitted = "/".join(line[:width].ljust(width, ".") for line in (rows + [""] * height)[:height])
    return painted(fitted, [(min(row, height - 1), min(col, width - 1))], "S")


def cells_between(first: Cell, last: Cell) -> Iterator[Cell]:
    """A straight run of cells, each sharing a side with the next, so that a stroke has no gaps."""
    down, across = last[0] - first[0], last[1] - first[1]
    steps = abs(down) + abs(across)
    yield first
    for step in range(1, steps + 1):
        rows = round(step * abs(down) / steps)
        yield (
            first[0] + (rows if down > 0 else -rows),
            first[1] + (step - rows if across > 0 else rows - step),
        )


class History(NamedTuple):
    """The experiments before and after the present one."""

    now: Experiment
    past: tuple[Experiment, ...] = ()
    future: tuple[Experiment, ...] = ()
    adjusting: str | None = None
    """What was last adjusted, if further adjustments of it belong to the same step."""

    def after(self, experiment: Experiment, adjusting: str | None = None) -> "History":
        """A slider's drag, or the digits of a number, are one step: name them in `adjusting`."""
        if experiment == self.now:
            return self
        if adjusting and adjusting == self.adjusting:
            if experiment == self.past[-1]:
                return History(experiment, self.past[:-1])
            return self._replace(now=experiment)
        return History(experiment, (*self.past[1 - STEPS_KEPT :], self.now), (), adjusting)

    def undone(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.now, *self.future))

    def redone(self) -> "History":
        return History(self.future[0], (*self.past, self.now), self.future[1:])
