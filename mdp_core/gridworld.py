"""A robot on a slippery floor, drawn as text.

    .  floor      #  shelf      X  stairs      G  dock      S  start

Cells are (row, col) from the top left, from 0. Every cell but a shelf is a state, numbered in
reading order. The actions are up, right, down and left.
"""

from __future__ import annotations

import numpy as np

from . import checks
from .arrays import ArrayLike, Bools, Floats, Ints, frozen
from .episodes import Episodes
from .errors import FloorError, ModelError
from .model import MDP
from .tables import Floor, Table

UP, RIGHT, DOWN, LEFT = range(4)
ACTIONS = ("up", "right", "down", "left")
MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))
SYMBOLS = ".#XGS"

# The directions that each command can result in: obeyed, veering left, veering right.
_HEADINGS = [[a, (a - 1) % 4, (a + 1) % 4] for a in range(4)]
# A Chinese keyboard types full-width forms, and 。 for a full stop.
_TYPED_AS = {chr(ord(c) + 0xFEE0): c for c in ".#XGSxgs"} | {"。": "."}
_CANONICAL = str.maketrans({k: c.upper() for k, c in (_TYPED_AS | {c: c for c in "xgs"}).items()})
_LAYOUT = str.maketrans({"/": "\n", "／": "\n", "\ufeff": None, "\u200b": None})


