"""A quick, rough policy evaluation: the x with x = d + γ P_π x, which takes V to V^π.

Here d = 𝒯^π V − V. Since x only corrects V, single precision will do, and twice as much fits in
the cache. Sweeps work in place (Gauss–Seidel) and jump ahead when they keep moving the same way.

Where episodes never end, x would creep along for 1 / (1 − γ) sweeps, and unevenly, since the blocks
take turns. A charge on every step, tuned as it goes, holds its mean still. So there x is right only
up to a constant.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Reals, extremes
from .rows import Selection

# Sweeps between two checks, and about how much further they move than the next one would. The
# number is odd, or values that swing to and fro would seem to stand still.
PACE, SMALL_PACE = (3, 4), (5, 9)  # in a small model a check costs as much as two sweeps
FINEST = 1e-6  # what single precision can resolve
PATIENCE = 8  # checks within which the movement has to halve
PARALLEL = 0.9  # the squared cosine above which two moves count as lying along one line


def correction(policy: Selection, d: Floats, span: float, shrink: float) -> Floats | None:
    """An x that leaves about `shrink` times the `span` of d, or None if that is slow to find."""
    n, leaks = len(d), policy.table.leaks
    reward: Reals = ((d if leaks else d - float(d.sum()) / n) / span).astype(np.float32)
    sweeps, slack = PACE if len(policy.blocks) > 1 else SMALL_PACE
    charged = not leaks and len(policy.blocks) > 1
    # Up to half of all look-ups see a block that has already moved, which inflates the drift.
    gain = (1 + 1 / len(policy.blocks)) / 2
    x: Reals = reward.copy()
    earlier: Reals = np.zeros(n, np.float32)
    total, spans = 0.0, []
    while True:
        start = x.copy()
        for _ in range(sweeps):
            policy.sweep(x, reward)
            if charged:
                before, total = total, float(x.dot(policy.ones))
                reward -= gain * (total - before) / n
        move = x - start
        if not (leaks or charged):  # a single block creeps evenly
            move -= float(move.dot(policy.ones)) / n
        low, high = extremes(move)
        spans.append(max(high, 0.0) - min(low, 0.0))
        if spans[-1] <= slack * max(shrink, FINEST):
            return x.astype(np.float64) * span
        if spans[-1] > 1 / FINEST or (
            len(spans) > PATIENCE and spans[-1] > spans[-1 - PATIENCE] / 2
        ):
            return None

        # Two moves along one line begin a geometric series: jump to its sum (Aitken).
        overlap, length = float(move.dot(earlier)), float(earlier.dot(earlier))
        if abs(overlap) < length and overlap**2 > PARALLEL * length * float(move.dot(move)):
            x += move * (overlap / (length - overlap))
            move[:], total = 0.0, float(x.dot(policy.ones))
        earlier = move
