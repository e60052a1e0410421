"""The three solvers on the warehouse, each as the stages that a reader steps through."""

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


class Yardstick:
    """What every method is measured against at one discount."""

    def __init__(self, gamma: float) -> None:
        self.mdp = WET.with_gamma(gamma)
        self.optimum = mdp_core.policy_iteration(self.mdp).values
        values = np.zeros(self.mdp.n_states)
        self.sweep_errors = [self.error(values)]
        """Value iteration's error after 0, 1, … sweeps, down to the first within tolerance."""
        while self.sweep_errors[-1] >= TOLERANCE:
            values = mdp_core.bellman_optimality(self.mdp, values)
            self.sweep_errors.append(self.error(values))
        self.sweeps_needed = len(self.sweep_errors) - 1
        self.sweeps_promised = floor(self.sweeps_to_bound(TOLERANCE)) + 1

    def error(self, values: Any) -> float:
        return float(np.abs(values - self.optimum).max())

    def bound(self, sweeps: Any) -> Any:
        """γᵏ ‖V*‖: what contraction alone promises of value iteration from zero."""
        return self.mdp.gamma**sweeps * self.sweep_errors[0]

    def sweeps_to_bound(self, error: float) -> float:
        """The k at which the bound equals `error`."""
        return log(error / self.sweep_errors[0], self.mdp.gamma)


yardstick = lru_cache(maxsize=4)(Yardstick)


def stages(method: str, gamma: float, by_hand: Any = None) -> Iterator[Stage]:
    """From all-up, or from a policy made `by_hand`, until the method is done."""
    against = yardstick(gamma)
    mdp, policy = against.mdp, ALL_UP if by_hand is None else by_hand
    if method == "value":
        # Value iteration keeps no policy, so one made by hand enters through its values.
        first = np.zeros(len(policy)) if by_hand is None else mdp_core.evaluate_policy(mdp, policy)
        yield Stage("start", policy, first)
        yield from _until_close(_sweeps(mdp, first), against)
        return
    yield Stage("start", policy, None)
    if method == "policy":
        yield from _in_turns(mdp, mdp_core.policy_iteration_steps(mdp, policy))
    else:
        rounds = mdp_core.modified_policy_iteration_steps(mdp, policy, sweeps=SWEEPS)
        yield from _until_close(_in_turns(mdp, rounds), against)


def _sweeps(mdp: MDP, first: Any) -> Iterator[Stage]:
    for _, values, _ in mdp_core.value_iteration_steps(mdp, first):
        yield Stage("sweep", mdp_core.greedy_policy(mdp, values), values)


def _in_turns(mdp: MDP, rounds: Iterator[mdp_core.Step]) -> Iterator[Stage]:
    for policy, values, _ in rounds:
        yield Stage("evaluate", policy, values)
        yield Stage("improve", mdp_core.improve_policy(mdp, policy, values), values)


def _until_close(endless: Iterator[Stage], against: Yardstick) -> Iterator[Stage]:
    for stage in endless:
        yield stage
        if against.error(stage.values) < TOLERANCE:
            return
