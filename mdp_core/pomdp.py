"""Hidden state: beliefs, and exact values for a finite horizon.

The agent never sees s. After action a leads to s' it sees o with chance Z(o | a, s'), and keeps a
belief b, a distribution over states. With h decisions left, V_h(b) = max α · b over a finite set
of α-vectors (Smallwood and Sondik, 1973).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from . import checks
from .arrays import ArrayLike, Floats, Ints, frozen, max_norm
from .bellman import TIE, greedy_actions
from .errors import ModelError
from .model import MDP
from .pruning import prune


class POMDP:
    """An MDP whose state is hidden, and `observation[a, s', o]` = Z(o | a, s').

    Every action must be available in every state. The agent does see whether the episode has ended.

    Attributes:
        joint: `[a, o, s, s']`, the chance of carrying on to s' and seeing o, after a in s.
    """

    def __init__(self, mdp: MDP, observation: ArrayLike) -> None:
        if not mdp.available.all():
            s, a = np.argwhere(~mdp.available)[0]
            raise ModelError(f"{mdp.describe(s, a)} must be available, since the state is hidden")
        given = checks.numbers(observation, "observation")
        self.mdp = mdp
        self.n_observations = given.shape[-1] if given.ndim else 1
        shape = mdp.n_actions, mdp.n_states, self.n_observations
        self.observation = frozen(checks.distributions(given, "observation", shape))

        P = np.zeros((mdp.n_actions, mdp.n_states, mdp.n_states))
        np.add.at(P, (mdp.action, mdp.state, mdp.next_state), mdp.chance * ~mdp.ends)
        self.joint: Floats = frozen(P[:, None] * self.observation.transpose(0, 2, 1)[:, :, None])

    @classmethod
    def from_arrays(cls, P: ArrayLike, R: ArrayLike, observation: ArrayLike, gamma: float) -> POMDP:
        """From `P[s, a, s']`, `R[s, a]` or `R[s, a, s']`, and `observation[a, s', o]`."""
        return cls(MDP.from_arrays(P, R, gamma), observation)


class AlphaVectors:
    """V(b) = max α · b for one horizon.

    Attributes:
        vectors: (n, S), each strictly best at some belief.
        actions: (n,), the first action of the plan behind each vector.
    """

    def __init__(self, by_action: dict[int, Floats], n_actions: int) -> None:
        self._by_action, self._n_actions = by_action, n_actions
        candidates = np.concatenate(list(by_action.values()))
        useful = prune(candidates)
        self.vectors: Floats = candidates[useful]
        self.actions: Ints = np.repeat(list(by_action), [*map(len, by_action.values())])[useful]

    def __len__(self) -> int:
        return len(self.vectors)

    def q_values(self, belief: ArrayLike) -> Floats:
        """Q(b, a) for each first action; −inf for one that is not allowed."""
        b = checks.distributions(belief, "belief", self.vectors.shape[1:])
        q = np.full(self._n_actions, -np.inf)
        for action, vectors in self._by_action.items():
            q[action] = (vectors @ b).max()
        return q

    def value(self, belief: ArrayLike) -> float:
        """V(b)."""
        return float(self.q_values(belief).max())

    def action(self, belief: ArrayLike) -> int:
        """The best first action. Ties go to the lowest number."""
        q = self.q_values(belief)[None]
        return int(greedy_actions(q, tie=TIE * max_norm(self.vectors))[0])

    def corners(self) -> Floats:
        """With two states: vector i is best from b(0) = `corners[i]` to `corners[i + 1]`."""
        if self.vectors.shape[1] != 2:
            raise ModelError(f"corners needs two states, not {self.vectors.shape[1]}")
        gaps = (later - earlier for earlier, later in pairwise(self.vectors))
        return np.array([0.0, *(gap[1] / (gap[1] - gap[0]) for gap in gaps), 1.0])


def observation_chances(pomdp: POMDP, belief: ArrayLike, action: int) -> Floats:
    """Pr(o | b, a) for each o. They sum to the chance that the episode carries on."""
    chances: Floats = _predict(pomdp, belief, action).sum(axis=1)
    return chances


def update_belief(pomdp: POMDP, belief: ArrayLike, action: int, observation: int) -> Floats:
    """Bayes' rule: b'(s') ∝ Z(o | a, s') Σ P(s' | s, a) b(s)."""
    o = checks.indices(observation, "observation", pomdp.n_observations)
    weights: Floats = _predict(pomdp, belief, action)[o]
    if not weights.any():
        raise ModelError(
            f"observation {o} is impossible after action {pomdp.mdp.action_names[action]!r} "
            f"from belief {np.asarray(belief)}"
        )
    return weights / float(weights.sum())


def alpha_vector_steps(
    pomdp: POMDP, last_actions: Sequence[int] | None = None
) -> Iterator[AlphaVectors]:
    """V₁, V₂, … without end. The last decision must be one of `last_actions`, if given."""
    mdp = pomdp.mdp
    actions: Sequence[int] = range(mdp.n_actions)
    last = checks.indices(
        actions if last_actions is None else last_actions, "last_actions", len(actions)
    )
    if not last.size:
        raise ModelError("last_actions is empty")
    plans = {a: mdp.expected_reward[None, :, a] for a in sorted(last.tolist())}
    while True:
        current = AlphaVectors(plans, mdp.n_actions)
        yield current
        plans = {a: _backup(pomdp, a, current.vectors) for a in actions}


def alpha_vectors(
    pomdp: POMDP, horizon: int, last_actions: Sequence[int] | None = None
) -> list[AlphaVectors]:
    """[V₁, …, V_H] for H = `horizon`. The last decision must be one of `last_actions`, if given."""
    horizon = checks.at_least(1, horizon, "horizon")
    return list(islice(alpha_vector_steps(pomdp, last_actions), horizon))


def _predict(pomdp: POMDP, belief: ArrayLike, action: int) -> Floats:
    """Pr(o, s' | b, a)."""
    b = checks.distributions(belief, "belief", (pomdp.mdp.n_states,))
    joint: Floats = b @ pomdp.joint[checks.indices(action, "action", pomdp.mdp.n_actions)]
    return joint


def _backup(pomdp: POMDP, action: int, later: Floats) -> Floats:
    """α(s) = r(s, a) + γ Σ_o Σ_s' Pr(s', o | s, a) α_o(s'), for each useful choice of the α_o."""
    mdp = pomdp.mdp
    vectors = mdp.expected_reward[None, :, action]
    for joint in pomdp.joint[action]:
        if joint.any():
            futures = mdp.gamma * later @ joint.T
            if mdp.n_states > 2:  # with two states, pruning the sums alone is quicker
                futures = futures[prune(futures)]
            vectors = (vectors[:, None] + futures).reshape(-1, mdp.n_states)
            if len(vectors) > len(futures):
                vectors = vectors[prune(vectors)]
    return vectors
