"""A model of a few dozen states. Time goes on numpy calls, not arithmetic, so make few of them.

With dense matrices a sweep is two calls and an exact evaluation one. Sweeps find a nearly optimal
policy; policy iteration finishes.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Ints, max_norm, sum_by
from ..bellman import TIE
from ..model import MDP

SWEEPS_PER_EVALUATION = 10
MAX_EVALUATIONS = 30


def solve_small(mdp: MDP, tolerance: Tolerance) -> Solution | Ints:
    """The solution, or the policy reached if rounding gets in the way."""
    n, states = mdp.n_states, np.arange(mdp.n_states)
    # Row (a, s) holds γ P(· | s, a) and then r(s, a), so that Q = backup @ (V, 1).
    entry = (mdp.action * n + mdp.state) * (n + 1) + mdp.next_state
    weights = mdp.gamma * mdp.chance * ~mdp.ends
    backup = sum_by(entry, weights, mdp.n_actions * n * (n + 1)).reshape(-1, n + 1)
    backup[:, n] = mdp.expected_reward.T.ravel()
    padded, flat_q = np.zeros(n + 1), backup[:, n].copy()
    padded[n] = 1.0
    values, q = padded[:n], flat_q.reshape(-1, n)

    for count in range(1, MAX_EVALUATIONS + 1):
        for _ in range(SWEEPS_PER_EVALUATION):
            np.maximum.reduce(q, out=values)
            backup.dot(padded, out=flat_q)
        policy: Ints = q.argmax(axis=0)
        chosen = backup.take(policy * n + states, axis=0)
        chosen.reshape(-1)[:: n + 2] -= 1.0
        values[:] = np.linalg.solve(chosen[:, :n], -chosen[:, n])
        backup.dot(padded, out=flat_q)

        best = np.maximum.reduce(q)
        residual, scale = max_norm(best - values), max_norm(best)
        error = (residual + rounding(scale)) / (1 - mdp.gamma)
        if residual <= TIE * scale and error <= tolerance.target:
            first_best = (q >= best - tolerance.tie(scale)).argmax(axis=0)
            return Solution(best, first_best, count * (SWEEPS_PER_EVALUATION + 1), error)
        if residual <= 8 * rounding(scale):
            break
    return policy
