"""Turn what a caller passes into clean arrays, or say what is wrong with it."""

from __future__ import annotations

import numpy as np

from .arrays import ArrayLike, Bools, Floats, Ints
from .errors import ModelError

SUM_TOLERANCE = 5e-7  # lets through chances that were stored in single precision


def place(name: str, wrong: Bools) -> str:
    """The first wrong entry, written like `P[2, 0]`."""
    index = np.argwhere(wrong)[0].tolist()
    return f"{name}{index}" if index else name


def numbers(x: ArrayLike, name: str) -> Floats:
    try:
        return np.asarray(x, dtype=float)
    except (TypeError, ValueError) as error:
        raise ModelError(f"{name} must be a rectangular array of numbers: {error}") from None


def finite(x: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    array = numbers(x, name)
    if array.shape != shape:
        raise ModelError(f"{name} has shape {array.shape}; expected {shape}")
    if not np.isfinite(array).all():
        wrong = ~np.isfinite(array)
        raise ModelError(f"{place(name, wrong)} is {array[wrong][0]}; it must be finite")
    return array


def distributions(x: ArrayLike, name: str, shape: tuple[int, ...]) -> Floats:
    """A new array whose last axis holds chances that sum to 1."""
    array = finite(x, name, shape)
    if (array < 0).any():
        raise ModelError(f"{place(name, array < 0)} is {array[array < 0][0]}, a negative chance")
    totals = array.sum(axis=-1)
    wrong = np.abs(totals - 1) > SUM_TOLERANCE
    if wrong.any():
        raise ModelError(f"{place(name, wrong)} sums to {totals[wrong][0]:.9g}, not 1")
    normalised: Floats = array / totals[..., None]
    return normalised


def indices(x: ArrayLike, name: str, limit: int) -> Ints:
    """A new array of whole numbers from 0 to limit − 1."""
    array = np.asarray(x)
    if array.dtype.kind not in "iu":
        array = numbers(x, name)
    wrong = ~((array >= 0) & (array < limit) & (array == array.round()))
    if wrong.any():
        raise ModelError(
            f"{place(name, wrong)} is {array[wrong][0]}; "
            f"expected a whole number from 0 to {limit - 1}"
        )
    return array.astype(np.intp)


def fraction(x: float, name: str) -> float:
    if not 0 <= x <= 1:
        raise ModelError(f"{name} is {x}; it must be between 0 and 1")
    return float(x)


def at_least(minimum: int, x: int, name: str) -> int:
    if not (x >= minimum and x % 1 == 0):
        raise ModelError(f"{name} is {x}; it must be a whole number, at least {minimum}")
    return int(x)
