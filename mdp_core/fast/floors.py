"""A floor from `GridWorld`, where three things save work.

1. Measured from c = step / (1 − γ), the worth of never ending, the step reward drops out. Let
   w(s) + c be the worth of arriving in s: its reward plus γ V(s). Then
       w(s) = γ max_a [(1 − slip) w(ahead) + slip / 2 · (w(left) + w(right))],
   so all four actions share four look-ups, and w = 0 is already right far from any end.
2. On a chessboard, black cells lead only to white ones or themselves. Updating the colours in turn
   (Gauss–Seidel) carries news two cells a sweep.
3. A large floor is cut into bands of rows that fit the processor's cache, and a band is left alone
   while neither it nor its neighbours change.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, Ints, first_true, max_norm, offsets_of
from ..tables import Floor

BAND_STATES = 12_000
SWEEPS_PER_VISIT = 6
MAX_VISITS = 500  # per band; a floor that needs more is better served by exact evaluation


class Cells:
    """Cells of one colour in one band, and the buffers to update them without allocating."""

    def __init__(self, own: Floats, neighbours: Ints) -> None:
        self.own, self.neighbours = own, np.ascontiguousarray(neighbours)
        self.seen = np.empty(neighbours.shape)
        self.ahead, self.beside = np.empty((2, 2, len(own)))
        self.views = self.seen[:2], self.seen[2:], self.beside[::-1], *self.ahead

    def update(self, w: Floats, obey: Floats, veer: Floats) -> None:
        ahead, beside = self.ahead, self.beside
        up_right, down_left, across, vertical, horizontal = self.views
        w.take(self.neighbours, None, self.seen, "wrap")
        # Opposite commands veer to the same two cells, so only the better of each pair matters.
        np.maximum(up_right, down_left, out=ahead)
        np.add(up_right, down_left, beside)
        ahead *= obey
        beside *= veer
        ahead += across
        np.maximum(vertical, horizontal, out=self.own)


def solve_floor(floor: Floor, gamma: float, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if sweeps are too slow or too coarse."""
    never_ending = floor.step / (1 - gamma)
    order, cuts = _arrange(floor)
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    neighbours = place.take(floor.moves.take(order[: cuts[-1]], axis=0).T)
    w = floor.on_arrival[order] - never_ending
    w[: cuts[-1]] = 0.0

    noise = rounding(max_norm(w) + abs(never_ending))
    # A residual of δ in w is δ / γ in V, which leaves an error of δ / γ(1 − γ).
    settled = gamma * max(tolerance.target * (1 - gamma) / 2, noise)
    sweeps = _relax(w, neighbours, cuts, gamma, floor.slip, settled)

    seen = w.take(neighbours)
    q = (1 - floor.slip) * seen
    q[0::2] += floor.slip / 2 * (seen[1] + seen[3])
    q[1::2] += floor.slip / 2 * (seen[0] + seen[2])
    best = q.max(axis=0)
    values, policy = np.zeros(len(w)), np.zeros(len(w), dtype=np.intp)
    values[order[: cuts[-1]]] = best + never_ending
    error = (max_norm(gamma * best - w[: cuts[-1]]) + noise) / (1 - gamma)
    if error > tolerance.target:
        return values
    policy[order[: cuts[-1]]] = first_true(q >= best - tolerance.tie(max_norm(values)))
    return Solution(values, policy, sweeps, error)


def _arrange(floor: Floor) -> tuple[Ints, list[int]]:
    """The states by band and colour, docks and stairs last, and where each group starts."""
    row, col = floor.cells.T
    n_rows = int(row[-1]) + 1
    n_bands = min(n_rows, -(-len(row) // BAND_STATES))
    group = (row * n_bands // n_rows * 2 + ((row + col) & 1)).astype(np.int16)
    group[floor.final] = 2 * n_bands
    sizes = np.bincount(group, minlength=2 * n_bands)[: 2 * n_bands]
    return np.argsort(group, kind="stable"), offsets_of(sizes).tolist()


def _relax(
    w: Floats, neighbours: Ints, cuts: list[int], gamma: float, slip: float, settled: float
) -> int:
    """Sweep w in place until no band moves by more than `settled`. Returns the sweeps made."""
    obey, veer = np.array(gamma * (1 - slip)), np.array(gamma * slip / 2)
    groups = [Cells(w[a:b], neighbours[:, a:b]) for a, b in pairwise(cuts)]
    bands = [w[a:b] for a, b in pairwise(cuts[::2])]
    unseen = [np.inf] * len(bands)  # how far the inputs of each band moved since its last sweep

    for visit in range(MAX_VISITS):
        waiting = [k for k, moved in enumerate(unseen) if moved > settled]
        if not waiting:
            break
        for k in waiting[:: 1 if visit % 2 else -1]:
            black, white = groups[2 * k : 2 * k + 2]
            at_first = bands[k].copy() if len(bands) > 1 else None
            for sweep in range(SWEEPS_PER_VISIT):
                if sweep == SWEEPS_PER_VISIT - 1:
                    before = bands[k].copy()
                black.update(w, obey, veer)
                white.update(w, obey, veer)
            unseen[k] = max_norm(bands[k] - before)
            if at_first is not None:
                moved = max_norm(bands[k] - at_first)
                for other in k - 1, k + 1:
                    if 0 <= other < len(bands):
                        unseen[other] += moved
    return visit * SWEEPS_PER_VISIT
