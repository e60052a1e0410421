"""The three textbook solvers, each a generator of steps plus a rule for when to stop.

They stop on the residual bound ‖V − V*‖ ≤ ‖𝒯*V − V‖ / (1 − γ), never because the policy looks
settled, and raise `ConvergenceError` rather than return values that miss `tol`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np

from . import checks
from .accuracy import Solution, Tolerance, has_short_horizon, rounding
from .arrays import ArrayLike, Floats, Ints, max_norm
from .bellman import TIE, best_values, greedy_actions, q_values
from .errors import ModelError, NeverEndsError
from .evaluation import evaluate_policy, evaluation_steps, initial_values, policy_equation
from .model import MDP
from .policies import chosen_actions
from .undiscounted import settling_policy

MAX_ITERATIONS = 1_000_000


class Step(NamedTuple):
    """One round of a solver: the `policy` followed, the `values` got, and their backup `q`."""

    policy: Ints
    values: Floats
    q: Floats


def value_iteration_steps(mdp: MDP, values: ArrayLike | None = None) -> Iterator[Step]:
    """V₁, V₂, … without end, where Vₖ₊₁ = 𝒯* Vₖ and V₀ is `values` or zero."""
    q = q_values(mdp, initial_values(mdp, values))
    while True:
        policy, v = greedy_actions(q), best_values(q)
        q = q_values(mdp, v)
        yield Step(policy, v, q)


def policy_iteration_steps(
    mdp: MDP, policy: ArrayLike | None = None, tie: float | None = None
) -> Iterator[Step]:
    """Evaluate exactly, improve, and repeat until the policy stays. One step per evaluation."""
    pi = _first_policy(mdp) if policy is None else chosen_actions(mdp, policy)
    seen = set()  # a policy can only come round again through rounding
    while (fingerprint := hash(pi.tobytes())) not in seen:
        seen.add(fingerprint)
        v = evaluate_policy(mdp, pi)
        q = q_values(mdp, v)
        yield Step(pi, v, q)
        pi = greedy_actions(q, pi, None if tie is None else max(tie, 4 * rounding(max_norm(v))))


def modified_policy_iteration_steps(
    mdp: MDP,
    policy: ArrayLike | None = None,
    values: ArrayLike | None = None,
    sweeps: int = 20,
    tie: float | None = None,
) -> Iterator[Step]:
    """V ← (𝒯^π)^sweeps V, improve, and repeat without end.

    Starts from `values` or zero, and from `policy` or the greedy one.
    """
    sweeps = checks.at_least(1, sweeps, "sweeps")
    v = initial_values(mdp, values)
    pi = greedy_actions(q_values(mdp, v)) if policy is None else chosen_actions(mdp, policy)
    while True:
        v = next(islice(evaluation_steps(mdp, pi, v), sweeps - 1, None))
        q = q_values(mdp, v)
        yield Step(pi, v, q)
        pi = greedy_actions(q, pi, tie)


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
    for tie in 1e-13 * max_norm(last.values), 0.0:
        error, horizon = _error_of_policy(mdp, last)
        if error <= tolerance.target and (tie == 0 or has_short_horizon(mdp)):
            break
        for step in islice(_finer_steps(mdp, last, tie), limit - count):
            count, last = count + 1, step
    else:
        error, horizon = _error_of_policy(mdp, last)
    if not tolerance.is_met(error, last.values, horizon):
        raise tolerance.unmet(f"in {count} iterations", error, best_values(last.q) - last.values)
    return _solution(last, count, error, tolerance)


def _finer_steps(mdp: MDP, last: Step, tie: float) -> Iterator[Step]:
    """Carry on with a narrower `tie`, until rounding tips a true tie into an endless loop."""
    floor = last.values - TIE * max_norm(last.values)
    with suppress(NeverEndsError):
        steps = islice(policy_iteration_steps(mdp, last.policy, tie), 1, None)
        yield from takewhile(lambda step: (step.values >= floor).all(), steps)


def _first_policy(mdp: MDP) -> Ints:
    return settling_policy(mdp) if mdp.gamma == 1 else greedy_actions(mdp.expected_reward)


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
    return (gain * length if gain > 4 * noise else 0.0) + noise * horizon, horizon


def _solution(step: Step, count: int, error: float, tolerance: Tolerance) -> Solution:
    if not has_short_horizon(tolerance.mdp):  # the first of tied actions may never end
        return Solution(step.values, greedy_actions(step.q, step.policy), count, error)
    tie = tolerance.tie(max_norm(step.values))
    return Solution(step.values, greedy_actions(step.q, tie=tie), count, error)
