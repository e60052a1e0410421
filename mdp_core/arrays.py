"""Names for the array types in signatures, and the small array helpers that modules share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import ArrayLike as ArrayLike
else:
    ArrayLike = Any  # importing numpy.typing would slow the start in a browser

Floats: TypeAlias = "np.ndarray[Any, np.dtype[np.float64]]"
Reals: TypeAlias = "np.ndarray[Any, np.dtype[np.floating[Any]]]"  # of either precision
Ints: TypeAlias = "np.ndarray[Any, np.dtype[np.signedinteger[Any]]]"
Bools: TypeAlias = "np.ndarray[Any, np.dtype[np.bool_]]"
Array = TypeVar("Array", bound="np.ndarray[Any, Any]")

EPSILON = 2.0**-52


def frozen(array: Array) -> Array:
    """The same array, made read-only."""
    array.flags.writeable = False
    return array


def extremes(x: Reals) -> tuple[float, float]:
    """min x and max x; on a short array `argmin` and `argmax` find them three times as fast."""
    return x.item(x.argmin()), x.item(x.argmax())


def max_norm(x: Floats) -> float:
    """‖x‖∞, the largest absolute entry."""
    low, high = extremes(x) if x.size else (0.0, 0.0)
    return float(max(abs(low), abs(high)))


def offsets_of(counts: Ints) -> Ints:
    """Where each of several runs starts when they are laid end to end, and where the last stops."""
    offsets = np.zeros(counts.size + 1, dtype=np.intp)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`range(start, start + count)` for each start and count, laid end to end."""
    offsets = offsets_of(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])


def sum_by(group: Ints, terms: Floats, n_groups: int) -> Floats:
    """The sum of the terms in each group."""
    return np.bincount(group, terms, n_groups).astype(float, copy=False)


def first_true(rows: Bools) -> Ints:
    """`rows.argmax(axis=0)` where every column holds a True; far quicker on a few long rows."""
    if rows.shape[1] < 50 * len(rows):
        return np.asarray(rows.argmax(axis=0))
    countdown = np.arange(len(rows), 0, -1, dtype=np.min_scalar_type(len(rows)))
    highest: Ints = (rows * countdown[:, None]).max(axis=0).astype(np.intp)
    return len(rows) - highest
