"""A model that soon forgets where it started, as random sparse models do.

This is modified policy iteration with three savings.

1. Adding a constant to V changes no choice, so only the *span* max − min of the change d = 𝒯V − V
   has to shrink, and it does so at the rate of mixing rather than γ. MacQueen's bounds
       𝒯V + γ min d / (1 − γ)  ≤  V*  ≤  𝒯V + γ max d / (1 − γ)
   then supply the constant. Where episodes can end, the end counts as a state with d = 0.
2. A policy is swept only until its error is small beside what the last improvement gained.
3. Each Q(s, a) keeps a ceiling, raised by the most that V has risen anywhere. An action whose
   ceiling is below the current action's Q cannot be best, and is not looked at.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, first_true, max_norm
from ..model import MDP
from .rows import Expectation, Successors

MAX_ROUNDS = 30
SLOW_RATE = 0.93  # a span that shrinks more slowly than this per sweep is not mixing


def solve_mixing(mdp: MDP, table: Successors, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if the model turns out to mix slowly."""
    gamma, n = mdp.gamma, mdp.n_states
    reach = gamma / (1 - gamma)
    goal = tolerance.target / reach
    first_pair = np.arange(n) * mdp.n_actions
    reward = np.ascontiguousarray(mdp.expected_reward.T)

    ceiling, values = reward.copy(), np.zeros(n)
    best = ceiling.max(axis=0)
    for count in range(1, MAX_ROUNDS + 1):
        low, high = _extremes(best - values, table.leaks)
        shift = 0.0 if table.leaks else reach * (high + low) / 2
        error = max(reach * high - shift, shift - reach * low)
        scale = max_norm(best) + abs(shift)
        error += rounding(scale) / (1 - gamma)
        if error <= tolerance.target:
            policy = first_true(ceiling >= best - tolerance.tie(scale))
            return Solution(best + shift, policy, count, error)

        pairs = first_pair + first_true(ceiling == best)
        follow = table.of(pairs, reused=True)
        enough = max((high - low) * SHRINK[min(count, len(SHRINK)) - 1], goal)
        swept = _sweep(follow, mdp.expected_reward.take(pairs), gamma, best, enough, table.leaks)
        if swept is None:
            break
        rise = _extremes(swept[0] - values, table.leaks)[1]
        values, current = swept

        ceiling += gamma * rise
        np.minimum(ceiling, reward + gamma * _extremes(values, table.leaks)[1], out=ceiling)
        own = (pairs - first_pair) * n + np.arange(n)
        ceiling.put(own, -np.inf)
        rivals = np.flatnonzero(ceiling >= current - tolerance.tie(scale))
        action, state = np.divmod(rivals, n)
        future = table.of(state * mdp.n_actions + action)(gamma * values)
        ceiling.put(rivals, reward.take(rivals) + future)
        ceiling.put(own, current)
        best = ceiling.max(axis=0)
    return best


SHRINK = [0.1, 0.05, 0.03, 0.01, 0.001]


def _extremes(x: Floats, leaks: bool) -> tuple[float, float]:
    low, high = float(x.min()), float(x.max())
    return (min(low, 0.0), max(high, 0.0)) if leaks else (low, high)


def _sweep(
    follow: Expectation, reward: Floats, gamma: float, values: Floats, enough: float, leaks: bool
) -> tuple[Floats, Floats] | None:
    """V and 𝒯^π V, once the span of their difference is small enough; None if that is slow."""
    span = np.inf
    for _ in range(100):
        for _ in range(2):
            before, values = values, follow(gamma * values)
            values += reward
        low, high = _extremes(values - before, leaks)
        if high - low <= enough:
            return before, values
        if high - low > span * SLOW_RATE**2:
            return None
        span = high - low
    return None
