"""Run the steps of `iteration` until V* is known to within `tol`.

The solvers stop on the residual bound ‖V − V*‖ ≤ ‖𝒯*V − V‖ / (1 − γ), never because the policy
looks settled, and raise `ConvergenceError` rather than return values that miss `tol`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile

import numpy as np

from . import checks
from .accuracy import Solution, Tolerance, has_short_horizon, rounding
from .arrays import ArrayLike, Floats, max_norm
from .bellman import TIE, best_values, greedy_actions
from .errors import ModelError, NeverEndsError
from .evaluation import evaluate_policy, policy_equation
from .iteration import (
    Step,
    modified_policy_iteration_steps,
    policy_iteration_steps,
    value_iteration_steps,
)
from .model import MDP
from .undiscounted import settling_policy

MAX_ITERATIONS = 1_000_000
NARROW_TIE = 1e-13  # relative to the largest value; a little above the noise of an exact evaluation


def value_iteration(
    mdp: MDP, tol: float | None = None, max_iterations: int = MAX_ITERATIONS
) -> Solution:
    """V* to within `tol` by value iteration."""
    return _converge(mdp, partial(value_iteration_steps, mdp), tol, max_iterations)


def modified_policy_iteration(
    mdp: MDP, tol: float | None = None, max_iterations: int = MAX_ITERATIONS, sweeps: int = 20
) -> Solution:
    """V* to within `tol` by modified policy iteration, with `sweeps` sweeps per policy."""
    steps = partial(modified_policy_iteration_steps, mdp, None, sweeps=sweeps, tie=0.0)
    return _converge(mdp, steps, tol, max_iterations)


def policy_iteration(
    mdp: MDP,
    tol: float | None = None,
    max_iterations: int = MAX_ITERATIONS,
    policy: ArrayLike | None = None,
) -> Solution:
    """V* by policy iteration, from `policy` if one is given.

    With γ = 1 it starts from a policy that ends, and raises `NeverEndsError` if V* is not finite.
    """
    tolerance = Tolerance(mdp, tol)
    limit = checks.at_least(1, max_iterations, "max_iterations")
    if policy is not None and mdp.gamma == 1:
        raise ModelError("with gamma = 1, policy iteration has to choose its own first policy")
    count = 0
    for step in islice(policy_iteration_steps(mdp, policy), limit):
        count, last = count + 1, step

    # Gains small enough to pass for ties can still add up, without limit if episodes are long.
    error, horizon = _error_of_policy(mdp, last)
    if error > tolerance.target or not has_short_horizon(mdp):
        for step in islice(_finer_steps(mdp, last), limit - count):
            count, last = count + 1, step
        error, horizon = _error_of_policy(mdp, last)
    if not tolerance.is_met(error, last.values, horizon):
        raise tolerance.unmet(f"in {count} iterations", error, best_values(last.q) - last.values)
    return _solution(last, count, error, tolerance)


def _finer_steps(mdp: MDP, last: Step) -> Iterator[Step]:
    """Carry on with the narrowest tie, unless rounding tips a true tie into an endless loop."""
    scale = max_norm(last.values)
    tie = 0.0 if has_short_horizon(mdp) else NARROW_TIE * scale
    floor = last.values - TIE * scale
    with suppress(NeverEndsError):
        steps = islice(policy_iteration_steps(mdp, last.policy, tie), 1, None)
        yield from takewhile(lambda step: (step.values >= floor).all(), steps)


def _converge(
    mdp: MDP, steps_from: Callable[[Floats | None], Iterator[Step]], tol: float | None, limit: int
) -> Solution:
    tolerance = Tolerance(mdp, tol)
    limit = checks.at_least(1, limit, "max_iterations")
    if mdp.gamma == 1:
        return _converge_undiscounted(steps_from, tolerance, policy_iteration(mdp, tol), limit)
    horizon = 1 / (1 - mdp.gamma)
    for count, step in enumerate(islice(steps_from(None), limit), 1):
        residual = best_values(step.q) - step.values
        error = (max_norm(residual) + rounding(max_norm(step.values))) * horizon
        if tolerance.is_met(error, step.values, horizon):
            return _solution(step, count, error, tolerance)
    raise tolerance.unmet(f"in {limit} iterations", error, residual)


def _converge_undiscounted(
    steps_from: Callable[[Floats], Iterator[Step]],
    tolerance: Tolerance,
    exact: Solution,
    limit: int,
) -> Solution:
    """With γ = 1 no residual bounds the error, so measure it against the exact solution.

    Sweeps from zero can stall above V*. From the values of a policy that ends they rise to it.
    """
    start = evaluate_policy(tolerance.mdp, settling_policy(tolerance.mdp))
    for count, step in enumerate(islice(steps_from(start), limit), 1):
        error = max_norm(step.values - exact.values) + exact.error_bound
        if tolerance.is_met(error, step.values, horizon=count):
            return Solution(step.values, exact.policy, count, error)
    raise tolerance.unmet(f"in {limit} iterations", error, step.values - exact.values)


def _error_of_policy(mdp: MDP, step: Step) -> tuple[float, float]:
    """How far an exactly evaluated policy is from V*, and the steps over which rounding adds up."""
    best, noise = best_values(step.q), rounding(max_norm(step.values))
    if has_short_horizon(mdp):
        horizon = 1 / (1 - mdp.gamma)
        return (max_norm(best - step.values) + noise) * horizon, horizon
    # An estimate: the length of this policy's episodes stands in for that of the optimal one's.
    # Elimination keeps rounding from adding up over all of it.
    length = max_norm(policy_equation(mdp, step.policy)[0].values(np.ones(mdp.n_states)))
    gain = max_norm(best - step.q[np.arange(mdp.n_states), step.policy])
    horizon = min(length, 100.0)
    is_tie = gain <= NARROW_TIE * max_norm(step.values)
    return (0.0 if is_tie else gain * length) + noise * horizon, horizon


def _solution(step: Step, count: int, error: float, tolerance: Tolerance) -> Solution:
    if not has_short_horizon(tolerance.mdp):  # the first of tied actions may never end
        return Solution(step.values, greedy_actions(step.q, step.policy), count, error)
    tie = tolerance.tie(max_norm(step.values))
    return Solution(step.values, greedy_actions(step.q, tie=tie), count, error)
