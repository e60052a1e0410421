"""The discount decides between a small reward nearby and a large one far away."""

from itertools import islice
from typing import Any

import numpy as np

import mdp_core
from mdp_core import MDP
from mdp_kit import (
    DIRECTIONS,
    Axis,
    Figure,
    Gesture,
    Key,
    Label,
    Move,
    Panel,
    Plot,
    Role,
    Scene,
    Slider,
    Style,
    Table,
    Text,
    circle,
    derived,
    gesture,
    icon,
    line,
    number,
    rect,
    result,
    task,
    text,
)

from ._warehouse import GAMMA, POLICY_KEY, VALUE

LAST = 10
PRIZES = {0: 3, LAST: 10}
"""What entering each end of the corridor pays."""
CELLS = np.arange(1, LAST)
CORRIDOR = MDP.from_table(
    {
        cell: {}
        if cell in PRIZES
        else {way: [(1, to, PRIZES.get(to, 0))] for way, to in enumerate([cell - 1, cell + 1])}
        for cell in range(LAST + 1)
    },
    gamma=0.9,
)
WAYS = {"left": DIRECTIONS[3], "right": DIRECTIONS[1], "tie": Text("a tie")}
STEPS_SHOWN = 40
DELAYS = Axis(-0.5, STEPS_SHOWN, Text("delay t, in steps"))
WEIGHTS = Axis(0, 1.18, ticks=[0, 0.5, 1])
DISCOUNTS, WORTHS = Axis(0, 1, Text("discount γ")), Axis(0, 10, ticks=[0, 5, 10])

