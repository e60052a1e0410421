"""The backup, the two Bellman operators, and the policies read off them."""

from __future__ import annotations

import numpy as np

from . import checks
from .arrays import ArrayLike, Bools, Floats, Ints, max_norm
from .model import MDP
from .policies import action_chances, chosen_actions

TIE = 1e-10  # relative to the largest value: 1e-9 when values are about 10


def q_values(mdp: MDP, values: ArrayLike) -> Floats:
    """The backup: Q(s, a) = Σ P(s' | s, a) [r + γ V(s')], with no V(s') once the episode ends.

    Shape (S, A); −inf where the action is not available.
    """
    future = checks.finite(values, "values", (mdp.n_states,))[mdp.next_state]
    future[mdp.ends] = 0.0
    future *= mdp.chance
    return mdp.expected_reward + mdp.gamma * mdp.total(future)


def bellman_expectation(mdp: MDP, policy: ArrayLike, values: ArrayLike) -> Floats:
    """(𝒯^π V)(s) = Σ π(a | s) Q(s, a)."""
    q = np.where(mdp.available, q_values(mdp, values), 0.0)
    mean: Floats = (action_chances(mdp, policy) * q).sum(axis=1)
    return mean


def bellman_optimality(mdp: MDP, values: ArrayLike) -> Floats:
    """(𝒯* V)(s) = max Q(s, a)."""
    return best_values(q_values(mdp, values))


def best_values(q: Floats) -> Floats:
    """max Q(s, a) for each state."""
    # numpy reduces a short last axis slowly, so turn the array first.
    best: Floats = np.ascontiguousarray(q.T).max(axis=0)
    return best


def best_actions(q: Floats, tie: float | None = None) -> Bools:
    """Which actions are within `tie` of the best in their state. Shape (S, A).

    By default `tie` follows the size of the values, so the unit of reward makes no difference.
    """
    best = best_values(q)
    return q >= (best - (TIE * max_norm(best) if tie is None else tie))[:, None]


def greedy_actions(q: Floats, current: Ints | None = None, tie: float | None = None) -> Ints:
    """argmax Q(s, a). Ties go to the `current` action if it is among them, else to the first."""
    best = best_actions(q, tie)
    first: Ints = best.argmax(axis=1)
    if current is None:
        return first
    return np.where(best[np.arange(len(q)), current], current, first)


def greedy_policy(mdp: MDP, values: ArrayLike) -> Ints:
    """The policy that is greedy for `values`. Ties go to the first action."""
    return greedy_actions(q_values(mdp, values))


def improve_policy(mdp: MDP, policy: ArrayLike, values: ArrayLike) -> Ints:
    """The greedy policy, keeping the current action on ties so that policy iteration stops."""
    return greedy_actions(q_values(mdp, values), chosen_actions(mdp, policy))
