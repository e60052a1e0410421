"""A floor from `GridWorld`, where four things save work.

1. Measured from c = step / (1 − γ), the worth of never ending, the step reward drops out. Let
   w(s) + c be the worth of arriving in s: its reward plus γ V(s). Then
       w(s) = γ max_a [(1 − slip) w(ahead) + slip / 2 · (w(left) + w(right))],
   so all four actions share four look-ups, and w = 0 is already right far from any end.
2. The states are updated in groups, each using the latest values of the others (Gauss–Seidel). The
   two colours of a chessboard carry news two cells a sweep. A large floor has more groups, taken in
   order of distance from the docks and stairs, which is the way that news travels.
3. On a large floor, a state so far from any end that γ^distance hides it is never swept.
4. On a very slippery floor news diffuses rather than travels, and momentum speeds that up.
   In a corridor, where a slip goes nowhere, an update waits for the move to succeed.
"""

from __future__ import annotations

from itertools import pairwise
from math import log

import numpy as np

from ..accuracy import Solution, Tolerance, rounding
from ..arrays import Floats, Ints, first_true, max_norm, offsets_of
from ..tables import Floor

LARGE_FLOOR = 16_000
GROUPS = 16
SMALL_GROUP = 200
VERY_SLIPPERY = 0.65
SWEEPS_PER_CHECK = 5
MAX_SWEEPS = 3000  # a floor that needs more is better served by exact evaluation

# From each command to the directions that it can result in.
_OBEYS = np.eye(4)
_VEERS = np.roll(_OBEYS, 1, axis=1) + np.roll(_OBEYS, -1, axis=1)


class Group:
    """States that are updated together, with buffers so that an update allocates nothing."""

    def __init__(self, w: Floats, part: slice, near: Ints, weights: Floats, room: Floats) -> None:
        self.w, self.own, self.near, self.weights = w, w[part], near, weights
        rows = room[: 2 * near.size].reshape(8, -1)
        self.seen, self.q = rows[:4], rows[4:]
        self.pairs, self.singles = [*rows.reshape(4, 2, -1)], [*self.q]

    def update(self) -> None:
        _, _, up_right, down_left = self.pairs
        vertical, horizontal, _, _ = self.singles
        self.w.take(self.near, None, self.seen, "wrap")
        self.weights.dot(self.seen, self.q)
        np.maximum(up_right, down_left, out=up_right)
        np.maximum(vertical, horizontal, out=self.own)


class LargeGroup(Group):
    """So many states that less arithmetic is worth more calls."""

    def __init__(self, w: Floats, part: slice, near: Ints, weights: Floats, room: Floats) -> None:
        obey, veer = weights[0, :2]
        blocked = near == np.arange(part.start, part.stop)
        walled = blocked[:2] & blocked[2:]  # above and below, right and left
        # Between two walls a slip only delays the move, so all the tries are summed at once.
        tries = np.where(walled[::-1], 1 / (1 - 2 * veer), 1.0)
        super().__init__(w, part, near, np.concatenate([obey * tries, veer * ~walled]), room)

    def update(self) -> None:
        up_right, down_left, ahead, beside = self.pairs
        vertical, horizontal, up_and_down, right_and_left = self.singles
        self.w.take(self.near, None, self.seen, "wrap")
        # Opposite commands veer to the same two cells, so only the better of each pair matters.
        np.maximum(up_right, down_left, out=ahead)
        np.add(up_right, down_left, beside)
        self.q *= self.weights
        vertical += right_and_left
        horizontal += up_and_down
        np.maximum(vertical, horizontal, out=self.own)


def solve_floor(floor: Floor, gamma: float, tolerance: Tolerance) -> Solution | Floats:
    """The solution, or the values reached if sweeps are too slow or too coarse."""
    never_ending = floor.step / (1 - gamma)
    w = np.where(floor.final, floor.on_arrival - never_ending, 0.0)
    scale = max_norm(w)
    noise = rounding(scale + abs(never_ending))
    settled = max(0.9 * tolerance.target * (1 - gamma) - noise, noise, np.finfo(float).tiny)

    if len(w) < LARGE_FLOOR:
        group = _by_colour(floor)
    else:
        group = _by_distance(floor, reach=int(log(settled / max(scale, settled), gamma)))
    chances = (1 - floor.slip) * _OBEYS + floor.slip / 2 * _VEERS
    w, sweeps = _relax(floor, w, group, gamma * chances, settled)

    q = chances @ w.take(floor.moves.T)
    best = q.max(axis=0)
    values = np.where(floor.final, 0.0, best + never_ending)
    error = (max_norm((gamma * best - w) * ~floor.final) + noise) / (1 - gamma)
    if error > tolerance.target:
        return values
    policy = first_true(q >= best - tolerance.tie(max_norm(values))) * ~floor.final
    return Solution(values, policy, sweeps, error)


def _by_colour(floor: Floor) -> Ints:
    row, col = floor.cells.T
    return np.where(floor.final, GROUPS, (row + col) & 1).astype(np.int8)


def _by_distance(floor: Floor, reach: int) -> Ints:
    """Distance from an end, modulo GROUPS; the ends and states beyond `reach` get GROUPS itself."""
    group = np.full(len(floor.final), GROUPS, dtype=np.int8)
    unseen, claim = ~floor.final, np.empty(len(group), dtype=np.intp)
    front = np.flatnonzero(floor.final)
    for distance in range(reach):
        front = floor.moves.take(front, axis=0).ravel()
        front = front[unseen.take(front)]
        if not front.size:
            break
        claim[front] = tickets = np.arange(len(front))
        front = front[claim.take(front) == tickets]  # one of each, without sorting
        unseen[front] = False
        group[front] = distance % GROUPS
    return group


def _relax(
    floor: Floor, w: Floats, group: Ints, weights: Floats, settled: float
) -> tuple[Floats, int]:
    """Sweep until no state moves by more than `settled`. Returns w and the sweeps made."""
    order = np.argsort(group, kind="stable")
    place = np.empty_like(order)
    place[order] = np.arange(len(order))
    sizes = np.bincount(group, minlength=GROUPS)[:GROUPS]
    largest = int(sizes.max())
    w, room = w.take(order), np.empty(8 * largest)
    kind = Group if largest <= SMALL_GROUP else LargeGroup
    groups = [
        kind(w, slice(a, b), place.take(floor.moves.take(order[a:b], axis=0).T), weights, room)
        for a, b in pairwise(offsets_of(sizes).tolist())
        if a < b
    ]
    swept = w[: sizes.sum()]

    momentum = floor.slip - 0.5 if floor.slip > VERY_SLIPPERY else 0.0
    earlier, last_moved = swept.copy(), np.inf

    for sweeps in range(1, MAX_SWEEPS + 1):
        before = None if sweeps % SWEEPS_PER_CHECK else swept.copy()
        for states in groups:
            states.update()
        if before is None:
            continue
        moved = max_norm(swept - before)
        if moved <= settled:
            break
        if momentum:
            reached = swept.copy()
            if moved < last_moved:
                swept += momentum * (reached - earlier)
            earlier, last_moved = reached, moved
    return w.take(place), sweeps
