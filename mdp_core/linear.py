"""Solve x = b + W x for a sparse W ≥ 0 whose rows sum to at most 1, without an S×S matrix.

Think of W as a random walk that may stop. N = (I − W)⁻¹ = I + W + W² + … counts its visits.
Values are N b; visits from a start distribution d are d N.

The states are cut into blocks such that the walk only moves between neighbouring blocks, and the
blocks are eliminated in turn. The diagonal of I − W is never found by subtraction but as the sum
of the ways out of a state (the idea of Grassmann, Taksar and Heyman), so the answer stays accurate
even when the walk takes 10¹⁰⁰ steps to stop. A model with no thin blocks mixes quickly as a
rule, and there the series is summed instead, down to rounding error.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import pairwise

import numpy as np

from .arrays import Floats, Ints, offsets_of, sum_by
from .errors import ConvergenceError
from .graph import Graph
from .series import sum_series

ONE_BLOCK = 100  # up to this many states, cutting costs more than it saves
THINNEST_BLOCK = 20
MAX_BLOCK_ENTRIES = 20_000_000
TOO_LARGE_TO_CUT = 250_000
MAX_SWEEPS = 200_000
_TILT = 1 - 1e-6


class Walk:
    """W[source[i], target[i]] += weight[i]; `stop[s]` is what row s lacks to sum to 1.

    From every state the walk must be able to stop.
    """

    def __init__(self, source: Ints, target: Ints, weight: Floats, stop: Floats) -> None:
        self.source, self.target, self.weight, self.stop = source, target, weight, stop
        self.size = len(stop)

    def dense(self) -> Floats:
        entries = sum_by(self.source * self.size + self.target, self.weight, self.size**2)
        return entries.reshape(self.size, self.size)

    def step(self, x: Floats) -> Floats:
        """W x."""
        return sum_by(self.source, self.weight * x[self.target], self.size)

    def step_forward(self, d: Floats) -> Floats:
        """d W."""
        return sum_by(self.target, self.weight * d[self.source], self.size)

    def values(self, b: Floats) -> Floats:
        """The x with x = b + W x."""
        return self._solve(b, transposed=False)

    def visits(self, start: Floats) -> Floats:
        """The d with d = start + d W."""
        return self._solve(start, transposed=True)

    def _solve(self, b: Floats, transposed: bool) -> Floats:
        if self.size <= ONE_BLOCK or self.size**2 <= 10 * len(self.weight):
            N = visit_matrix(self.dense(), self.stop)
            return b @ N if transposed else N @ b
        if self.size > TOO_LARGE_TO_CUT and self.stop.min() >= 0.005:
            return self._sum(b, transposed, MAX_SWEEPS)

        order, cuts = self._blocks()
        sizes = np.diff(cuts).astype(float)
        if (sizes**2).sum() > MAX_BLOCK_ENTRIES:
            return self._sum(b, transposed, MAX_SWEEPS)
        sweeps_in_the_same_time = int((sizes**3).sum() / (20 * (len(self.weight) + self.size)))
        if sweeps_in_the_same_time > 300:
            with suppress(ConvergenceError):
                return self._sum(b, transposed, sweeps_in_the_same_time)
        return BlockElimination(self, order, cuts).solve(b, transposed)

    def _blocks(self) -> tuple[Ints, list[int]]:
        """The states in breadth-first order, and where to cut that order into blocks."""
        ends = np.concatenate([self.source, self.target])
        layer, _ = Graph(self.size, ends, np.roll(ends, len(self.source))).layers(range(self.size))
        cuts = [0]
        for cut in np.cumsum(np.bincount(layer)).tolist():
            if cut - cuts[-1] >= THINNEST_BLOCK or cut == self.size:
                cuts.append(cut)
        return np.argsort(layer, kind="stable"), cuts

    def _sum(self, b: Floats, transposed: bool, max_sweeps: int) -> Floats:
        # A very rare stop can hide below rounding. N stop = 1 shows whether it has.
        rare = self.stop.min() < 1e-6
        if rare and np.abs(sum_series(self.step, self.stop, max_sweeps) - 1).max() > 1e-8:
            raise ConvergenceError("episodes last too long to add up in a model this wide")
        return sum_series(self.step_forward if transposed else self.step, b, max_sweeps)


class BlockElimination:
    """The factors of I − W, where W is block tridiagonal once the states are put in `order`."""

    def __init__(self, walk: Walk, order: Ints, cuts: list[int]) -> None:
        self.order = order
        self.blocks = [slice(a, b) for a, b in pairwise(cuts)]
        self.back, inside, self.ahead = self._split(walk, cuts)

        stop = walk.stop[order]
        self.visits: list[Floats] = []
        for k, block in enumerate(self.blocks):
            if k:  # A detour through the blocks already eliminated either returns or stops.
                detour = self.back[k] @ self.visits[-1]
                inside[k] += detour @ self.ahead[k - 1]
                stop[block] += detour @ stop[self.blocks[k - 1]]
            inside[k][:] = visit_matrix(inside[k], stop[block] + self.ahead[k].sum(axis=1))
            self.visits.append(inside[k])

    def solve(self, b: Floats, transposed: bool) -> Floats:
        visits, back, ahead = self.visits, self.back[1:], self.ahead[:-1]
        if transposed:
            visits, back, ahead = ([m.T for m in ms] for ms in (visits, ahead, back))
        ordered = b[self.order]
        parts = [ordered[block] for block in self.blocks]
        for k in range(len(parts) - 1):
            parts[k + 1] += back[k] @ (visits[k] @ parts[k])
        for k in reversed(range(len(parts))):
            parts[k][:] = visits[k] @ parts[k]
            if k:
                parts[k - 1] += ahead[k - 1] @ parts[k]
        x = np.empty_like(ordered)
        x[self.order] = ordered
        return x

    def _split(self, walk: Walk, cuts: list[int]) -> tuple[list[Floats], ...]:
        """The dense pieces of W from each block to the one before, to itself and to the next."""
        sizes = np.diff(cuts)
        block, place = np.empty((2, walk.size), dtype=np.intp)
        block[self.order] = np.repeat(np.arange(len(sizes)), sizes)
        place[self.order] = np.arange(walk.size) - np.repeat(cuts[:-1], sizes)
        padded = np.concatenate([[0], sizes, [0]])
        rows = np.repeat(sizes, 3)
        cols = np.stack([padded[:-2], sizes, padded[2:]], axis=1).ravel()
        offsets = offsets_of(rows * cols)

        piece = 2 * block[walk.source] + block[walk.target] + 1
        entry = offsets[piece] + place[walk.source] * cols[piece] + place[walk.target]
        entries = sum_by(entry, walk.weight, offsets[-1])
        layout = zip(offsets.tolist(), rows.tolist(), cols.tolist(), strict=False)
        pieces = [entries[at : at + m * n].reshape(m, n) for at, m, n in layout]
        return pieces[0::3], pieces[1::3], pieces[2::3]


def visit_matrix(W: Floats, stop: Floats) -> Floats:
    """N = (I − W)⁻¹ for a dense block whose rows lack `stop` to sum to 1."""
    system = np.negative(W, order="C")
    diagonal = system.reshape(-1)[:: len(W) + 1]
    diagonal[:] = 0.0
    diagonal[:] = stop - system.sum(axis=1)
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        # Transposed and slightly tilted, the diagonal wins every pivot. With no rows swapped, no
        # terms of opposite sign meet off the diagonal, so even entries like 1e-50 come out right.
        tilt = _TILT ** np.arange(len(W))[:, None]
        N: Floats = tilt * np.linalg.inv(tilt * system.T).T
        if np.abs(N @ stop - 1).max() < 1e-12:  # the walk stops once, wherever it starts
            return N
    if len(W) == 1:
        raise ConvergenceError("an episode lasts too long for floating point: over 1e308 steps")

    # Cancellation spoilt the inverse. Eliminate one half first, which needs only additions.
    a, b = slice(len(W) // 2), slice(len(W) // 2, None)
    first = visit_matrix(W[a, a], stop[a] + W[a, b].sum(axis=1))
    detour, onward = W[b, a] @ first, first @ W[a, b]
    second = visit_matrix(W[b, b] + detour @ W[a, b], stop[b] + detour @ stop[a])
    across = onward @ second
    return np.block([[first + across @ detour, across], [second @ detour, second]])
