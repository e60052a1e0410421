"""How far values can be from V*, and how close they are asked to be."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import EPSILON, Floats, Ints, max_norm
from .bellman import TIE
from .errors import ConvergenceError, ModelError
from .model import MDP

DEFAULT_TOL = 1e-6


class Solution(NamedTuple):
    """What every solver returns.

    Attributes:
        values: (S,), within `error_bound` of V* in the max norm.
        policy: (S,), greedy for those values.
        iterations: how many times the solver looked at every action.
        error_bound: at most the `tol` that was asked for.
    """

    values: Floats
    policy: Ints
    iterations: int
    error_bound: float


def rounding(scale: float) -> float:
    """The error that floating point may leave in one backup of values of this size."""
    return 2 * EPSILON * scale


def has_short_horizon(mdp: MDP) -> bool:
    """Whether 1 / (1 − γ) is small enough to be of use in a bound."""
    return mdp.gamma < 1 - 1e-6


class Tolerance:
    """The accuracy asked of a solver.

    A given `tol` is met or refused. None means 1e-6, or less in proportion if all rewards are
    below 1, or as close as floating point gets if that is out of its reach.
    """

    def __init__(self, mdp: MDP, tol: float | None) -> None:
        if tol is not None and not tol > 0:
            raise ModelError(f"tol is {tol}; it must be positive")
        self.mdp, self.strict = mdp, tol is not None
        self.target = tol or DEFAULT_TOL * min(1.0, max_norm(mdp.expected_reward[mdp.available]))

    def tie(self, scale: float) -> float:
        """The usual margin for ties, narrowed if losing it at each step would exceed the target."""
        return min(TIE * scale, max(self.target * (1 - self.mdp.gamma), 4 * rounding(scale)))

    def is_met(self, error: float, floor: float, values: Floats) -> bool:
        """Whether `error` is small enough, given that rounding alone accounts for `floor`."""
        if error <= self.target or (error <= 8 * floor and not self.strict):
            return True
        if self.target < floor and error <= 8 * floor:
            raise self.unmet("in floating point at this scale", error, values)
        return False

    def unmet(self, when: str, error: float, worst: Floats) -> ConvergenceError:
        where = self.mdp.describe(int(np.abs(worst).argmax()))
        return ConvergenceError(
            f"tol={self.target:g} cannot be met {when}: {where} may be off by {error:.3g}"
        )
