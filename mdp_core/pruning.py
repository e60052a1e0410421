"""Drop the α-vectors that are not strictly best at any belief."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Ints, max_norm
from .errors import ConvergenceError

RESOLUTION = 2.0**-36  # gains below this share of the largest entry are treated as rounding
BATCH = 128  # linear programs solved at once


def prune(vectors: Floats) -> Ints:
    """The indices of the vectors that max α · b needs. Of equal vectors, the first is kept.

    With two states they come in the order in which they are best as b(0) grows.
    """
    scaled = vectors / (max_norm(vectors) or 1.0)
    return np.array(_envelope(scaled) if vectors.shape[1] == 2 else _filter(scaled))


def _envelope(vectors: Floats) -> list[int]:
    """With two states the vectors are lines, and one pass finds their upper envelope."""
    x, y = np.rint(vectors.T / RESOLUTION)
    order = np.lexsort((-x, -y))
    record = np.maximum.accumulate(x[order])
    undominated = order[np.concatenate([[True], record[1:] > record[:-1]])]

    hull: list[tuple[int, float, float]] = []
    for index, (x2, y2) in zip(undominated.tolist(), vectors[undominated].tolist(), strict=True):
        while len(hull) > 1:
            (_, x0, y0), (_, x1, y1) = hull[-2:]
            # The middle line stays if it is higher where its two neighbours cross.
            if (x1 - x0) * (y0 - y2) + (y1 - y0) * (x2 - x0) > RESOLUTION * (x2 - x0 + y0 - y2):
                break
            hull.pop()
        hull.append((index, x2, y2))
    return [index for index, _, _ in hull]


def _filter(vectors: Floats) -> list[int]:
    """Lark's filter: wherever a candidate beats the kept vectors, keep the best one there."""
    kept: list[int] = []
    waiting, beliefs = np.arange(len(vectors)), np.eye(vectors.shape[1])
    while True:
        for belief in beliefs:
            scores = vectors @ belief
            if scores[waiting].max(initial=-2) > scores[kept].max(initial=-2) + RESOLUTION:
                kept.append(_best_of(waiting, scores, vectors))
                waiting = waiting[(vectors[waiting] > vectors[kept[-1]] + RESOLUTION).any(axis=1)]
        if not waiting.size:
            return sorted(kept)
        batch, rest = waiting[:BATCH], waiting[BATCH:]
        gains = vectors[batch, :, None] - vectors[kept].T
        beliefs = _best_beliefs(gains)
        wins = (beliefs[:, None] @ gains).min(axis=(1, 2)) > 2 * RESOLUTION
        waiting, beliefs = np.concatenate([batch[wins], rest]), beliefs[wins]


def _best_of(among: Ints, scores: Floats, vectors: Floats) -> int:
    """Ties go to the lexicographically largest vector, which is strictly best close by."""
    for key in (scores, *vectors.T):
        among = among[key[among] >= key[among].max() - RESOLUTION / 4]
    return int(among[0])


def _best_beliefs(gains: Floats) -> Floats:
    """For each matrix `gains[state, rival]`, the belief at which the least gain is greatest.

    That is a matrix game. With the payoffs shifted to M > 0 it becomes the linear program
    max Σ y subject to M y ≤ 1 and y ≥ 0, whose dual prices are the belief. The simplex method runs
    on all the programs in step.
    """
    count, states, rivals = gains.shape
    table = np.zeros((count, states + 1, rivals + states + 1))
    table[:, :-1, :rivals] = 3 + gains
    table[:, :-1, rivals:-1] = np.eye(states)
    table[:, :-1, -1] = 1 + 1e-13 * np.sqrt(np.arange(states))  # uneven, so that it cannot cycle
    table[:, -1, :rivals] = -1.0
    prices, running = np.empty((count, states)), np.arange(count)
    for _ in range(100 * states + rivals):
        done = table[:, -1, :-1].min(axis=1) > -RESOLUTION / 16
        if done.any():
            prices[running[done]] = table[done, -1, rivals:-1].clip(0)
            table, running = table[~done], running[~done]
        if not running.size:
            beliefs: Floats = prices / prices.sum(axis=1, keepdims=True)
            return beliefs
        each = np.arange(len(table))
        column = table[each, :, table[:, -1, :-1].argmin(axis=1)]
        limits = column[:, :-1] > 1e-12
        room = np.where(limits, table[:, :-1, -1] / np.where(limits, column[:, :-1], 1), np.inf)
        row = room.argmin(axis=1)
        pivot_row = table[each, row] / column[each, row, None]
        table -= column[:, :, None] * pivot_row[:, None]
        table[each, row] = pivot_row
    raise ConvergenceError("rounding keeps the α-vectors from being pruned; try a shorter horizon")