class GridWorld:
    """A floor plan. `mdp` adds the slip, the rewards and the discount.

    Attributes:
        shape, n_states: (rows, cols), and the number of cells that are not shelves.
        text: the plan in canonical form, rows joined by newlines.
        symbols: (rows, cols), the character in each cell.
        states: (rows, cols), the state in each cell; −1 on a shelf.
        cells: (S, 2), the (row, col) of each state.
        start: the state marked S.
        docks, stairs: (S,), which states are docks and which are stairs.
        moves: (S, 4), where each move leads if obeyed; a wall or shelf leaves the robot in place.
    """

    def __init__(self, rows: list[str]) -> None:
        """From rows already in canonical form; `from_text` is the way in."""
        self.text = "\n".join(rows)
        self.shape = len(rows), len(rows[0])
        self.symbols = frozen(np.array(rows).view("U1").reshape(self.shape))
        is_state = self.symbols != "#"
        self.cells: Ints = frozen(np.argwhere(is_state))
        self.n_states = len(self.cells)
        own = np.arange(self.n_states)

        walled = np.full((self.shape[0] + 2, self.shape[1] + 2), -1)
        walled[1:-1, 1:-1][is_state] = own
        self.states: Ints = frozen(walled[1:-1, 1:-1])
        row, col = self.cells.T + 1
        ahead = np.stack([walled[row + down, col + right] for down, right in MOVES], axis=1)
        self.moves: Ints = frozen(np.where(ahead < 0, own[:, None], ahead))

        symbol = self.symbols[is_state]
        self.start = int((symbol == "S").argmax())
        self.docks: Bools = frozen(symbol == "G")
        self.stairs: Bools = frozen(symbol == "X")

    @classmethod
    def from_text(cls, text: str, max_side: int | None = None) -> GridWorld:
        """Read a plan whose rows are separated by newlines or `/`.

        Case, spaces of any kind and blank lines make no difference. A plan needs exactly one
        start, and may have any number of docks and stairs. Raises `FloorError`, also if there are
        more than `max_side` rows or columns.
        """
        lines = ("".join(line.split()) for line in text.translate(_LAYOUT).splitlines())
        typed = [line for line in lines if line]
        if not typed:
            raise FloorError("the floor is empty", "empty")
        if max_side is not None and max(len(typed), *map(len, typed)) > max_side:
            raise FloorError(f"the floor is larger than {max_side}×{max_side}", "too_large")
        rows = [line.translate(_CANONICAL) for line in typed]
        _check_symbols(rows)
        _check_rectangle(rows)
        _check_start(rows)
        return cls(rows)

    def mdp(
        self,
        slip: float = 0.2,
        gamma: float = 0.95,
        step: float = -1.0,
        dock: float = 10.0,
        stairs: float = -10.0,
    ) -> MDP:
        """The floor as an MDP.

        A command is obeyed with chance 1 − slip and veers to each side with chance slip / 2.
        Reward is paid on arrival: `dock` or `stairs`, which end the episode, or else `step`.
        """
        slip = checks.fraction(slip, "slip")
        for name, amount in ("step", step), ("dock", dock), ("stairs", stairs):
            checks.finite(amount, name, ())
        final = self.docks | self.stairs
        on_arrival = np.where(self.docks, dock, np.where(self.stairs, stairs, float(step)))

        target = np.where(final[:, None], np.arange(self.n_states)[:, None], self.moves)
        reward = np.where(final[:, None], 0.0, on_arrival[target])
        table = Table(
            counts=np.broadcast_to(np.intp(3), target.shape),
            chance=np.tile([1 - slip, slip / 2, slip / 2], target.size),
            next_state=target.take(_HEADINGS, axis=1).ravel(),
            reward=reward.take(_HEADINGS, axis=1).ravel(),
            ends=final[target].take(_HEADINGS, axis=1).ravel(),
            action_names=ACTIONS,
            floor=Floor(
                self.cells, self.moves, frozen(final), frozen(on_arrival), float(step), slip
            ),
        )
        return MDP(table, gamma)

    def state(self, row: int, col: int) -> int:
        """The state in a cell."""
        if not (0 <= row < self.shape[0] and 0 <= col < self.shape[1]):
            raise ModelError(f"cell ({row}, {col}) is outside the floor")
        if self.states[row, col] < 0:
            raise ModelError(f"cell ({row}, {col}) is a shelf, not a state")
        return int(self.states[row, col])

    def cell(self, state: int) -> tuple[int, int]:
        """The (row, col) of a state."""
        row, col = self.cells[state].tolist()
        return row, col

    def to_grid(self, per_state: ArrayLike, shelf: float = np.nan) -> Floats:
        """One number per state, laid out as the floor."""
        return np.where(self.states < 0, shelf, checks.numbers(per_state, "per_state")[self.states])

    def headings(self, episodes: Episodes) -> Ints:
        """The direction really taken at each step, or −1 after the end.

        The robot slipped wherever this differs from `episodes.actions`, even if it hit a wall.
        """
        taken = np.array(_HEADINGS)[episodes.actions, episodes.outcomes]
        return np.where(episodes.actions < 0, -1, taken)

    def __repr__(self) -> str:
        one_line = self.text.replace("\n", "/")
        return f"GridWorld.from_text({one_line!r})"


def _error_at(row: int, col: int, problem: str, kind: str, symbol: str | None) -> FloorError:
    return FloorError(f"row {row}, column {col} (from 0): {problem}", kind, row, col, symbol)


def _check_symbols(rows: list[str]) -> None:
    for row, line in enumerate(rows):
        if rest := line.lstrip(SYMBOLS):
            problem = f"unknown symbol {rest[0]!r}; use one of {' '.join(SYMBOLS)}"
            raise _error_at(row, len(line) - len(rest), problem, "unknown_symbol", rest[0])


def _check_rectangle(rows: list[str]) -> None:
    lengths = [len(line) for line in rows]
    usual = max(dict.fromkeys(lengths), key=lengths.count)
    for row, length in enumerate(lengths):
        if length != usual:
            problem = f"this row has {length} cells where others have {usual}"
            raise _error_at(row, min(length, usual), problem, "ragged", None)


def _check_start(rows: list[str]) -> None:
    cells = "".join(rows)
    if "S" not in cells:
        raise FloorError("the floor has no start: mark one cell S", "no_start")
    if (second := cells.find("S", cells.index("S") + 1)) >= 0:
        row, col = divmod(second, len(rows[0]))
        raise _error_at(row, col, "a second start; keep only one S", "two_starts", "S")
