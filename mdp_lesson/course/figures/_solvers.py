"""The three solvers on the warehouse, each as the list of stages that a reader steps through."""

from collections.abc import Iterator
from functools import lru_cache
from math import floor, log
from typing import Any, NamedTuple

import numpy as np

import mdp_core
from mdp_core import MDP, UP

from ._warehouse import WAREHOUSE

WET = WAREHOUSE.mdp(slip=0.2)
ALL_UP = np.full(WAREHOUSE.n_states, UP)
TOLERANCE = 1e-6
SWEEPS = 5
"""How many sweeps modified policy iteration spends on each evaluation."""


class Stage(NamedTuple):
    """What stands on the floor after `act`. Before a first evaluation there are no `values`."""

    act: str
    policy: Any
    values: Any


class Yardstick(NamedTuple):
    """What every method is measured against at one discount."""

    mdp: MDP
    optimum: Any
    sweep_errors: list[float]
    """Value iteration's largest error after 0, 1, … sweeps, down to the first within tolerance."""

    def error(self, values: Any) -> float:
        return float(np.abs(values - self.optimum).max())

    def bound(self, sweeps: Any) -> Any:
        """γᵏ ‖V*‖: what contraction alone promises of value iteration from zero."""
        return self.mdp.gamma**sweeps * self.sweep_errors[0]

    def sweeps_promised(self) -> int:
        """The first k at which the bound is within tolerance."""
        return floor(log(TOLERANCE / self.sweep_errors[0], self.mdp.gamma)) + 1


@lru_cache(maxsize=4)
def yardstick(gamma: float) -> Yardstick:
    mdp = WET.with_gamma(gamma)
    against = Yardstick(mdp, mdp_core.policy_iteration(mdp).values, [])
    values = np.zeros(mdp.n_states)
    against.sweep_errors.append(against.error(values))
    while against.sweep_errors[-1] >= TOLERANCE:
        values = mdp_core.bellman_optimality(mdp, values)
        against.sweep_errors.append(against.error(values))
    return against


def stages(method: str, gamma: float, by_hand: Any = None) -> Iterator[Stage]:
    """From all-up, or from a policy made `by_hand`, until the method is done."""
    against = yardstick(gamma)
    mdp, policy = against.mdp, ALL_UP if by_hand is None else by_hand
    if method == "policy":
        yield Stage("start", policy, None)
        yield from _in_turns(mdp, mdp_core.policy_iteration_steps(mdp, policy))
        return
    if method == "modified":
        yield Stage("start", policy, None)
        endless = _in_turns(
            mdp, mdp_core.modified_policy_iteration_steps(mdp, policy, sweeps=SWEEPS)
        )
    else:
        # Value iteration keeps no policy, so one made by hand enters through its values.
        values = (
            np.zeros(mdp.n_states) if by_hand is None else mdp_core.evaluate_policy(mdp, policy)
        )
        yield Stage("start", policy, values)
        sweeps = mdp_core.value_iteration_steps(mdp, values)
        endless = (
            Stage("sweep", mdp_core.best_actions(s.q).argmax(axis=1), s.values) for s in sweeps
        )
    for stage in endless:
        yield stage
        if against.error(stage.values) < TOLERANCE:
            return


def _in_turns(mdp: MDP, rounds: Iterator[mdp_core.Step]) -> Iterator[Stage]:
    for policy, values, _ in rounds:
        yield Stage("evaluate", policy, values)
        yield Stage("improve", mdp_core.improve_policy(mdp, policy, values), values)
