"""Policy improvement that need not look at hopeless actions.

Each Q(s, a) keeps a ceiling, raised by the most that V has risen anywhere. An action whose ceiling
is below the Q of the current action cannot be best. The others are its rivals.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints, first_true
from .rows import Selection, Successors

FEW_RIVALS = 0.35  # beyond this share of all pairs, picking them out costs more than it saves


class Choices:
    """The backup of the latest values, which start at zero.

    Attributes:
        q: (A, S), the way round in which numpy compares actions quickly. It is exact wherever it
            may be tied for best, and a ceiling elsewhere.
        best: (S,), max Q(s, a).
    """

    q: Floats
    best: Floats
    _winners: Ints | None

    def __init__(self, table: Successors) -> None:
        self.table, self.gamma = table, table.mdp.gamma
        self.reward = table.mdp.expected_reward.T.copy()
        self.states = np.arange(table.mdp.n_states)
        self.first_pair = self.states * table.mdp.n_actions
        self._compare(self.reward.copy())

    def greedy(self) -> Ints:
        """The best pair in each state."""
        if self._winners is None:
            return self.first_pair + first_true(self.q == self.best)
        return self._winners

    def look_at_all(self, values: Floats) -> None:
        self._compare(self.table.backup(values).reshape(len(values), -1).T.copy())

    def raise_ceilings(self, step: Floats) -> None:
        """Allow for V having moved by `step`."""
        self.q += self.gamma * self.table.extremes(step)[1]

    def cap_ceilings(self, values: Floats) -> None:
        """No action does better than to land on the highest value."""
        np.minimum(self.q, self.reward + self.gamma * self.table.extremes(values)[1], out=self.q)

    def look_at_rivals(self, policy: Selection, values: Floats, tie: float) -> None:
        (n_actions, n), flat = self.q.shape, self.q.reshape(-1)
        best, own = policy.backup(values), (policy.pairs - self.first_pair) * n + self.states
        hopeful = (self.q >= best - tie).reshape(-1)
        hopeful[own] = False
        if np.count_nonzero(hopeful) > FEW_RIVALS * flat.size:
            self.look_at_all(values)
            return
        rivals = hopeful.nonzero()[0]
        action = rivals // n
        state = rivals - action * n
        pairs = state * n_actions + action
        q = self.table.backup(values, pairs)
        flat[rivals], flat[own] = q, best

        np.maximum.at(best, state, q)
        wins = (q == best[state]).nonzero()[0]
        winners = policy.pairs.copy()
        winners[state[wins]] = pairs[wins]
        self.best, self._winners = best, winners

    def _compare(self, q: Floats) -> None:
        self.q, self.best, self._winners = q, q.max(axis=0), None
