"""A model that soon forgets where it started, as random sparse models do.

This is modified policy iteration with three savings.

1. Adding a constant to V changes no choice, so only the *span* max − min of the change d = 𝒯V − V
   has to shrink, and it does so at the rate of mixing rather than γ. MacQueen's bounds
       𝒯V + γ min d / (1 − γ)  ≤  V*  ≤  𝒯V + γ max d / (1 − γ)
   then supply the constant. Where episodes can end, the end counts as a state with d = 0.
2. In a large table, `choices` looks only at the actions that could still be best.
3. Policies are evaluated roughly, by every short cut that `correction` knows. That can only cost
   time, since the answer rests on the bounds.
"""

from __future__ import annotations

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, first_true, max_norm
from .choices import Choices
from .correction import correction
from .rows import Selection, Successors

MAX_ROUNDS = 16
# Ceilings pay in a large table, once few actions change or if there are many to choose from.
LARGE, CALM, MANY_ACTIONS = 30_000, 0.02, 6


def solve_mixing(table: Successors, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if the model turns out to mix slowly."""
    mdp = table.mdp
    reach = mdp.gamma / (1 - mdp.gamma)
    final_span = (1 if table.leaks else 2) * tolerance.target / reach
    values, choices = np.zeros(mdp.n_states), Choices(table)
    policy, tie = None, 0.0

    for count in range(1, MAX_ROUNDS + 1):
        best = choices.best
        change = best - values
        low, high = table.extremes(change)
        shift = 0.0 if table.leaks else reach * (high + low) / 2
        scale, span = max_norm(best) + abs(shift), high - low
        error = max(reach * high - shift, shift - reach * low) + rounding(scale) * (1 + reach)
        if error <= tolerance.target:
            return Solution(best + shift, first_true(choices.q >= best - tie), count, error)
        if span <= rounding(scale):
            break

        if policy is None:
            policy, changed = Selection(table, choices.greedy()), 1.0
        else:
            changed = policy.change_to(choices.greedy()) / mdp.n_states
        # The smaller the share of actions that changed, the more exact an evaluation is worth.
        step = correction(policy, change, span, max(5 * changed**1.5, final_span / span))
        if step is None:
            break
        values += step

        tie = tolerance.tie(scale)
        if len(mdp.chance) < LARGE or (changed > CALM and mdp.n_actions < MANY_ACTIONS):
            choices.look_at_all(values)
            continue
        choices.raise_ceilings(step)
        if changed > CALM:
            choices.cap_ceilings(values)
        choices.look_at_rivals(policy, values, tie)
    return best + shift
