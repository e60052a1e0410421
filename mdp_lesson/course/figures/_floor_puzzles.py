"""Inverse puzzles: the behaviour is given, and the reader finds a world in which it is optimal."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from mdp_kit import Step, task
from mdp_kit.members import Task

from ._floor_experiment import DEFAULT, Experiment, Solved, solved

TWO_DOCKS = "......../.######./.#XXX##./S....G#G"
NEAR, FAR = (3, 5), (3, 7)


class Puzzle(NamedTuple):
    start: Experiment
    free: tuple[str, ...]
    """What the reader may change. Anything else must be as it was at the start."""
    goal: Callable[[Solved], bool]
    tries: list[Any]
    """Values of the first free setting, from mild to drastic, among which one is an answer."""

    def is_solved_by(self, experiment: Experiment) -> bool:
        allowed = {name: getattr(experiment, name) for name in self.free}
        return self.start._replace(**allowed) == experiment and self.goal(solved(experiment))

    @property
    def answer(self) -> Experiment:
        """The mildest of the tries that works, or else the last."""
        tried = [self.start._replace(**{self.free[0]: value}) for value in self.tries]
        return next(filter(self.is_solved_by, tried), tried[-1])

    def as_task(self) -> Task:
        def solution(figure: Any) -> Iterator[Step]:
            for name, value in self.answer._asdict().items():
                if value != getattr(figure, name):
                    yield {name: value}

        return task(solution)(lambda figure, moves: self.is_solved_by(figure.experiment))


def _falls_rarely(floor: Solved) -> bool:
    falls = floor.chance_of(floor.world.stairs)
    return falls is not None and falls < 0.05


def _jumps(floor: Solved) -> bool:
    return (floor.chance_of(floor.world.stairs) or 0) > 0.95


def _never_ends(floor: Solved) -> bool:
    return floor.endings is not None and floor.endings.never > 1 - 1e-9


def _ends_at(cell: tuple[int, int], chance: float) -> Callable[[Solved], bool]:
    return lambda floor: (floor.chance_of(floor.world.state(*cell)) or 0) > chance


def _goes_the_long_way(floor: Solved) -> bool:
    docks = floor.world.docks[floor.route[-1]]
    return bool(docks) and len(floor.route) - 1 > (floor.steps_to_dock or 0)


PRICE = Puzzle(DEFAULT, ("stairs",), _falls_rarely, [*range(-11, -100, -1), -1000])
JUMP = Puzzle(DEFAULT, ("step",), _jumps, [*range(-2, -30, -1), -1000])
LINGER = Puzzle(DEFAULT, ("step", "dock", "stairs", "gamma"), _never_ends, [1, 10])
NEAR_DOCK = Puzzle(
    Experiment(TWO_DOCKS, step=-0.1, stairs=-30), ("step",), _ends_at(NEAR, 0.6), [-2, -3, -5]
)
FAR_DOCK = Puzzle(
    Experiment(TWO_DOCKS, gamma=0.8, step=0),
    ("gamma",),
    _ends_at(FAR, 0.95),
    [hundredths / 100 for hundredths in range(81, 100)],
)
LONG_WAY = Puzzle(
    Experiment("......./......./S.....G/......."),
    ("map",),
    _goes_the_long_way,
    ["......./......./S.....G/.XXXXX."],
)
