"""Sum b + W b + W² b + … for a W that is only known by what it does to a vector."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import EPSILON, Floats, max_norm
from .errors import ConvergenceError

STRIDE = 8
STRIDES_PER_CYCLE = 6


def sum_series(step: Callable[[Floats], Floats], b: Floats, max_sweeps: int) -> Floats:
    """The x with x = b + W x, to rounding error, where `step(x)` is W x.

    The terms die out as slowly as γᵏ, but soon only a few patterns are left in them. So after each
    cycle, the mix of partial sums with the smallest residual is tried as a short cut.
    """
    x = np.zeros(len(b))
    earlier = np.inf
    for _ in range(0, max_sweeps, STRIDE * STRIDES_PER_CYCLE):
        term = b + step(x) - x
        residual, noise = max_norm(term), EPSILON * max_norm(x)
        if residual <= 4 * noise or earlier <= residual <= 1000 * noise:
            return x
        earlier = residual

        sums, terms = np.empty((2, STRIDES_PER_CYCLE, len(b)))
        added = np.zeros(len(b))
        for k in range(STRIDES_PER_CYCLE):
            for _ in range(STRIDE):
                added += term
                term = step(term)
            sums[k], terms[k] = added, term  # the next term is the residual of a partial sum
        mix = np.linalg.lstsq((term - terms[:-1]).T, term, rcond=1e-10)[0]
        if max_norm(term + mix @ (terms[:-1] - term)) < max_norm(term) / 2:
            added += mix @ (sums[:-1] - added)
        x += added
    raise ConvergenceError(f"an evaluation still changes after {max_sweeps} sweeps")
