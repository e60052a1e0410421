"""The three textbook solvers, each a generator of steps plus a rule for when to stop.

They stop on the residual bound ‖V − V*‖ ≤ ‖𝒯*V − V‖ / (1 − γ), never because the policy looks
settled, and raise `ConvergenceError` rather than return values that miss `tol`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from . import checks
from .accuracy import Solution, Tolerance, rounding
from .arrays import ArrayLike, Floats, Ints, max_norm
from .bellman import best_values, greedy_actions, q_values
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
    while True:
        v = evaluate_policy(mdp, pi)
        q = q_values(mdp, v)
        yield Step(pi, v, q)
        improved = greedy_actions(q, pi, None if tie is None else max(tie, 4 * rounding(v)))
        if (improved == pi).all():
            return
        pi = improved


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
    """V* by policy iteration, from `policy` if one is given."""
    tolerance = Tolerance(mdp, tol)
    steps = policy_iteration_steps(mdp, policy, tie=0.0)
    for count, step in enumerate(steps, 1):
        if count >= max_iterations:
            break
    residual = best_values(step.q) - step.values
    horizon = (
        1 / (1 - mdp.gamma)
        if mdp.gamma < 1
        else max_norm(policy_equation(mdp, step.policy)[0].values(np.ones(mdp.n_states)))
    )
    error = (max_norm(residual) + rounding(step.values)) * horizon
    if not tolerance.is_met(error, step.values, horizon):
        raise tolerance.unmet(f"in {count} iterations", error, residual)
    return Solution(
        step.values, greedy_actions(step.q) if mdp.gamma < 1 else step.policy, count, error
    )


def _first_policy(mdp: MDP) -> Ints:
    return settling_policy(mdp) if mdp.gamma == 1 else greedy_actions(mdp.expected_reward)


def _converge(
    mdp: MDP, steps_from: Callable[[Floats | None], Iterator[Step]], tol: float | None, limit: int
) -> Solution:
    tolerance = Tolerance(mdp, tol)
    limit = checks.at_least(1, limit, "max_iterations")
    if mdp.gamma == 1:
        return policy_iteration(mdp, tol)
    horizon = 1 / (1 - mdp.gamma)
    for count, (_, values, q) in enumerate(islice(steps_from(None), limit), 1):
        residual = best_values(q) - values
        error = (max_norm(residual) + rounding(values)) * horizon
        if tolerance.is_met(error, values, horizon):
            return Solution(values, greedy_actions(q), count, error)
    raise tolerance.unmet(f"in {limit} iterations", error, residual)
