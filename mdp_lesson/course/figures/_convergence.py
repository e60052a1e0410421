"""Two views of a solver closing in. Each takes the values of every round, and when to show them."""

from math import ceil
from typing import Any

import numpy as np

from mdp_kit import Axis, Key, Panel, Plot, Style, Text, circle, line, number, text

from ._solvers import TOLERANCE, Yardstick
from ._warehouse import WAREHOUSE

NOUGHT = 1e-8
"""The foot of the log axis, where an exact answer is drawn."""
_TICKS = {100: "100", 1: "1", 1e-2: "10⁻²", 1e-4: "10⁻⁴", 1e-6: "10⁻⁶", NOUGHT: "≈ 0"}
ERRORS = Axis(NOUGHT, 200, ticks=[*_TICKS], show=_TICKS.__getitem__, log=True)
LABELLED = 7
"""How many values of the start there is room to write out."""


def error_plot(against: Yardstick, rounds: list[Any], at: Any) -> Plot:
    last = max(45, 1.05 * against.sweeps_needed, 1.05 * len(rounds))
    counts = Axis(0, last, Text("evaluations or sweeps, k"))
    plot = Plot(counts, ERRORS, 251, Text("Largest error in any cell"))
    plot.legend += [
        Key("dot", "value", Text("this run"), "V"),
        Key("thin", "ink", Text("value iteration from zero")),
        Key("dash", "theory", Text("bound $γ^k∥V^∗∥_∞$"), "gamma"),
    ]
    goal = plot.y(TOLERANCE)
    x, y = plot.x(np.arange(against.sweeps_needed + 1)), plot.y(against.sweep_errors)
    plot.add(
        line([plot.left, plot.right], [goal], stroke="muted", width=1, dash=[1, 3]),
        line(x, y, stroke="ink", width=1.2),
        circle(x[-1], y[-1], 2.6, fill="ink"),
        text(x[-1], goal + 17, str(against.sweeps_needed), bold=True, halo=True),
    )
    _draw_bound(plot, against, last)
    errors = np.array([against.error(values) for values in rounds])
    _draw_dots(plot, plot.x(np.arange(len(rounds)) + 1), plot.y(errors), at)
    return plot


def _draw_bound(plot: Plot, against: Yardstick, last: float) -> None:
    """A straight line on these axes. If it leaves by the side, say where it is going."""
    ends = np.array([0, min(last, against.sweeps_to_bound(NOUGHT))])
    x, y = plot.x(ends), plot.y(against.bound(ends))
    plot.add(line(x, y, stroke="theory", width=1.8, dash=[6, 4], term="gamma"))
    if against.sweeps_promised > last:
        label = Text("10⁻⁶ only at k = {k} →").format(k=against.sweeps_promised)
        look: Style = {"fill": "theory", "term": "gamma"}
        above = plot.y(against.bound(0.58 * last)) - 10
        plot.add(text(plot.right, above, label, align="right", halo=True, **look))


def start_values(against: Yardstick, rounds: list[Any], at: Any) -> Panel:
    panel = Panel(106, Text("The start’s value, round by round"))
    best = against.optimum[WAREHOUSE.start]
    values = np.array([each[WAREHOUSE.start] for each in rounds])
    span = [min([best - 1, *values]), max([best, *values])]
    margin = panel.width / LABELLED / 2
    x = np.linspace(margin, panel.width - margin, max(len(values), LABELLED))
    level, y = np.interp(best, span, [74, 22]), np.interp(values, span, [74, 22])
    posts = np.arange(len(x))[:: -ceil((len(x) - 1) / (LABELLED - 1))][::-1]
    named = posts[posts < len(values)]
    numbers = [number(value) for value in values[named].tolist()]
    panel.add(
        line(x[posts, None], [22, 84], stroke="rule", width=0.6),
        line([2, panel.width - 2], [level], stroke="muted", dash=[4, 4], width=0.8),
        text(
            panel.width - 2,
            11,
            Text("optimal: {v:.2f}").format(v=best),
            align="right",
            fill="muted",
        ),
        text(x[named], 96, numbers, fill="value", at=at[named], term="V"),
        text(x[posts[len(named) :]], 96, ["?"] * (len(posts) - len(named)), fill="muted"),
    )
    _draw_dots(panel, x[: len(values)], y, at, radius=3.2 if len(values) < 20 else 2.4)
    return panel


def _draw_dots(panel: Panel, x: Any, y: Any, at: Any, radius: float = 3.6) -> None:
    """Joined a piece at a time, so that the line can grow during a run."""
    xs, ys = np.column_stack([x[:-1], x[1:]]), np.column_stack([y[:-1], y[1:]])
    panel.add(
        line(xs, ys, stroke="value", width=1.2, alpha=0.6, at=at[1:], term="V"),
        circle(x, y, radius, fill="value", stroke="paper", width=0.8, at=at, term="V"),
    )
