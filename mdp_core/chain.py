"""The Markov chain that a policy induces: P_π(s, s') = Σ π(a | s) P(s' | s, a), and r_π."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import ArrayLike, Bools, Floats, Ints, ranges, sum_by
from .errors import ModelError
from .graph import components, reachable
from .linear import Walk
from .model import MDP
from .policies import action_chances

MAX_DENSE_STATES = 3000


class Chain(NamedTuple):
    """The rows of an MDP's table that a policy can use, each with chance π(a | s) P(s' | s, a)."""

    n_states: int
    row: Ints
    state: Ints
    chance: Floats
    next_state: Ints
    reward: Floats
    ends: Bools

    @classmethod
    def of(cls, mdp: MDP, policy: ArrayLike) -> Chain:
        pi = action_chances(mdp, policy).ravel()
        used = np.flatnonzero(pi)
        counts = mdp.offsets[used + 1] - mdp.offsets[used]
        row, pair = ranges(mdp.offsets[used], counts), np.repeat(used, counts)
        chance = pi[pair] * mdp.chance[row]
        if not chance.all():
            row, pair, chance = row[chance > 0], pair[chance > 0], chance[chance > 0]
        state = pair // mdp.n_actions
        return cls(
            mdp.n_states, row, state, chance, mdp.next_state[row], mdp.reward[row], mdp.ends[row]
        )

    def mean(self, per_row: Floats | Bools) -> Floats:
        """The expectation, from each state, of a quantity on the next transition."""
        return sum_by(self.state, self.chance * per_row, self.n_states)

    def leads_to(self, goals: Bools) -> Bools:
        """The states from which an episode can reach one of `goals`, themselves included."""
        return reachable(goals, self.next_state[~self.ends], self.state[~self.ends])

    def reached_from(self, origins: Bools) -> tuple[Chain, Bools]:
        """The part that episodes from `origins` can visit, renumbered, and the states in it."""
        kept = reachable(origins, self.state[~self.ends], self.next_state[~self.ends])
        number, rows = np.cumsum(kept) - 1, np.flatnonzero(kept[self.state])
        part = Chain(
            int(kept.sum()),
            self.row[rows],
            number[self.state[rows]],
            self.chance[rows],
            number[np.where(self.ends, self.state, self.next_state)[rows]],
            self.reward[rows],
            self.ends[rows],
        )
        return part, kept

    def recurrent(self) -> Bools:
        """The states that, once visited, are visited for ever."""
        endless = ~self.leads_to(self.mean(self.ends) > 0)
        if not endless.any():
            return endless
        source, target = self.state[endless[self.state]], self.next_state[endless[self.state]]
        label = components(self.n_states, source, target)
        leaky = np.zeros(self.n_states, dtype=bool)
        leaky[label[source[label[source] != label[target]]]] = True
        return endless & ~leaky[label]

    def walk(self, gamma: float, within: Bools | None = None) -> Walk:
        """γ P_π as a walk that stops when the episode ends or leaves the states `within`."""
        goes_on = ~self.ends
        if within is not None:
            goes_on &= within[self.state] & within[self.next_state]
        stop = (1 - gamma) + gamma * self.mean(~goes_on)
        weight = gamma * self.chance[goes_on]
        return Walk(self.state[goes_on], self.next_state[goes_on], weight, stop)


def induced_chain(mdp: MDP, policy: ArrayLike) -> tuple[Floats, Floats]:
    """Dense P_π (S, S) and r_π (S,) of a small model, such that V^π = r_π + γ P_π V^π.

    Transitions that end the episode are left out, so a row sums to the chance of carrying on.
    """
    if mdp.n_states > MAX_DENSE_STATES:
        raise ModelError(
            f"{mdp.n_states} states are too many for a dense matrix (at most {MAX_DENSE_STATES}); "
            "evaluate_policy, absorption and occupancy need none"
        )
    chain = Chain.of(mdp, policy)
    return chain.walk(1.0).dense(), chain.mean(chain.reward)
