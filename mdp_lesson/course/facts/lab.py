"""What the lab's prose quotes: the mildest answer to each puzzle, and the routes that follow."""

import mdp_core
from mdp_kit import load_floor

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


def one_improvement_still_jumps() -> bool:
    world = load_floor("warehouse")
    mdp = world.mdp()
    wandering = mdp_core.evaluate_policy(mdp, mdp_core.uniform_policy(mdp))
    ahead = world.moves[range(world.n_states), mdp_core.greedy_policy(mdp, wandering)]
    return bool((world.stairs[ahead] & ~world.stairs).sum() > 1)
