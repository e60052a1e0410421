"""An experiment of the lab, and everything that solving it tells."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

import mdp_core
from mdp_core import ConvergenceError, FloorError, GridWorld
from mdp_core.graph import Graph
from mdp_kit import Refusal, Text, load_floor

LARGEST = 50
LONGEST_TEXT = 100_000
"""Far more than any floor needs, however it is spaced. Longer text is refused unread."""

_TOO_LARGE = Text("The floor is too large: the limit is {n} rows and {n} columns.")
_FAULTS = {
    "empty": Text("The floor is empty. Type its rows with . # X G and one S."),
    "too_large": _TOO_LARGE,
    "no_start": Text("The floor has no start. Mark one cell S."),
    "two_starts": Text("Row {row}, column {col} (from 0) is a second start. Keep only one S."),
    "ragged": Text("Row {row} differs in length from the others, at column {col} (from 0)."),
    "unknown_symbol": Text("Row {row}, column {col} (from 0): “{symbol}” is not one of . # X G S."),
}


class Experiment(NamedTuple):
    """A floor, with its rows joined by `/`, and the arguments of `GridWorld.mdp`."""

    map: str
    slip: float = 0.2
    gamma: float = 0.95
    step: float = -1.0
    dock: float = 10.0
    stairs: float = -10.0

    @property
    def rules(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self._fields[1:]}

    @property
    def tolerance(self) -> float:
        """Eleven digits of the largest possible value: enough to tell a tie from a near one."""
        largest = max(abs(self.step) / (1 - self.gamma), abs(self.dock), abs(self.stairs)) or 1
        return float(f"{1e-11 * largest:.0e}")


@lru_cache(maxsize=8)
def read_floor(typed: str) -> GridWorld:
    """The world in `typed`, or a `Refusal` that says where it goes wrong."""
    if len(typed) > LONGEST_TEXT:
        raise Refusal(_TOO_LARGE.format(n=LARGEST))
    try:
        return GridWorld.from_text(typed, LARGEST)
    except FloorError as fault:
        gaps = {"row": fault.row, "col": fault.col, "symbol": fault.symbol, "n": LARGEST}
        known = {name: value for name, value in gaps.items() if value is not None}
        raise Refusal(_FAULTS[fault.kind].format(**known)) from fault


def map_of(world: GridWorld) -> str:
    return world.text.replace("\n", "/")


def clean_map(typed: str) -> str:
    return map_of(read_floor(typed))


DEFAULT = Experiment(map_of(load_floor("warehouse")))
PRESETS = {
    "warehouse": DEFAULT,
    "cliff": Experiment(map_of(load_floor("cliff")), slip=0, gamma=0.99, dock=-1, stairs=-100),
    "lake": Experiment(map_of(load_floor("lake")), slip=0.67, gamma=0.99, step=0, dock=1, stairs=0),
    "rooms": Experiment(map_of(load_floor("rooms")), slip=0.33, step=0, dock=10, stairs=0),
}


class Solved:
    """The optimal policy of an experiment. What follows from it is worked out when asked for."""

    def __init__(self, experiment: Experiment) -> None:
        self.world = read_floor(experiment.map)
        self.mdp = self.world.mdp(**experiment.rules)
        self.values = mdp_core.solve(self.mdp, experiment.tolerance).values
        self.q = mdp_core.q_values(self.mdp, self.values)
        self.best = mdp_core.best_actions(self.q)
        self.policy = self.best.argmax(axis=1)

    @cached_property
    def endings(self) -> mdp_core.Absorption | None:
        """None if an episode is so long that floating point cannot count its steps."""
        try:
            return mdp_core.absorption(self.mdp, self.policy, self.world.start)
        except ConvergenceError:
            return None

    def chance_of(self, states: Any) -> float | None:
        """The chance that the episode ends in one of `states`."""
        return self.endings and min(float(self.endings.chances[states].sum()), 1.0)

    @cached_property
    def visits(self) -> Any:
        """The mean number of steps taken from each state, undiscounted. It may be infinite."""
        try:
            return mdp_core.occupancy(self.mdp.with_gamma(1), self.policy, self.world.start)
        except ConvergenceError:
            return np.full(self.world.n_states, np.nan)

    @cached_property
    def route(self) -> list[int]:
        """The states passed if no command slips, up to the end or the first one seen twice."""
        ahead = self.world.moves[np.arange(self.world.n_states), self.policy].tolist()
        passed: dict[int, None] = {}
        state = self.world.start
        while state not in passed:
            passed[state] = None
            state = state if self.mdp.terminal[state] else ahead[state]
        return list(passed)

    @cached_property
    def steps_to_dock(self) -> int | None:
        """The fewest steps from the start to a dock, or None if there is no way."""
        world = self.world
        if not world.docks.any():
            return None
        passable = np.flatnonzero(~(world.docks | world.stairs))
        moves = Graph(world.n_states, passable.repeat(4), world.moves[passable].ravel())
        steps = moves.distances(np.arange(world.n_states) == world.start)[world.docks]
        return int(steps[steps >= 0].min()) if (steps >= 0).any() else None


solved = lru_cache(maxsize=4)(Solved)
"""Moving the cursor or changing the view must not solve the floor again."""
