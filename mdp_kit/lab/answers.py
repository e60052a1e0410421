"""Reads what a reader's function returned, and writes values as a reader would type them."""

import reprlib
import sys
from numbers import Real
from pprint import pformat
from typing import Any

import numpy as np

from ..words import Text
from .exercise import Problem
from .faults import Fault

COLUMNS = 60


def read_answer(returned: Any, shape: tuple[int, ...]) -> Any:
    """`returned` as an array of finite numbers with the given shape, or a `Fault`."""
    if returned is None:
        raise Fault("none", Text("Your function returned None. Does every path end in a return?"))
    try:
        entries = np.array(returned, dtype=object)
    except ValueError:  # Arrays of different shapes, such as values with their Q table.
        entries = np.fromiter(returned, dtype=object)
    if entries.ndim and entries.shape != shape:
        raise _misshapen(entries.shape, shape)
    for entry in entries.flat:
        if not isinstance(entry[()] if isinstance(entry, np.ndarray) else entry, Real):
            words = Text("The answer should be {wanted}, but yours has a value of type {kind}.")
            raise Fault("type", words.format(wanted=_named(shape), kind=type(entry).__name__))
    if entries.shape != shape:
        raise _misshapen(entries.shape, shape)
    if not all(abs(entry) <= sys.float_info.max for entry in entries.flat):
        words = Text(
            "Your answer holds NaN or infinity. Look for a division by zero, a starting value "
            "that is never replaced, or a sum that grows without bound."
        )
        raise Fault("not_finite", words)
    return entries.astype(float)


def write_problem(problem: Problem) -> str:
    """Assignments that can be pasted into the editor."""
    lines = []
    for name, value in problem.items():
        start = f"{name} = "
        lines.append(start + pformat(value, width=COLUMNS).replace("\n", "\n" + " " * len(start)))
    return "\n".join(lines)


def write_answer(answer: Any) -> str:
    """With enough digits to show any difference that counts, and none of rounding's noise."""
    if np.ndim(answer):
        return f"[{', '.join(map(write_answer, answer))}]"
    return f"{float(answer) + 0.0:.9g}"


def write_anything(returned: Any) -> str:
    return reprlib.repr(returned)


def _misshapen(found: tuple[int, ...], wanted: tuple[int, ...]) -> Fault:
    words = Text("The answer should be {wanted}, but yours is {found}.")
    return Fault("shape", words.format(wanted=_named(wanted), found=_named(found)))


def _named(shape: tuple[int, ...]) -> Text:
    if not shape:
        return Text("a single number")
    if len(shape) == 1:
        return Text("a list of numbers of length {n}").format(n=str(shape[0]))
    return Text("an array of shape {shape}").format(shape=str(shape))
