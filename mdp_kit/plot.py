"""Scales, and a panel with axes."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10
from typing import Any

import numpy as np

from .marks import line, text
from .scene import WIDTH, Panel
from .words import Label, number

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axis:
    """A range of data with its title and ticks. By default the ticks are round numbers."""

    def __init__(
        self,
        low: float,
        high: float,
        title: Label = "",
        *,
        ticks: Sequence[float] | None = None,
        show: Callable[[float], Label] | None = None,
        log: bool = False,
    ) -> None:
        self.low, self.high, self.title, self.log = low, high, title, log
        if log:
            powers = round_ticks(log10(low), log10(high))
            self.ticks = ticks or [10.0**power for power in powers if power == round(power)]
        else:
            self.ticks = round_ticks(low, high) if ticks is None else ticks
        self.show = show or (_power_of_ten if log else lambda tick: number(tick, "g"))


class Scale:
    """Maps an axis onto logical coordinates. Data beyond the axis stays at its edge."""

    def __init__(self, axis: Axis, start: float, end: float) -> None:
        self.axis, self.start, self.end = axis, start, end
        self._warp: Callable[[Any], Any] = np.log10 if axis.log else lambda value: value

    def __call__(self, value: Any) -> Any:
        low, high = self.axis.low, self.axis.high
        warped = self._warp(np.minimum(np.maximum(value, low), high))
        along = (warped - self._warp(low)) / (self._warp(high) - self._warp(low))
        return self.start + along * (self.end - self.start)

    def invert(self, position: float) -> float:
        """The data value at a logical coordinate."""
        low, high = self._warp(self.axis.low), self._warp(self.axis.high)
        warped = low + (position - self.start) / (self.end - self.start) * (high - low)
        return float(10**warped if self.axis.log else warped)


class Plot(Panel):
    """A panel with axes drawn. `plot.x(data)` and `plot.y(data)` place marks on it."""

    def __init__(
        self,
        x: Axis,
        y: Axis,
        height: float = 236,
        title: Label | None = None,
        share: float = 1,
        left: float = 38,
    ) -> None:
        super().__init__(height, title, share)
        self.left, self.right = left, WIDTH - 16
        self.top, self.bottom = 26 if y.title else 12, height - (42 if x.title else 24)
        self.x = Scale(x, self.left, self.right)
        self.y = Scale(y, self.bottom, self.top)
        self._draw_axes(x, y)

    def _draw_axes(self, x: Axis, y: Axis) -> None:
        xs, ys = self.x(x.ticks), self.y(y.ticks)
        span = [self.left, self.right]
        self.add(
            line(span, ys[:, None], stroke="rule", width=0.7),
            line(span, [self.bottom], stroke="muted", width=0.9),
            line(xs[:, None], [self.bottom, self.bottom + 4], stroke="muted", width=0.9),
            text(xs, self.bottom + 14, [x.show(tick) for tick in x.ticks], fill="muted"),
            text(self.left - 6, ys, [y.show(t) for t in y.ticks], align="right", fill="muted"),
            text(sum(span) / 2, self.height - 9, x.title, fill="muted", fit=WIDTH - self.left),
            text(2, 11, y.title, align="left", fill="muted", fit=WIDTH - 4),
        )


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    """At most `most` evenly spaced multiples of 1, 2 or 5 × 10ⁿ from `low` to `high`."""
    least = (high - low) / (most - 1)
    unit = 10.0 ** floor(log10(least))
    step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least * (1 - 1e-9))
    first, last = ceil(low / step - 1e-9), floor(high / step + 1e-9)
    return [count * step for count in range(first, last + 1)]


def _power_of_ten(tick: float) -> str:
    power = round(log10(tick))
    return f"{10**power}" if 0 <= power <= 2 else "10" + str(power).translate(_SUPERSCRIPTS)
