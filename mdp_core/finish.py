"""The last digits of policy iteration.

It stops when no action gains more than a tie. But such gains add up over a long episode, and so
does rounding. Each `finish_…` carries on from its last step for at most `limit` more. It returns a
solution, and the part of the error that rounding alone accounts for.
"""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from itertools import islice

import numpy as np

from .accuracy import Solution, Tolerance, has_short_horizon, rounding
from .arrays import Floats, Ints, max_norm
from .bellman import TIE, best_values, greedy_actions
from .errors import NeverEndsError
from .evaluation import policy_equation
from .iteration import Step, policy_iteration_steps
from .model import MDP

MAX_REFINEMENTS = 3
NARROW_TIE = 1e-13  # relative to the largest value; a little above the noise of an exact evaluation


def finish_discounted(step: Step, tolerance: Tolerance, limit: int) -> tuple[Solution, float]:
    """If the residual bound is too wide, solve for what is missing.

    Shaped by the potential V, the model has the optimal values V* − V. Those are tiny, so they show
    gains that the rounding of V hides.
    """
    mdp, values, count = tolerance.mdp, step.values, 0
    measure = _bound if has_short_horizon(mdp) else _estimate
    size, floor = max_norm(values), 0.0
    error, _ = _bound(mdp, step, size)
    for _ in range(MAX_REFINEMENTS):
        if error <= max(tolerance.target, 8 * floor):
            break
        shaped, size = _shaped(mdp, values, step.policy)
        steps = policy_iteration_steps(shaped, step.policy, tie=4 * rounding(size))
        more, step = deque(enumerate(islice(steps, limit - count + 1)), maxlen=1).pop()
        values, count = values + step.values, count + more
        error, floor = (part + rounding(max_norm(values)) for part in measure(mdp, step, size))
    current = None if has_short_horizon(mdp) else step.policy  # the first of a tie may hardly end
    policy = greedy_actions(step.q, current, tolerance.tie(size))
    return Solution(values, policy, count, error), floor


def finish_undiscounted(step: Step, tolerance: Tolerance, limit: int) -> tuple[Solution, float]:
    """Carry on with the narrowest tie, unless rounding tips a true tie into an endless loop."""
    mdp, scale, count = tolerance.mdp, max_norm(step.values), 0
    least = step.values - TIE * scale
    with suppress(NeverEndsError):
        steps = policy_iteration_steps(mdp, step.policy, NARROW_TIE * scale)
        for finer in islice(steps, 1, limit + 1):
            if (finer.values < least).any():
                break
            step, count = finer, count + 1

    error, floor = _estimate(mdp, step, max_norm(step.values))
    return Solution(step.values, step.policy, count, error), floor


def _bound(mdp: MDP, step: Step, size: float) -> tuple[float, float]:
    """The residual bound, and the part of it that is due to rounding terms of this `size`."""
    floor = rounding(size) / (1 - mdp.gamma)
    return max_norm(best_values(step.q) - step.values) / (1 - mdp.gamma) + floor, floor


def _estimate(mdp: MDP, step: Step, size: float) -> tuple[float, float]:
    """The same where 1 / (1 − γ) is of no use: the length of this policy's episodes stands in."""
    walk, _ = policy_equation(mdp, step.policy)
    length = max_norm(walk.values(np.ones(mdp.n_states)))
    gain = max_norm(best_values(step.q) - step.q[np.arange(mdp.n_states), step.policy])
    floor = rounding(size) * min(length, 100)  # elimination keeps it from adding up for longer
    return floor + (gain * length if gain > NARROW_TIE * size else 0.0), floor


def _shaped(mdp: MDP, values: Floats, policy: Ints) -> tuple[MDP, float]:
    """The model shaped by `values`, and the size of the terms that cancel under `policy`."""
    # γ V(s') − V(s), arranged so that what all the values share cancels exactly.
    here, gamma = values[mdp.state], mdp.gamma
    rise = np.where(mdp.ends, -here, gamma * (values[mdp.next_state] - here) - (1 - gamma) * here)
    sizes = mdp.total(mdp.chance * np.maximum(abs(mdp.reward), abs(rise)))
    return mdp.with_rewards(mdp.reward + rise), max_norm(sizes[np.arange(len(values)), policy])
