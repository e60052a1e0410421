"""A model that soon forgets where it started, as random sparse models do.

This is value iteration with two savings.

1. Adding a constant to V changes no choice, so only the *span* max − min of the change d = 𝒯V − V
   has to shrink, and it does so at the rate of mixing rather than γ. MacQueen's bounds
       𝒯V + γ min d / (1 − γ)  ≤  V*  ≤  𝒯V + γ max d / (1 − γ)
   then supply the constant. Where episodes can end, the end counts as a state with d = 0.
2. Most sweeps look only at a shortlist: the best action of each state and its close rivals. The
   shortlist is a guess, so it is redrawn at each full backup, and only those prove anything.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, Ints, first_true, max_norm
from ..model import MDP
from .rows import Backup, Successors

MAX_ROUNDS = 12
SWEEPS_PER_CHECK = 4
PATIENCE = 8  # checks within which the span has to halve
PARALLEL = 0.9
# While the best actions are still in doubt: sweeps per round, and how close a rival must be.
EARLY_SWEEPS = [2, 3, 4]
MARGIN = [0, 0, 0.3, 1]


def solve_mixing(mdp: MDP, table: Successors, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if the model turns out to mix slowly."""
    reach = mdp.gamma / (1 - mdp.gamma)
    goal = (1 if table.leaks else 2) * tolerance.target / reach
    every_action = table.backup()
    values, flat_q = np.zeros(mdp.n_states), mdp.expected_reward

    for count in range(MAX_ROUNDS):
        q = np.ascontiguousarray(flat_q.reshape(mdp.n_states, -1).T)
        best = q.max(axis=0)
        low, high = _extremes(best - values, table.leaks)
        shift = 0.0 if table.leaks else reach * (high + low) / 2
        scale = max_norm(best) + abs(shift)
        error = max(reach * high - shift, shift - reach * low) + rounding(scale) * (1 + reach)
        if error <= tolerance.target:
            policy = first_true(q >= best - tolerance.tie(scale))
            return Solution(best + shift, policy, count + 1, error)

        sweep = _shortlist(table, q, best, MARGIN[min(count, len(MARGIN) - 1)] * (high - low))
        if count < len(EARLY_SWEEPS):
            values = best
            for _ in range(EARLY_SWEEPS[count]):
                values = sweep(values)
        else:
            values, mixes = _settle(sweep, best, goal, table.leaks)
            if not mixes:
                break
        flat_q = every_action(values)
    return values


def _extremes(x: Floats, leaks: bool) -> tuple[float, float]:
    low, high = float(x.min()), float(x.max())
    return (min(low, 0.0), max(high, 0.0)) if leaks else (low, high)


def _shortlist(table: Successors, q: Floats, best: Floats, margin: float) -> Backup:
    """𝒯* over each state's best action and those within `margin` of it. Here q is (A, S)."""
    n_actions, n = q.shape
    leader, states = first_true(q == best), np.arange(n)
    close = q > best - margin
    close[leader, states] = False
    rival, contested = np.divmod(np.flatnonzero(close), n)
    pairs: Ints = np.concatenate([states * n_actions + leader, contested * n_actions + rival])
    backup = table.backup(pairs)
    if not contested.size:
        return backup

    def sweep(values: Floats) -> Floats:
        listed = backup(values)
        values = listed[:n]
        np.maximum.at(values, contested, listed[n:].copy())
        return values

    return sweep


def _settle(sweep: Backup, values: Floats, goal: float, leaks: bool) -> tuple[Floats, bool]:
    """Sweep until the next change has a span below `goal`, and say whether that went quickly."""
    earlier, spans = np.zeros(len(values)), []
    while True:
        start = values
        for _ in range(SWEEPS_PER_CHECK):
            before, values = values, sweep(values)
        low, high = _extremes(values - before, leaks)
        spans.append(high - low)
        if spans[-1] <= goal:
            return values, True
        if len(spans) > PATIENCE and spans[-1] > spans[-1 - PATIENCE] / 2:
            return values, False
        move = values - start
        if not leaks:
            move -= move.sum() / len(move)
        # Two moves in the same direction begin a geometric series: jump to its sum (Aitken).
        overlap, length = move.dot(earlier), earlier.dot(earlier)
        if 0 < overlap < length and overlap**2 > PARALLEL * length * move.dot(move):
            values += move * (overlap / (length - overlap))
            move[:] = 0.0
        earlier = move