PITCH = (Panel.width - 4) / (LAST + 1)
BAR_UNIT, BASE = 5.6, 74
"""The height of a bar per unit of value, and the line that the bars stand on."""
DECK, DECK_HEIGHT = BASE + 3, 46
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Discount(Figure):
    title = Text("A little soon, or a lot later")
    terms = ("V", "gamma", "r", "pi")

    gamma = Slider(GAMMA, 0.9, 0, 0.99, term="gamma")
    cell = Slider(Text("Robot’s cell"), 3, 1, LAST - 1)

    @gesture
    def robot(self, gesture: Gesture) -> None:
        if gesture.phase in ("arrow", "enter"):
            self.cell = Discount.cell.nearest(self.cell + gesture.dx)
        else:
            self.cell = Discount.cell.nearest((gesture.x - _middle(0)) / PITCH)

    @gesture
    def corridor(self, gesture: Gesture) -> None:
        """A tap anywhere along the corridor brings the robot there."""
        self.robot(gesture)

    @derived
    def solved(self) -> mdp_core.Step:
        """No route is longer than the corridor, so that many sweeps are exact."""
        sweeps = mdp_core.value_iteration_steps(CORRIDOR.with_gamma(self.gamma))
        return next(islice(sweeps, LAST, None))

    @derived
    def best(self) -> Any:
        """For each cell, whether left and whether right is among the best moves."""
        return mdp_core.best_actions(self.solved.q)

    @result(Text("value of this cell"), term="V")
    def value(self) -> float:
        return float(self.solved.values[self.cell])

    @result(Text("best direction"), term="pi", words=WAYS)
    def direction(self) -> str:
        return self._way_from(self.cell)

    @result(Text("horizon $1/(1 − γ)$"), ".1f", term="gamma")
    def horizon(self) -> float:
        return 1 / (1 - self.gamma)

    @task(solution=[{"gamma": 0.74}])
    def flip(self, moves: list[Move]) -> bool:
        """On cell 3, one notch of the slider would turn the robot round."""
        return self.cell == 3 and (self._turns_round(-1) or self._turns_round(+1))

    @task(solution=[{"cell": 1}, {"gamma": 0.87}])
    def hold_out(self, moves: list[Move]) -> bool:
        """On cell 1 the robot heads for the far charger, and with one notch less it would not."""
        return self.cell == 1 and self.direction == "right" and self._turns_round(-1)

    def _turns_round(self, notches: int) -> bool:
        gamma = Discount.gamma.nearest(self.gamma + notches * Discount.gamma.step)
        other = Discount(gamma=gamma, cell=self.cell)
        return {self.direction, other.direction} == {"left", "right"}

    def _way_from(self, cell: int) -> str:
        left, right = self.best[cell]
        return "tie" if left and right else "left" if left else "right"

    def _worth(self, end: int, gamma: Any) -> Any:
        """The return of driving straight to one end. The first move is not discounted."""
        return PRIZES[end] * gamma ** self._delay(end)

    def _delay(self, end: int) -> int:
        return abs(end - self.cell) - 1

    def draw(self) -> Scene:
        parts = self._corridor(), self._weights(), self._routes()
        return Scene(*parts, description=self._describe(), table=self._tabulate)

    def _corridor(self) -> Panel:
        panel = Panel(DECK + DECK_HEIGHT + 34, share=0)
        panel.legend += [
            Key("bars", "value", VALUE, "V"),
            POLICY_KEY,
            Key("dock", "reward", Text("charger"), "r"),
            Key("robot", "robot", Text("drag me")),
        ]
        self._draw_values(panel)
        self._draw_cells(panel)
        for end, is_best in zip(PRIZES, self.best[self.cell], strict=True):
            self._draw_route(panel, end, bool(is_best))
        handle = (_middle(self.cell) - PITCH / 2, DECK, PITCH, DECK_HEIGHT)
        panel.target("corridor", Text("The corridor"), (2, 2, panel.width - 4, DECK + DECK_HEIGHT))
        panel.target("robot", Text("The robot in the corridor"), handle, "drag")
        return panel

    def _draw_values(self, panel: Panel) -> None:
        values, x = self.solved.values[CELLS], _middle(CELLS)
        tops, strength = BASE - BAR_UNIT * values, np.where(self.cell == CELLS, 1, 0.42)
        numbers = [number(value, ".1f") for value in values.tolist()]
        panel.add(
            rect(x - 11, tops, 22, BASE - tops, 2, fill="value", alpha=strength, term="V", key="V"),
            text(x, tops - 8, numbers, size=12, fill="value", term="V", key="numbers"),
        )

    def _draw_cells(self, panel: Panel) -> None:
        ends, side, upper, lower = _middle(np.array([*PRIZES])), PITCH - 2, DECK + 16, DECK + 37
        free, prizes = CELLS[self.cell != CELLS], [f"+{prize}" for prize in PRIZES.values()]
        # A tie gets two small arrows, back to back.
        index, way = np.nonzero(self.best[CELLS])
        is_tied, sign = self.best[CELLS].all(axis=1)[index], 2 * way - 1
        x, size = _middle(CELLS[index]) + 6 * sign * is_tied, 17 - 5 * is_tied
        panel.add(
            rect(_middle(CELLS) - side / 2, DECK, side, DECK_HEIGHT, 4, fill="tile"),
            rect(ends - side / 2, DECK, side, DECK_HEIGHT, 4, fill="reward", alpha=0.13),
            icon("dock", ends, upper, [21, 31], term="r"),
            text(ends, lower, prizes, bold=True, fill="reward", term="r"),
            text(_middle(free), upper, [str(cell) for cell in free], fill="muted"),
            icon("arrow", x, lower, size, 90 * sign, fill="agent", term="pi"),
            icon("robot", _middle(self.cell), upper - 1, 29, key="robot"),
        )

    def _draw_route(self, panel: Panel, end: int, is_best: bool) -> None:
        """An arc per move from the robot to one end, and what the prize is worth by then."""
        stops = _middle(np.linspace(self.cell, end, self._delay(end) + 2))
        xs = stops[:-1, None] + (stops[1] - stops[0]) * np.array([0.06, 0.5, 0.94])
        ys = DECK + DECK_HEIGHT + np.array([3, 19, 3])
        colour: Role = "agent" if is_best else "muted"
        look: Style = {"stroke": colour, "width": 1.7 if is_best else 0.7}
        if is_best:
            look["term"] = "pi"
        power, worth = str(self._delay(end)).translate(_POWERS), self._worth(end, self.gamma)
        label = f"{PRIZES[end]} × {self.gamma:.2f}{power} = {worth:.3f}"
        note = text(3, panel.height - 9, label, size=15, align="left", bold=is_best, fill=colour)
        if end == LAST:
            note |= {"x": panel.width - 3, "align": "right"}
        panel.add(
            line(xs[:-1], ys, curved=True, **look),
            line(xs[-1], ys, curved=True, head=6, **look),
            note | {"term": "gamma"},
        )

    def _weights(self) -> Plot:
        plot = Plot(DELAYS, WEIGHTS, 150, Text("The weight $γ^t$ of a reward"))
        plot.legend += [
            Key("bars", "theory", Text("weight"), "gamma"),
            Key("dock", "reward", Text("when each charger pays"), "r"),
        ]
        t = np.arange(STEPS_SHOWN)
        x, tops = plot.x(t), plot.y(self.gamma**t)
        strength = np.where(t + 1e-9 < self.horizon, 0.85, 0.35)
        bars = rect(x - 2.8, tops, 5.6, plot.bottom - tops, 1, fill="theory", alpha=strength)
        plot.add(bars | {"term": "gamma", "key": "weights"})
        self._draw_horizon(plot)
        paid = [self._delay(end) for end in PRIZES]
        plot.add(
            circle(x[paid], tops[paid], [6, 8], fill="paper", key="behind"),
            icon("dock", x[paid], tops[paid], [13, 18], term="r", key="paid"),
        )
        return plot

    def _draw_horizon(self, plot: Plot) -> None:
        """Beyond the axis it stays at the edge, and its label points on."""
        is_beyond = self.horizon > STEPS_SHOWN
        label = Text("horizon {h:.1f} →") if is_beyond else Text("horizon {h:.1f}")
        x = plot.x(self.horizon)
        note = text(x + 5, 11, label.format(h=self.horizon), align="left", bold=True, term="gamma")
        if self.horizon > 0.65 * STEPS_SHOWN:
            note |= {"x": x - 5, "align": "right"}
        rule = line([x], [2, plot.bottom], stroke="ink", width=1.1, dash=[4, 3], term="gamma")
        plot.add(rule | {"key": "horizon"}, note)

    def _routes(self) -> Plot:
        plot = Plot(DISCOUNTS, WORTHS, 150, Text("What each way is worth from here"))
        plot.legend += [
            Key("dash", "muted", Text("going left")),
            Key("thin", "ink", Text("going right")),
            Key("line", "value", Text("the better"), "V"),
        ]
        gammas = np.linspace(0, 1, 81)
        left, right = (plot.y(self._worth(end, gammas)) for end in PRIZES)
        better, worse = sorted(plot.y(self._worth(end, self.gamma)) for end in PRIZES)
        xs, x, upper = plot.x(gammas), plot.x(self.gamma), np.minimum(left, right)
        plot.add(
            line(xs, upper, stroke="value", width=5, alpha=0.35, term="V", key="best"),
            line(xs, left, stroke="muted", width=1.4, dash=[4, 3.5], key="left"),
            line(xs, right, stroke="ink", width=1.1, key="right"),
            line([x], [plot.top, plot.bottom], stroke="theory", width=1.2, term="gamma", key="now"),
            circle(x, worse, 3, fill="paper", stroke="muted", width=1.3, key="worse"),
            circle(x, better, 4.5, fill="value", stroke="paper", term="V", key="better"),
        )
        return plot

    def _describe(self) -> Text:
        left, right = (self._worth(end, self.gamma) for end in PRIZES)
        return Text(
            "With discount {gamma:.2f}, from cell {cell}, going left is worth {left:.2f} and going "
            "right {right:.2f}. Best direction: {way}. The effective horizon is {h:.1f} steps."
        ).format(
            gamma=self.gamma,
            cell=self.cell,
            left=left,
            right=right,
            way=WAYS[self.direction],
            h=self.horizon,
        )

    def _tabulate(self) -> Table:
        rows: list[list[Label]] = [
            [str(cell), number(self.solved.values[cell]), WAYS[self._way_from(cell)]]
            for cell in CELLS.tolist()
        ]
        return Table([Text("cell"), VALUE, Text("best direction")], rows)


def _middle(cell: Any) -> Any:
    return 2 + (cell + 0.5) * PITCH
