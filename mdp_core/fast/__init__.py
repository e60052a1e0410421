"""`solve`: the fastest way to V*."""

from __future__ import annotations

from ..accuracy import Solution
from ..iteration import modified_policy_iteration, policy_iteration
from ..model import MDP


def solve(mdp: MDP, tol: float | None = None) -> Solution:
    """V* to within `tol` in the max norm, and a greedy policy."""
    return (policy_iteration if mdp.n_states <= 200 else modified_policy_iteration)(mdp, tol)
