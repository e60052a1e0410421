"""`solve`: the same answer as the textbook solvers, with less work.

Each module here suits one kind of model. It returns a solution only with a proof of its accuracy;
otherwise it hands what it has reached to the next, and policy iteration has the last word.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, has_short_horizon
from ..arrays import Floats, Ints
from ..model import MDP
from ..solvers import policy_iteration
from .floors import solve_floor
from .mixing import solve_mixing
from .patient import solve_patiently
from .rows import Successors
from .small import solve_small

SMALL_MODEL = 120
SMALL_FLOOR = 56
SMALL_MATRIX = 80_000  # entries of a dense P


def solve(mdp: MDP, tol: float | None = None) -> Solution:
    """V* to within `tol` in the max norm, and an optimal policy, by the fastest way known.

    A given `tol` is met, or `ConvergenceError` says why not. The default is 1e-6, adapted to very
    small or very large rewards. With γ = 1, `NeverEndsError` names a state with no finite value.
    """
    if mdp.gamma == 0 or not has_short_horizon(mdp):
        return policy_iteration(mdp, tol)
    reached = _solve_discounted(mdp, Tolerance(mdp, tol))
    return reached if isinstance(reached, Solution) else policy_iteration(mdp, tol, policy=reached)


def _solve_discounted(mdp: MDP, tolerance: Tolerance) -> Solution | Ints:
    few_states = mdp.n_states <= (SMALL_FLOOR if mdp.floor else SMALL_MODEL)
    if few_states and mdp.counts.size * mdp.n_states <= SMALL_MATRIX:
        return solve_small(mdp, tolerance)
    reached: Solution | Floats = np.zeros(mdp.n_states)
    if mdp.floor:
        reached = solve_floor(mdp.floor, mdp.gamma, tolerance)
    elif mdp.width != 1:  # a deterministic model cannot mix
        reached = solve_mixing(Successors(mdp), tolerance)
    if isinstance(reached, Solution):
        return reached
    return solve_patiently(Successors(mdp), reached, tolerance)
