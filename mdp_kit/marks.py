"""The five marks that the painter knows. Each is a plain dict in logical coordinates.

Any coordinate, and `alpha`, `angle`, `at`, `until` or a text's label, may be a sequence. The
mark is then drawn once per entry, which keeps a floor of 2,500 cells down to a few marks.
"""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Unpack

import numpy as np

from .words import Label

Mark = dict[str, Any]
Column = float | Sequence[float] | np.ndarray[Any, Any]

Role = Literal[
    "value", "agent", "sample", "theory", "failure", "reward",
    "ink", "muted", "rule", "paper", "tile", "wood", "robot", "steel", "dark", "light",
]  # fmt: skip
"""Colours are named for what they mean. The theme decides what they look like."""


class Style(TypedDict, total=False):
    fill: Role
    stroke: Role
    width: float
    dash: Sequence[float]
    alpha: Column
    term: str
    """Lights the mark up together with this term of a formula."""
    focus: bool
    """Drawn only while one of the panel's targets has the keyboard."""
    key: str
    """After a click or key press, the mark glides from where its namesake last was."""
    at: Column
    """Appears this many milliseconds into the frame."""
    until: Column
    """Vanishes at this time."""
    start: dict[str, Any]
    """Properties to ease from, beginning at `at` and taking `over` milliseconds."""
    over: float
    track: Sequence[Sequence[float]] | np.ndarray[Any, Any]
    """Rows of (time, x, y) to move through."""


def rect(x: Column, y: Column, w: Column, h: Column, r: float = 0, **style: Unpack[Style]) -> Mark:
    """A rectangle from its top left corner, with corners of radius `r`."""
    return {"mark": "rect", "x": x, "y": y, "w": w, "h": h, "r": r, **style}


def circle(x: Column, y: Column, r: Column, **style: Unpack[Style]) -> Mark:
    return {"mark": "circle", "x": x, "y": y, "r": r, **style}


def line(
    xs: Sequence[Any] | np.ndarray[Any, Any],
    ys: Sequence[Any] | np.ndarray[Any, Any],
    *,
    closed: bool = False,
    curved: bool = False,
    head: float = 0,
    **style: Unpack[Style],
) -> Mark:
    """A path through points, or one path per row if `xs` and `ys` are two-dimensional.

    A `curved` path treats its inner points as controls. `head` is the size of its arrowhead.
    """
    rows_x, rows_y = np.broadcast_arrays(np.atleast_2d(xs), np.atleast_2d(ys))
    shape = {"closed": closed, "curved": curved, "head": head}
    return {"mark": "line", "xs": rows_x, "ys": rows_y, **_only_set(shape), **style}


def text(
    x: Column,
    y: Column,
    label: Label | Sequence[Label],
    *,
    size: float = 13,
    align: Literal["left", "center", "right"] = "center",
    bold: bool = False,
    halo: bool = False,
    fit: float = 0,
    **style: Unpack[Style],
) -> Mark:
    """Text centred on the line `y`, and never smaller than 11 CSS pixels.

    If any entry would be wider than `fit`, the whole mark is left out. Where `fit` leaves room,
    two languages are shown together. A `halo` keeps text legible over lines.
    """
    looks = _only_set({"bold": bold, "halo": halo, "fit": fit})
    place = {"x": x, "y": y, "size": size, "align": align}
    return {"mark": "text", "text": label, "fill": "ink", **place, **looks, **style}


def icon(
    name: str, x: Column, y: Column, size: Column, angle: Column = 0, **style: Unpack[Style]
) -> Mark:
    """One of `icons.ICONS`, centred on a point and turned clockwise by `angle` degrees."""
    return {"mark": "icon", "icon": name, "x": x, "y": y, "size": size, "angle": angle, **style}


def _only_set(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value}
