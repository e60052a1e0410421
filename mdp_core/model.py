"""A finite Markov decision process, stored once as a table of successors.

Notation, here and throughout the package:

    s, s'     states, numbered 0 … S − 1          a     an action, numbered 0 … A − 1
    P         the chance of s' after a in s       r     the reward paid on that transition
    γ         the discount, from 0 to 1           π     a policy: π[s] or π[s, a]
    V[s]      a value for each state              Q     a value for each state and action

The table has one row per transition, sorted by state and then by action, so memory is linear in
the number of transitions. An action with no rows is not available in that state. A transition may
end the episode: it pays its reward and nothing after it counts.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from . import checks, tables
from .arrays import ArrayLike, Bools, Floats, Ints, frozen, offsets_of
from .errors import ModelError


class Outcome(NamedTuple):
    """One thing that can happen after an action."""

    chance: float
    next_state: int
    reward: float
    ends: bool


class MDP:
    """A finite MDP that never changes. Build one with a `from_…` method or `GridWorld.mdp`.

    Attributes:
        n_states, n_actions, gamma: S, A and γ.
        state_names, action_names: the names given to `from_table`, or else the numbers.
        available: (S, A), whether the action can be taken in the state.
        terminal: (S,), whether every action keeps the state in place with reward 0. On a floor,
            whether it is a dock or stairs.
        expected_reward: (S, A), the mean of r; −inf where the action is not available.
        chance, next_state, reward, ends: the columns of the table. Entering a terminal state ends.
        counts, offsets: (s, a) has `counts[s, a]` rows, the first at `offsets[s * A + a]`.
        width: the number of rows that every (s, a) has, or 0 if they differ.
    """

    n_states: int
    n_actions: int
    gamma: float
    state_names: Sequence[Hashable]
    action_names: Sequence[Hashable]
    available: Bools
    terminal: Bools
    expected_reward: Floats
    chance: Floats
    next_state: Ints
    reward: Floats
    ends: Bools
    counts: Ints
    offsets: Ints
    width: int
    floor: tables.Floor | None

    def __init__(self, table: tables.Table, gamma: float) -> None:
        """Check a table and take over its arrays."""
        n_states, n_actions = table.counts.shape
        widest = int(table.counts.max())
        self._set(
            n_states=n_states,
            n_actions=n_actions,
            gamma=checks.fraction(gamma, "gamma"),
            state_names=table.state_names or range(n_states),
            action_names=table.action_names or range(n_actions),
            counts=table.counts,
            offsets=offsets_of(table.counts),
            width=widest if table.counts.min() == widest else 0,
            available=table.counts > 0,
            next_state=table.next_state,
            reward=table.reward,
            floor=table.floor,
        )
        self._check_rows(table)
        self._set(chance=self._normalised(table.chance))

        # A floor says where it ends: a robot walled in for no reward is stuck, not finished.
        terminal = table.floor.final if table.floor else self._idle_states()
        mean_reward = self.total(self.chance * self.reward)
        self._set(
            terminal=terminal,
            ends=table.ends | terminal[self.next_state],
            expected_reward=np.where(self.available, mean_reward, -np.inf),
        )

    @classmethod
    def from_arrays(cls, P: ArrayLike, R: ArrayLike, gamma: float) -> MDP:
        """From dense `P[s, a, s']` and `R[s, a]` or `R[s, a, s']`.

        `R[s, a] = -inf` marks an action that is not available; its row of P is ignored.
        """
        return cls(tables.from_arrays(P, R), gamma)

    @classmethod
    def from_table(cls, table: tables.Nested, gamma: float) -> MDP:
        """From `table[state][action] = [(chance, next state, reward), …]`, as written by hand.

        A fourth entry, True, ends the episode. A state with no actions is terminal. Whole numbers
        keep their value; other names are numbered in the order in which they first appear as keys.

        >>> upgrade = MDP.from_table({
        ...     "s1": {"stay": [(1, "s1", 1)], "upgrade": [(1, "s2", 0)]},
        ...     "s2": {"stay": [(1, "s2", 2)]},
        ... }, gamma=0.9)
        >>> upgrade.available.tolist()
        [[True, True], [True, False]]
        """
        return cls(tables.from_nested(table), gamma)

    @classmethod
    def from_transitions(
        cls,
        state: ArrayLike,
        action: ArrayLike,
        chance: ArrayLike,
        next_state: ArrayLike,
        reward: ArrayLike,
        gamma: float,
        ends: ArrayLike = False,
    ) -> MDP:
        """From one entry per transition, in any order: the way to build a large sparse model.

        The arrays are broadcast against each other.
        """
        return cls(tables.from_columns(state, action, chance, next_state, reward, ends), gamma)

    @classmethod
    def from_gymnasium(cls, env: Any, gamma: float) -> MDP:
        """From a Gymnasium toy-text environment. States and actions keep their numbers."""
        table = getattr(getattr(env, "unwrapped", env), "P", None)
        if table is None:
            raise ModelError(f"{env} has no table of transitions `P`, as FrozenLake and Taxi do")
        return cls.from_table(table, gamma)

    def with_gamma(self, gamma: float) -> MDP:
        """The same model with another discount. The table is shared, not copied."""
        twin = object.__new__(MDP)
        twin._set(**vars(self) | {"gamma": checks.fraction(gamma, "gamma")})
        return twin

    def with_rewards(self, reward: ArrayLike) -> MDP:
        """The same dynamics with a new reward for each row of the table."""
        reward = checks.finite(reward, "reward", self.reward.shape).copy()
        columns = self.counts, self.chance, self.next_state, reward, self.ends
        return MDP(tables.Table(*columns, self.state_names, self.action_names), self.gamma)

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        """What `action` can lead to from `state`, with identical outcomes merged."""
        s = int(checks.indices(state, "state", self.n_states))
        a = int(checks.indices(action, "action", self.n_actions))
        if not self.available[s, a]:
            raise ModelError(f"{self.describe(s, a)} is not available")
        pair = s * self.n_actions + a
        merged: dict[tuple[int, float, bool], float] = {}
        for row in range(self.offsets[pair], self.offsets[pair + 1]):
            result = int(self.next_state[row]), float(self.reward[row]), bool(self.ends[row])
            merged[result] = merged.get(result, 0.0) + float(self.chance[row])
        return [Outcome(chance, *result) for result, chance in merged.items() if chance > 0]

    @cached_property
    def state(self) -> Ints:
        """The state that each row of the table leaves."""
        return frozen(np.repeat(np.arange(self.n_states), self.counts.sum(axis=1)))

    @cached_property
    def action(self) -> Ints:
        """The action that each row of the table follows."""
        actions = np.tile(np.arange(self.n_actions), self.n_states)
        return frozen(np.repeat(actions, self.counts.ravel()))

    def total(self, terms: Floats) -> Floats:
        """Add up one term per row of the table over the outcomes of each (s, a). Shape (S, A)."""
        if self.width:
            return (terms.reshape(-1, self.width) @ np.ones(self.width)).reshape(self.counts.shape)
        sums = np.zeros(self.counts.shape)
        sums[self.available] = np.add.reduceat(terms, self.offsets[:-1][self.available.ravel()])
        return sums

    def describe(self, state: int, action: int | None = None) -> str:
        """A state, or a state and an action, as an error message names them."""
        text = f"state {self.state_names[state]!r}"
        return text if action is None else f"{text}, action {self.action_names[action]!r}"

    def __repr__(self) -> str:
        return f"MDP({self.n_states} states, {self.n_actions} actions, gamma={self.gamma})"

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"an MDP cannot change: use with_gamma or with_rewards, not .{name} =")

    def _set(self, **fields: object) -> None:
        for name, value in fields.items():
            vars(self)[name] = frozen(value) if isinstance(value, np.ndarray) else value

    def _check_rows(self, table: tables.Table) -> None:
        stuck = ~self.available.any(axis=1)
        if stuck.any():
            raise ModelError(f"{self.describe(int(stuck.argmax()))} has no available action")
        for name, column, valid in (
            ("chance", table.chance, table.chance >= 0),
            ("reward", table.reward, np.isfinite(table.reward)),
        ):
            if not valid.all():
                row = valid.argmin()
                raise ModelError(
                    f"{self.describe(self.state[row], self.action[row])}: the {name} of going to "
                    f"{self.describe(self.next_state[row])} is {column[row]}"
                )

    def _idle_states(self) -> Bools:
        """The states that every action keeps in place with reward 0."""
        own_state = np.repeat(np.arange(self.n_states, dtype=np.int32), self.counts.sum(axis=1))
        acts = (self.chance > 0) & ((self.next_state != own_state) | (self.reward != 0))
        idle: Bools = ~np.logical_or.reduceat(acts, self.offsets[: -1 : self.n_actions])
        return idle

    def _normalised(self, chance: Floats) -> Floats:
        totals = self.total(chance)
        excess = np.abs(totals - self.available)
        if excess.max() > checks.SUM_TOLERANCE:
            s, a = np.argwhere(excess > checks.SUM_TOLERANCE)[0]
            raise ModelError(f"{self.describe(s, a)}: chances sum to {totals[s, a]:.9g}, not 1")
        if excess.max() > 1e-15:
            return chance / np.repeat(totals, self.counts.ravel())
        return chance
