"""Where to start when γ = 1, since a policy that never ends may have no value to improve on.

A policy *settles* if it surely ends, or comes to rest among states where it earns nothing for
ever. Improving a settling policy gives another, unless some loop pays for ever; and starting from
one that rests wherever it can, policy iteration never misses that resting is best.
"""

from __future__ import annotations

import numpy as np

from .arrays import Bools, Ints
from .errors import NeverEndsError
from .graph import Graph
from .model import MDP


def settling_policy(mdp: MDP) -> Ints:
    """A policy with finite values: it rests where it can, and else heads for an end or a rest."""
    resting = _resting_actions(mdp)
    rests = resting.any(axis=1)
    can_end = (mdp.total(mdp.chance * mdp.ends) > 0).any(axis=1)
    moves = (mdp.chance > 0) & ~mdp.ends
    backwards = Graph(mdp.n_states, mdp.next_state[moves], mdp.state[moves])
    distance = backwards.distances(np.asarray(rests | can_end))
    if (distance < 0).any():
        state = int(distance.argmin())
        raise NeverEndsError(
            f"{mdp.describe(state)} never ends under any policy and keeps collecting rewards, "
            "so with gamma = 1 it has no finite value",
            state,
        )
    closer = mdp.ends | (distance[mdp.next_state] < distance[mdp.state])
    progress = mdp.total(mdp.chance * closer)
    policy: Ints = np.where(rests, resting.argmax(axis=1), progress.argmax(axis=1))
    return policy


def _resting_actions(mdp: MDP) -> Bools:
    """The actions that pay nothing and lead only to states that have such an action too."""
    resting: Bools = mdp.expected_reward == 0
    while True:
        restless = ~mdp.ends & ~resting.any(axis=1).take(mdp.next_state)
        still = resting & (mdp.total(mdp.chance * restless) == 0)
        if (still == resting).all():
            return resting
        resting = still
