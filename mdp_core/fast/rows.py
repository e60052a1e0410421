"""The successors of chosen (s, a) pairs, laid out so that γ Σ P V(s') is quick to compute."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from ..arrays import Floats, Ints, offsets_of, ranges, sum_by
from ..model import MDP

Expectation: TypeAlias = Callable[[Floats], Floats]

NARROW = 6  # up to this many successors, numpy adds whole columns faster than short rows


class Successors:
    """Hands out the map V ↦ Σ P(s' | s, a) V(s') for any list of pairs s · A + a."""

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

    def of(self, pairs: Ints, reused: bool = False) -> Expectation:
        """If the map will be `reused`, more is spent on its layout."""
        if self.matrix is not None:
            return self.matrix.take(pairs, axis=0).dot
        if not self.width:
            return self._ragged(pairs)
        chance = self.chance.reshape(-1, self.width).take(pairs, axis=0)
        target = self.next_state.reshape(-1, self.width).take(pairs, axis=0)
        subscripts = "nk,nk->n"
        if reused and self.width <= NARROW:
            chance, target, subscripts = chance.T.copy(), target.T.copy(), "kn,kn->n"
        seen = np.empty(chance.shape)
        return lambda v: np.einsum(subscripts, chance, v.take(target, None, seen, "wrap"))

    def _ragged(self, pairs: Ints) -> Expectation:
        counts = self.mdp.counts.ravel()[pairs]
        rows = ranges(self.mdp.offsets[pairs], counts)
        chance, target = self.chance[rows], self.next_state[rows]
        owner = np.repeat(np.arange(len(pairs)), counts)
        return lambda v: sum_by(owner, chance * v.take(target), len(pairs))

    def _dense(self) -> Floats:
        n_pairs, n = self.mdp.counts.size, self.mdp.n_states
        if self.width == n and (self.next_state.reshape(-1, n) == np.arange(n)).all():
            return self.chance.reshape(-1, n)
        entry = np.repeat(np.arange(n_pairs) * n, self.mdp.counts.ravel()) + self.next_state
        return sum_by(entry, self.chance, n_pairs * n).reshape(-1, n)

    def _pad(self, width: int) -> None:
        """Give every pair `width` successors, the extra ones with chance 0."""
        real = np.arange(width) < self.mdp.counts.reshape(-1, 1)
        chance, target = np.zeros(real.shape), np.zeros(real.shape, dtype=np.intp)
        chance[real], target[real] = self.chance, self.next_state
        self.chance, self.next_state, self.width = chance, target, width
