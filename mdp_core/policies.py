"""Policies: `policy[s]` is an action, or `policy[s, a]` is the chance of taking a in s."""

from __future__ import annotations

import numpy as np

from . import checks
from .arrays import ArrayLike, Floats, Ints
from .errors import ModelError
from .model import MDP


def uniform_policy(mdp: MDP) -> Floats:
    """π[s, a] that picks evenly among the available actions."""
    policy: Floats = mdp.available / mdp.available.sum(axis=1, keepdims=True)
    return policy


def action_chances(mdp: MDP, policy: ArrayLike) -> Floats:
    """π[s, a] for a policy in either form."""
    given = checks.numbers(policy, "policy")
    if given.ndim == 2:
        chances = checks.distributions(given, "policy", mdp.available.shape)
    else:
        chances = np.zeros(mdp.available.shape)
        chances[np.arange(mdp.n_states), chosen_actions(mdp, policy)] = 1.0
    if chances[~mdp.available].any():
        s, a = np.argwhere((chances > 0) & ~mdp.available)[0]
        raise _unavailable(mdp, s, a)
    return chances


def chosen_actions(mdp: MDP, policy: ArrayLike) -> Ints:
    """A checked copy of a deterministic policy."""
    actions = checks.indices(policy, "policy", mdp.n_actions)
    if actions.shape != (mdp.n_states,):
        raise ModelError(f"policy has shape {actions.shape}; expected ({mdp.n_states},)")
    allowed = mdp.available[np.arange(mdp.n_states), actions]
    if not allowed.all():
        s = int(allowed.argmin())
        raise _unavailable(mdp, s, actions[s])
    return actions


def start_chances(mdp: MDP, start: ArrayLike) -> Floats:
    """The distribution of the first state, from a state or a distribution."""
    if np.ndim(start):
        return checks.distributions(start, "start", (mdp.n_states,))
    chances = np.zeros(mdp.n_states)
    chances[checks.indices(start, "start", mdp.n_states)] = 1.0
    return chances


def _unavailable(mdp: MDP, state: int, action: int) -> ModelError:
    return ModelError(f"the policy uses {mdp.describe(state, action)}, which is not available")
