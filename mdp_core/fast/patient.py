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
from ..model import MDP
from .rows import Successors

FULL_SWEEPS = 8
POLICY_SWEEPS = 16
ROUNDS_PER_EVALUATION = 12  # about what an exact evaluation costs
MAX_ROUNDS = 100_000


def solve_patiently(
    mdp: MDP, table: Successors, values: Floats, tolerance: Tolerance
) -> Solution | Ints:
    """The solution from a first guess, or the policy reached if rounding gets in the way."""
    gamma = mdp.gamma
    pairs = np.arange(mdp.counts.size).reshape(mdp.counts.shape)
    every_action = table.backup(pairs.T.ravel())
    policy, moving, earlier, count = np.full(mdp.n_states, -1), True, np.inf, 0

    for rounds in range(1, MAX_ROUNDS + 1):
        for _ in range(FULL_SWEEPS if moving else 1):
            count += 1
            q = every_action(values).reshape(mdp.n_actions, -1)
            before, values = values, q.max(axis=0)
        residual, scale = max_norm(values - before), max_norm(values)
        error = (gamma * residual + rounding(scale)) / (1 - gamma)
        if error <= tolerance.target:
            policy = first_true(q >= values - tolerance.tie(scale))
            return Solution(values, policy, count, error)

        greedy = first_true(q == values)
        if moving := bool((greedy != policy).any()):
            policy, follow = greedy, table.backup(pairs[:, 0] + greedy)
        if residual <= 8 * rounding(scale):
            break
        if rounds % ROUNDS_PER_EVALUATION == 0:
            too_slow = error * error > tolerance.target * earlier  # as many rounds again won't do
            earlier = error
            if too_slow:
                values = evaluate_policy(mdp, policy)
                continue
        for _ in range(POLICY_SWEEPS if moving else 2 * POLICY_SWEEPS):
            values = follow(values)
    return policy
