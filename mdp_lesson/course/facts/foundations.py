"""The numbers and claims of the second page that no figure shows."""

from fractions import Fraction
from itertools import count

import numpy as np

import mdp_core
from mdp_core import MDP
from mdp_core.arrays import Floats, max_norm

from ..figures._two_states import MODEL, S1, STAY, UPGRADE, mixture
from ..figures.contraction import LOOSE as LOOSE

EXAMPLE = MODEL.with_gamma(0.9)
COIN = mixture(0.5)
CHANCES = np.linspace(0, 1, 11)


def fraction(value: float) -> str:
    """A value as an exact fraction, such as 190/11."""
    exact = Fraction(value).limit_denominator(1000)
    if abs(exact - value) > 1e-9:
        raise ValueError(f"{value} is not a simple fraction")
    return str(exact)


def _optimum(mdp: MDP) -> Floats:
    return mdp_core.policy_iteration(mdp).values


def _choices(mdp: MDP) -> list[bool]:
    """Which of its two actions are optimal in the first state."""
    return list(mdp_core.best_actions(mdp_core.q_values(mdp, _optimum(mdp)))[S1])


def _worth(stay: float, gamma: float = EXAMPLE.gamma) -> Floats:
    return mdp_core.evaluate_policy(EXAMPLE.with_gamma(gamma), mixture(stay))


# Evaluation

coin_chain, coin_rewards = mdp_core.induced_chain(EXAMPLE, COIN)
coin_system = np.eye(2) - EXAMPLE.gamma * coin_chain
coin_values = mdp_core.evaluate_policy(EXAMPLE, COIN)
r_max = max_norm(EXAMPLE.reward)


def tail(steps: int) -> float:
    """The most that the rewards after this many steps can add to a return."""
    return r_max * EXAMPLE.gamma**steps / (1 - EXAMPLE.gamma)


def steps_until_tail(size: float) -> int:
    return next(steps for steps in count() if tail(steps) < size)


def late_upgrade(wait: int) -> float:
    """The return from staying `wait` times and then upgrading."""
    values = _worth(0)
    for _ in range(wait):
        values = mdp_core.bellman_expectation(EXAMPLE, mixture(1), values)
    return float(values[S1])


def last_step_stays() -> bool:
    return bool(mdp_core.greedy_policy(EXAMPLE, np.zeros(2))[S1] == STAY)


def never_staying_maximises_q_stay() -> bool:
    q_stay = [mdp_core.q_values(EXAMPLE, _worth(stay))[S1, STAY] for stay in CHANCES]
    return bool((np.diff(q_stay) < 0).all())


# Optimality

best = _optimum(EXAMPLE)

FORK = np.array([[10, 0], [0, 10]])
"""Q*(s', a') in two equally likely next states."""
choose_after, choose_before = FORK.max(axis=1).mean(), FORK.mean(axis=0).max()


def upgrading_is_optimal() -> bool:
    return _choices(EXAMPLE) == [False, True]


def guess_is_fixed_point() -> bool:
    return np.allclose(mdp_core.bellman_optimality(EXAMPLE, _worth(0)), _worth(0))


def one_improvement_is_enough() -> bool:
    steps = mdp_core.policy_iteration_steps(EXAMPLE, [STAY, STAY])
    return [step.policy[S1] for step in steps] == [STAY, UPGRADE]


def no_policy_passes_the_optimum() -> bool:
    return all((_worth(stay) <= best + 1e-9).all() for stay in CHANCES)


# What moves the optimum


def flips_at_one_half() -> bool:
    choices = [_choices(EXAMPLE.with_gamma(gamma)) for gamma in (0, 0.49, 0.51, 0.99)]
    return choices == [[True, False]] * 2 + [[False, True]] * 2


def every_mixture_ties() -> bool:
    return np.allclose([_worth(stay, 0.5) for stay in CHANCES], _optimum(EXAMPLE.with_gamma(0.5)))


RESCALED = EXAMPLE.with_rewards(3 * EXAMPLE.reward - 1)
rescaled_best = _optimum(RESCALED)


def rescaling_keeps_the_policy() -> bool:
    return _choices(RESCALED) == _choices(EXAMPLE)


def _doorway(bonus: float) -> MDP:
    """Waiting costs 1. Leaving is free and ends the episode, and the bonus with it."""
    door = {"wait": [(1, "door", bonus - 1)], "leave": [(1, "out", bonus)]}
    return MDP.from_table({"door": door, "out": {}}, EXAMPLE.gamma)


wait_for_ever, leave_at_once = (
    mdp_core.evaluate_policy(_doorway(2), [action, 0])[0] for action in range(2)
)


def bonus_makes_it_wait() -> bool:
    return _choices(_doorway(0)) == [False, True] and _choices(_doorway(2)) == [True, False]
