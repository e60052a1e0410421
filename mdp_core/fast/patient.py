"""Any discounted model: corridors, mazes, cycles, γ close to 1.

News of a reward may have a long way to travel, and only a full sweep carries it to a state whose
action has to change. So each round makes several full sweeps and then cheap sweeps of the greedy
policy. When many more would be needed, an exact evaluation takes their place.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, Ints, first_true, max_norm
from ..evaluation import evaluate_policy
from .rows import Selection, Successors

FULL_SWEEPS = 8
OPENING_ROUNDS = 3  # of full sweeps alone, which is all that short episodes need
POLICY_SWEEPS = 16
ROUNDS_PER_REVIEW = 8
EVALUATION_COST = 10  # in reviews, at worst
MAX_ROUNDS = 100_000


def solve_patiently(table: Successors, values: Floats, tolerance: Tolerance) -> Solution | Ints:
    """The solution from a first guess, or the policy reached if rounding gets in the way."""
    mdp, gamma = table.mdp, table.mdp.gamma
    pairs = np.arange(mdp.counts.size).reshape(mdp.counts.shape)
    every_action, follow = Selection(table, pairs.T.ravel()), Selection(table, pairs[:, 0])
    moving, earlier, count = True, np.inf, 0

    for rounds in range(1, MAX_ROUNDS + 1):
        for _ in range(FULL_SWEEPS if moving else 1):
            q = every_action.backup(values).reshape(mdp.n_actions, -1)
            before, values, count = values, q.max(axis=0), count + 1
        residual, scale = max_norm(values - before), max_norm(values)
        error = (gamma * residual + rounding(scale)) / (1 - gamma)
        if error <= tolerance.target:
            return Solution(values, first_true(q >= values - tolerance.tie(scale)), count, error)

        if rounds <= OPENING_ROUNDS:
            continue

        policy = first_true(q == values)
        if residual <= 8 * rounding(scale):
            break
        moving = follow.change_to(pairs[:, 0] + policy) > 0
        if rounds % ROUNDS_PER_REVIEW == 0:
            rate, earlier = min(error / earlier, 1.0), error
            if error * rate**EVALUATION_COST > tolerance.target:
                values = evaluate_policy(mdp, policy)
                continue
        for _ in range(POLICY_SWEEPS if moving else 2 * POLICY_SWEEPS):
            follow.sweep(values, follow.reward)
    return policy
