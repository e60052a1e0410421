"""The backup r + γ Σ P V(s') for chosen (s, a) pairs, in whichever layout is quickest.

A pair is numbered s · A + a. Look-ups pass mode "wrap" because numpy then skips a bounds check and
a copy; the indices were checked when the model was built.
"""

from __future__ import annotations

from typing import cast

import numpy as np

from ..arrays import Array, Floats, Ints, Reals, extremes, offsets_of, ranges, sum_by
from ..model import MDP

CACHED_TRANSITIONS = 40_000  # this many at a time, so that intermediate results stay in the cache
BLOCK_TRANSITIONS = 10_000  # with fewer in a block, time goes on calls rather than arithmetic
BLOCKS = 5  # enough for most of the gain of Gauss–Seidel


class Successors:
    """A model's transitions, as a matrix if dense, a rectangle if nearly even, or else ragged."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp, self.reward = mdp, mdp.expected_reward.ravel()
        self.leaks = bool(mdp.ends.any())
        self.chance = mdp.chance * ~mdp.ends if self.leaks else mdp.chance
        self.next_state, self.width = mdp.next_state, mdp.width or int(mdp.counts.max())
        self.layout: type[Rectangle | Ragged | Dense] = Rectangle
        if 4 * len(self.chance) >= len(self.reward) * mdp.n_states:
            self.layout, self.chance = Dense, self._matrix()
        elif self.width * len(self.reward) > 3 * len(self.chance):
            self.layout = Ragged
        else:
            self.chance, self.next_state = self._padded(self.chance), self._padded(self.next_state)
        self.discounts = np.full(self.width, mdp.gamma)

    def extremes(self, x: Floats) -> tuple[float, float]:
        """The least and the most that x can be after a transition; it is 0 after an ending."""
        low, high = extremes(x)
        return (min(low, 0.0), max(high, 0.0)) if self.leaks else (low, high)

    def backup(self, values: Floats, pairs: Ints | None = None) -> Floats:
        """Q for `pairs`, or for all pairs. For a single use: nothing is rearranged first."""
        if pairs is not None and self.layout is not Rectangle:
            return Selection(self, pairs).backup(values)
        reward = self.reward if pairs is None else self.reward[pairs]
        if self.layout is Dense:
            return reward + self.chance @ (self.mdp.gamma * values)
        if self.layout is Ragged:
            terms = self.chance * (self.mdp.gamma * values)[self.next_state]
            return reward + self.mdp.total(terms).ravel()

        q, step = np.empty(len(reward)), CACHED_TRANSITIONS // self.width + 1
        for start in range(0, len(q), step):
            part = slice(start, start + step)
            if pairs is None:
                target, chance = self.next_state[part], self.chance[part]
            else:
                target = self.next_state.take(pairs[part], axis=0)
                chance = self.chance.take(pairs[part], axis=0)
            terms = values.take(target, mode="wrap")
            terms *= chance
            terms.dot(self.discounts, out=q[part])
        q += reward
        return q

    def _matrix(self) -> Floats:
        n = self.mdp.n_states
        if self.mdp.width == n and (self.next_state.reshape(-1, n) == np.arange(n)).all():
            return self.chance.reshape(-1, n)
        entry = np.repeat(np.arange(len(self.reward)) * n, self.mdp.counts.ravel())
        return sum_by(entry + self.next_state, self.chance, len(self.reward) * n).reshape(-1, n)

    def _padded(self, column: Array) -> Array:
        """A column of the table with one row per pair, filled out with zeros."""
        if self.mdp.width:
            return cast("Array", column.reshape(-1, self.width))
        padded = np.zeros((len(self.reward), self.width), column.dtype)
        padded[np.arange(self.width) < self.mdp.counts.reshape(-1, 1)] = column
        return cast("Array", padded)


class Rectangle:
    """Pairs with equally many successors, one column each: numpy adds long rows fastest."""

    def __init__(self, table: Successors, pairs: Ints) -> None:
        self.table = table
        self.chance = table.chance.take(pairs, axis=0).T.copy()
        self.target = table.next_state.take(pairs, axis=0).T.copy()
        self.single_chance = self.chance.astype(np.float32)
        self.single_discounts = table.discounts.astype(np.float32)

    def update(self, pairs: Ints, changed: Ints) -> None:
        self.chance[:, changed] = self.table.chance.take(pairs[changed], axis=0).T
        self.single_chance[:] = self.chance
        self.target[:, changed] = self.table.next_state.take(pairs[changed], axis=0).T

    def discounted(self, values: Reals, out: Reals) -> None:
        terms = values.take(self.target, mode="wrap")
        if values.itemsize == 4:
            terms *= self.single_chance
            self.single_discounts.dot(terms, out=out)
        else:
            terms *= self.chance
            self.table.discounts.dot(terms, out=out)


class Ragged:
    """Pairs with very different numbers of successors, end to end."""

    def __init__(self, table: Successors, pairs: Ints) -> None:
        self.table = table
        self.update(pairs, pairs)

    def update(self, pairs: Ints, changed: Ints) -> None:
        mdp = self.table.mdp
        # An unavailable pair borrows a row, to no effect: its reward is −inf.
        counts = mdp.counts.take(pairs).clip(1)
        rows = ranges(mdp.offsets[pairs], counts)
        self.weight = mdp.gamma * self.table.chance.take(rows, mode="wrap")
        self.target, self.starts = mdp.next_state.take(rows, mode="wrap"), offsets_of(counts)[:-1]

    def discounted(self, values: Reals, out: Reals) -> None:
        np.add.reduceat(self.weight * values.take(self.target, mode="wrap"), self.starts, out=out)


class Dense:
    """Pairs that can lead almost anywhere, as rows of a matrix."""

    def __init__(self, table: Successors, pairs: Ints) -> None:
        self.table, self.matrix = table, table.chance[pairs]

    def update(self, pairs: Ints, changed: Ints) -> None:
        self.matrix[changed] = self.table.chance[pairs[changed]]

    def discounted(self, values: Reals, out: Reals) -> None:
        out[:] = self.matrix @ (self.table.mdp.gamma * values)


class Selection:
    """Some pairs, gathered into blocks for repeated use."""

    def __init__(self, table: Successors, pairs: Ints) -> None:
        self.table, self.pairs, self.reward = table, pairs, table.reward[pairs]
        self.ones = np.ones(len(pairs), np.float32)  # a dot product is the quickest sum
        size = len(pairs) * len(table.mdp.chance) // len(table.reward)
        count = max(1, size // CACHED_TRANSITIONS, min(BLOCKS, size // BLOCK_TRANSITIONS))
        step = len(pairs) // count + 1
        parts = [slice(start, start + step) for start in range(0, len(pairs), step)]
        self.blocks = [(part, table.layout(table, pairs[part])) for part in parts]

    def change_to(self, pairs: Ints) -> int:
        """Swap in another list of the same length, and count the pairs that differ."""
        differs = pairs != self.pairs
        for part, block in self.blocks:
            if (changed := differs[part].nonzero()[0]).size:
                block.update(pairs[part], changed)
                self.reward[part][changed] = self.table.reward[pairs[part][changed]]
        self.pairs = pairs
        return int(np.count_nonzero(differs))

    def backup(self, values: Floats) -> Floats:
        q = np.empty(len(self.pairs))
        for part, block in self.blocks:
            block.discounted(values, q[part])
        q += self.reward
        return q

    def sweep(self, values: Reals, reward: Reals) -> None:
        """V ← reward + γ P_π V in place, for one pair per state. Blocks see those before them."""
        for part, block in self.blocks:
            own = values[part]
            block.discounted(values, own)
            own += reward[part]
