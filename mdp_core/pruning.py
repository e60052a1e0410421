"""Drop the α-vectors that are not strictly best at any belief."""

from __future__ import annotations

import numpy as np

from .arrays import Floats, Ints, max_norm

RESOLUTION = 2.0**-36  # gains below this share of the largest entry are treated as rounding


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
    waiting = np.arange(len(vectors))
    belief: Floats | None = np.full(vectors.shape[1], 1 / vectors.shape[1])
    while True:
        if belief is None:
            waiting = waiting[1:]
        else:
            kept.append(_best_at(belief, vectors, waiting))
            waiting = waiting[(vectors[waiting] > vectors[kept[-1]] + RESOLUTION).any(axis=1)]
        if not waiting.size:
            return sorted(kept)
        belief = _witness(vectors[waiting[0]] - vectors[kept])


def _best_at(belief: Floats, vectors: Floats, among: Ints) -> int:
    """Ties go to the lexicographically largest vector, which is strictly best close by."""
    for scores in (vectors @ belief, *vectors.T):
        among = among[scores[among] >= scores[among].max() - RESOLUTION / 4]
    return int(among[0])


def _witness(gains: Floats) -> Floats | None:
    """A belief b with `gains @ b` positive throughout, if there is one.

    max_b min_i (gains b)_i is the value of a matrix game. With the payoffs shifted to M > 0 it is
    the linear program max Σ x subject to M x ≤ 1 and x ≥ 0, solved here by the simplex method.
    """
    rows, cols = gains.shape
    table = np.ones((rows + 1, cols + 1))
    table[:rows, :cols] = 3 - gains
    table[rows] = [-1.0] * cols + [0.0]
    free, basic = np.arange(cols), np.arange(cols, cols + rows)
    while (improving := np.flatnonzero(table[rows, :cols] < -1e-13)).size:
        col = improving[free[improving].argmin()]  # Bland's rule, which cannot cycle
        limiting = np.flatnonzero(table[:rows, col] > 1e-12)
        ratios = table[limiting, cols].clip(0) / table[limiting, col]
        tightest = limiting[ratios == ratios.min()]
        row = tightest[basic[tightest].argmin()]

        pivot, column = table[row, col], table[:, col].copy()
        table[:, col] = 0.0
        table[row, col] = 1.0
        pivot_row = table[row] / pivot
        table -= column[:, None] * pivot_row
        table[row] = pivot_row
        free[col], basic[row] = basic[row], free[col]

    x = np.zeros(cols + rows)
    x[basic] = table[:rows, cols].clip(0)
    belief: Floats = x[:cols] / x[:cols].sum()
    return belief if (gains @ belief).min() > RESOLUTION else None
