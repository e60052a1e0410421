"""A model that soon forgets where it started, as random sparse models do.

This is modified policy iteration with three savings.

1. Adding a constant to V changes no choice, so only the *span* max − min of the change d = 𝒯V − V
   has to shrink, and it does so at the rate of mixing rather than γ. MacQueen's bounds
       𝒯V + γ min d / (1 − γ)  ≤  V*  ≤  𝒯V + γ max d / (1 − γ)
   then supply the constant. Where episodes can end, the end counts as a state with d = 0.
2. Each Q(s, a) keeps a ceiling, raised by the most that V has risen anywhere. An action whose
   ceiling is below the Q of the current action cannot be best, and is not looked at.
3. Policies are evaluated roughly, by every short cut that `correction` knows. That can only cost
   time, since the answer rests on the bounds.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, first_true, max_norm
from .correction import correction
from .rows import Selection, Successors

MAX_ROUNDS = 16
# Ceilings pay in a large table, once few actions change or if there are many to choose from.
LARGE, CALM, MANY_ACTIONS = 100_000, 0.02, 6
FEW_RIVALS = 0.2  # beyond this share of all pairs, picking them out costs more than it saves


def solve_mixing(table: Successors, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if the model turns out to mix slowly."""
    mdp = table.mdp
    reach = mdp.gamma / (1 - mdp.gamma)
    final_span = (1 if table.leaks else 2) * tolerance.target / reach
    first_pair = np.arange(mdp.n_states) * mdp.n_actions
    values, q = np.zeros(mdp.n_states), mdp.expected_reward.T.copy()
    policy, tie = None, 0.0

    for count in range(1, MAX_ROUNDS + 1):
        best: Floats = q.max(axis=0)
        change = best - values
        low, high = table.extremes(change)
        shift = 0.0 if table.leaks else reach * (high + low) / 2
        scale, span = max_norm(best) + abs(shift), high - low
        error = max(reach * high - shift, shift - reach * low) + rounding(scale) * (1 + reach)
        if error <= tolerance.target:
            return Solution(best + shift, first_true(q >= best - tie), count, error)
        if span <= rounding(scale):
            break

        greedy = first_pair + first_true(q == best)
        if policy is None:
            policy, changed = Selection(table, greedy), 1.0
        else:
            changed = policy.change_to(greedy) / mdp.n_states
        # The smaller the share of actions that changed, the more exact an evaluation is worth.
        step = correction(policy, change, span, max(3 * changed**1.5, final_span / span))
        if step is None:
            break
        values += step

        tie = tolerance.tie(scale)
        if len(mdp.chance) < LARGE or (changed > CALM and mdp.n_actions < MANY_ACTIONS):
            q = table.q_values(values)
            continue
        q += mdp.gamma * table.extremes(step)[1]
        if changed > CALM:
            np.minimum(q, mdp.expected_reward.T + mdp.gamma * table.extremes(values)[1], out=q)
        q = _refresh(q, policy, values, tie)
    return best + shift


def _refresh(ceiling: Floats, policy: Selection, values: Floats, tie: float) -> Floats:
    """Q as (A, S): exact wherever it may be within `tie` of the best, and a ceiling elsewhere."""
    table, (n_actions, n) = policy.table, ceiling.shape
    current = policy.backup(values)
    hopeful = ceiling >= current - tie
    if np.count_nonzero(hopeful) - n > FEW_RIVALS * ceiling.size:
        return table.q_values(values)
    states = np.arange(n)
    own = (policy.pairs - states * n_actions) * n + states
    hopeful.reshape(-1)[own] = False
    rivals = np.flatnonzero(hopeful)
    action, state = np.divmod(rivals, n)
    flat = ceiling.reshape(-1)
    flat[rivals], flat[own] = table.backup(values, state * n_actions + action), current
    return ceiling
