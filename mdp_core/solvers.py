"""Run the steps of `iteration` until V* is known to within `tol`.

The solvers stop on the residual bound ‖V − V*‖ ≤ ‖𝒯*V − V‖ / (1 − γ), never because the policy
looks settled, and raise `ConvergenceError` rather than return values that miss `tol`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from . import checks
from .accuracy import Solution, Tolerance, rounding
from .arrays import ArrayLike, Floats, max_norm
from .bellman import best_values, greedy_actions
from .errors import ModelError
from .evaluation import evaluate_policy
from .finish import finish_discounted, finish_undiscounted
from .iteration import (
    Step,
    modified_policy_iteration_steps,
    policy_iteration_steps,
    value_iteration_steps,
)
from .model import MDP
from .undiscounted import settling_policy

MAX_ITERATIONS = 1_000_000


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

    finish = finish_undiscounted if mdp.gamma == 1 else finish_discounted
    (values, best, more, error), floor = finish(last, tolerance, limit - count)
    if not tolerance.is_met(error, floor, values):
        residual = best_values(last.q) - last.values
        raise tolerance.unmet(f"in {count + more} iterations", error, residual)
    return Solution(values, best, count + more, error)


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
        scale = max_norm(step.values)
        floor = rounding(scale) * horizon
        error = max_norm(residual) * horizon + floor
        if tolerance.is_met(error, floor, step.values):
            policy = greedy_actions(step.q, tie=tolerance.tie(scale))
            return Solution(step.values, policy, count, error)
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
        if tolerance.is_met(error, count * rounding(max_norm(step.values)), step.values):
            return Solution(step.values, exact.policy, count, error)
    raise tolerance.unmet(f"in {limit} iterations", error, step.values - exact.values)
