"""What the lab's prose quotes: the mildest answer to each puzzle, and the routes that follow."""

from ..figures import _floor_puzzles as puzzles
from ..figures._floor_experiment import DEFAULT, Experiment, solved

price, jump, near, far, long_way = (
    puzzle.answer
    for puzzle in (
        puzzles.PRICE,
        puzzles.JUMP,
        puzzles.NEAR_DOCK,
        puzzles.FAR_DOCK,
        puzzles.LONG_WAY,
    )
)
usual = DEFAULT
unhurried, impatient = puzzles.NEAR_DOCK.start, puzzles.FAR_DOCK.start
break_even = DEFAULT.dock * (1 - DEFAULT.gamma)


def steps(experiment: Experiment) -> int:
    """The length of the route if no command slips."""
    return len(solved(experiment).route) - 1


def price_buys_a_detour() -> bool:
    return steps(price) > steps(usual)


def stairs_are_the_nearer_exit() -> bool:
    return steps(jump) < steps(usual)
