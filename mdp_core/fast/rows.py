"""The backup r + γ Σ P V(s') for chosen (s, a) pairs, in whichever layout is quickest."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Floats, Ints, offsets_of, ranges, sum_by
from ..model import MDP

Backup: TypeAlias = Callable[[Floats], Floats]

NARROW = 6  # up to this many successors, numpy adds a few long rows faster than many short ones
CHUNK = 32_768  # transitions at a time, so that intermediate results stay in the cache


class Successors:
    """A model's transitions: a matrix if they are dense, a rectangle if nearly even, else ragged."""

    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self.leaks = bool(mdp.ends.any())
        self.chance = mdp.chance * ~mdp.ends if self.leaks else mdp.chance
        self.next_state, self.width = mdp.next_state, mdp.width
        self.matrix: Floats | None = None
        n_pairs, widest = mdp.counts.size, mdp.width or int(mdp.counts.max())
        if 4 * len(self.chance) >= n_pairs * mdp.n_states:
            self.matrix = self._dense()
        elif not self.width and widest * n_pairs <= 3 * len(self.chance):
            self._pad(widest)

    def backup(self, pairs: Ints | None = None) -> Backup:
        """V ↦ Q for the pairs s · A + a; by default for all of them, straight from the table."""
        gamma, width = self.mdp.gamma, self.width
        chosen = slice(None) if pairs is None else pairs
        reward = self.mdp.expected_reward.ravel()[chosen]
        if self.matrix is not None:
            matrix = self.matrix[chosen]
            return lambda values: reward + matrix @ (gamma * values)
        if not width:
            counts = self.mdp.counts.ravel()[chosen]
            rows = slice(None) if pairs is None else ranges(self.mdp.offsets[pairs], counts)
            return _ragged(self.chance[rows], self.next_state[rows], counts, reward, gamma)
        if pairs is not None and width <= NARROW:
            return _by_columns(self.chance, self.next_state, pairs * width, width, reward, gamma)
        chance, target = self.chance.reshape(-1, width), self.next_state.reshape(-1, width)
        if pairs is not None:
            chance, target = chance.take(pairs, axis=0), target.take(pairs, axis=0)
        return _by_rows(chance, target, reward, gamma)

    def _dense(self) -> Floats:
        n_pairs, n = self.mdp.counts.size, self.mdp.n_states
        if self.width == n and (self.next_state.reshape(-1, n) == np.arange(n)).all():
            return self.chance.reshape(-1, n)
        entry = np.repeat(np.arange(n_pairs) * n, self.mdp.counts.ravel()) + self.next_state
        return sum_by(entry, self.chance, n_pairs * n).reshape(-1, n)

    def _pad(self, width: int) -> None:
        """Give every pair `width` successors, the extra ones with chance 0."""
        real = np.arange(width) < self.mdp.counts.reshape(-1, 1)
        chance, target = np.zeros(real.size), np.zeros(real.size, dtype=np.intp)
        chance[real.ravel()], target[real.ravel()] = self.chance, self.next_state
        self.chance, self.next_state, self.width = chance, target, width


def _chunks(n_pairs: int, width: int) -> list[slice]:
    step = -(-n_pairs // max(1, round(n_pairs * width / CHUNK)))
    return [slice(start, start + step) for start in range(0, n_pairs, step)]


def _by_rows(chance: Floats, target: Ints, reward: Floats, gamma: float) -> Backup:
    parts = _chunks(*chance.shape)
    scratch, discounts = np.empty(chance[parts[0]].shape), np.full(chance.shape[1], gamma)
    pieces = [(part, chance[part], target[part], scratch[: len(chance[part])]) for part in parts]

    def backup(values: Floats) -> Floats:
        q = np.empty(len(reward))
        for part, chances, targets, terms in pieces:
            values.take(targets, None, terms, "wrap")
            terms *= chances
            terms.dot(discounts, out=q[part])
        q += reward
        return q

    return backup


def _by_columns(
    chance: Floats, target: Ints, starts: Ints, width: int, reward: Floats, gamma: float
) -> Backup:
    parts = _chunks(len(starts), width)
    scratch, discounts = np.empty(width * len(starts[parts[0]])), np.full(width, gamma)
    pieces = []
    for part in parts:
        rows = starts[part] + np.arange(width)[:, None]
        terms = scratch[: rows.size].reshape(rows.shape)
        pieces.append((part, chance.take(rows, mode="wrap"), target.take(rows, mode="wrap"), terms))

    def backup(values: Floats) -> Floats:
        q = np.empty(len(reward))
        for part, chances, targets, terms in pieces:
            values.take(targets, None, terms, "wrap")
            terms *= chances
            discounts.dot(terms, out=q[part])
        q += reward
        return q

    return backup


def _ragged(chance: Floats, target: Ints, counts: Ints, reward: Floats, gamma: float) -> Backup:
    listed, weight = np.flatnonzero(counts), gamma * chance
    starts = offsets_of(counts)[listed]

    def backup(values: Floats) -> Floats:
        sums = np.add.reduceat(weight * values.take(target, mode="wrap"), starts)
        if len(listed) == len(counts):
            return reward + sums
        return reward + sum_by(listed, sums, len(counts))

    return backup
