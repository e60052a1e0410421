"""Value, policy and modified policy iteration, one step at a time.

All three alternate between evaluating a policy and improving it. They differ in how far the
evaluation goes: one sweep, all the way, or a few sweeps. `solvers` says when to stop.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from . import checks
from .accuracy import rounding
from .arrays import ArrayLike, Floats, Ints, max_norm
from .bellman import best_values, greedy_actions, q_values
from .evaluation import evaluate_policy, evaluation_steps, initial_values
from .model import MDP
from .policies import chosen_actions
from .undiscounted import settling_policy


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


def _first_policy(mdp: MDP) -> Ints:
    return settling_policy(mdp) if mdp.gamma == 1 else greedy_actions(mdp.expected_reward)
