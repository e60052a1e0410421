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
    Math,
    Move,
    Panel,
    Plot,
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

PITCH = (Panel.width - 4) / (LAST + 1)
BAR_UNIT, BASE = 5.6, 74
"""The height of a bar per unit of value, and the line that the bars stand on."""
DECK, DECK_HEIGHT = BASE + 3, 46
_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Discount(Figure):
    title = Text("A small charger nearby, or a large one far away")
    terms = ("V", "gamma", "r", "pi")

    gamma = Slider(GAMMA, 0.9, 0, 0.99, term="gamma")
    cell = Slider(Text("Robot’s cell"), 3, 1, LAST - 1)

    @gesture
    def robot(self, gesture: Gesture) -> None:
        if gesture.phase in ("arrow", "enter"):
            self.cell = Discount.cell.nearest(self.cell + gesture.dx)
        else:
            self.cell = Discount.cell.nearest((gesture.x - _middle(0)) / PITCH)

    @derived
    def solved(self) -> mdp_core.Step:
        """No route is longer than the corridor, so that many sweeps are exact."""
        sweeps = mdp_core.value_iteration_steps(CORRIDOR.with_gamma(self.gamma))
        return next(islice(sweeps, LAST, None))

    @derived
    def best(self) -> Any:
        """For each cell, whether left and whether right is among the best moves."""
        return mdp_core.best_actions(self.solved.q)

    @result(Text("value of the robot’s cell"), term="V")
    def value(self) -> float:
        return float(self.solved.values[self.cell])

    @result(Text("best direction"), term="pi", words=WAYS)
    def direction(self) -> str:
        return self._way_from(self.cell)

    @result(Text("effective horizon $1/(1 − γ)$"), ".1f", term="gamma")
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
            Key("robot", "robot", Text("drag the robot")),
        ]
        values, x = self.solved.values[CELLS], _middle(CELLS)
        tops, elsewhere = BASE - BAR_UNIT * values, self.cell != CELLS
        strength = np.where(elsewhere, 0.42, 1)
        ends, side = _middle(np.array([*PRIZES])), PITCH - 2
        row, way = np.nonzero(self.best[CELLS])
        is_tied = self.best[CELLS].all(axis=1)[row]
        sign, upper, lower = 2 * way - 1, DECK + 16, DECK + 37
        numbers = [number(value, ".1f") for value in values.tolist()]
        panel.add(
            rect(x - 11, tops, 22, BASE - tops, 2, fill="value", alpha=strength, term="V", key="V"),
            text(x, tops - 8, numbers, size=12, fill="value", term="V", key="numbers"),
            rect(x - side / 2, DECK, side, DECK_HEIGHT, 4, fill="tile"),
            rect(ends - side / 2, DECK, side, DECK_HEIGHT, 4, fill="reward", alpha=0.13),
            icon("dock", ends, upper, [21, 31], term="r"),
            text(
                ends, lower, [f"+{r}" for r in PRIZES.values()], bold=True, fill="reward", term="r"
            ),
            text(x[elsewhere], upper, [str(cell) for cell in CELLS[elsewhere]], fill="muted"),
            icon(
                "arrow",
                x[row] + 6 * sign * is_tied,
                lower,
                17 - 5 * is_tied,
                90 * sign,
                fill="agent",
                term="pi",
            ),
            icon("robot", _middle(self.cell), upper - 1, 29, key="robot"),
        )
        for end, is_best in zip(PRIZES, self.best[self.cell], strict=True):
            self._hop(panel, end, is_best)
        handle = (_middle(self.cell) - PITCH / 2, DECK, PITCH, DECK_HEIGHT)
        panel.target("robot", Text("The robot in the corridor"), handle, "drag")
        return panel

    def _hop(self, panel: Panel, end: int, is_best: bool) -> None:
        """An arc per move from the robot to one end, and what the prize is worth by then."""
        stops = _middle(np.linspace(self.cell, end, self._delay(end) + 2))
        xs = stops[:-1, None] + (stops[1] - stops[0]) * np.array([0.06, 0.5, 0.94])
        ys = DECK + DECK_HEIGHT + np.array([3, 19, 3])
        look: Style = {"stroke": "agent", "width": 1.6, "term": "pi"}
        if not is_best:
            look = {"stroke": "muted", "width": 0.9, "dash": [2, 2.5]}
        worth = Math("{r} × {gamma:.2f}{power} = {worth:.2f}").format(
            r=PRIZES[end],
            gamma=self.gamma,
            power=str(self._delay(end)).translate(_POWERS),
            worth=self._worth(end, self.gamma),
        )
        panel.add(
            line(xs[:-1], ys, curved=True, **look),
            line(xs[-1], ys, curved=True, head=6, **look),
            text(
                panel.width - 3 if end else 3,
                panel.height - 9,
                worth,
                size=15,
                align="right" if end else "left",
                bold=bool(is_best),
                fill="agent" if is_best else "muted",
                term="gamma",
            ),
        )

    def _weights(self) -> Plot:
        delays = Axis(-0.5, STEPS_SHOWN, Text("delay t, in steps"))
        plot = Plot(
            delays, Axis(0, 1, ticks=[0, 0.5, 1]), 150, Text("The weight $γ^t$ of a reward")
        )
        plot.legend += [
            Key("bars", "theory", Text("weight"), "gamma"),
            Key("dock", "reward", Text("when each charger pays"), "r"),
        ]
        t = np.arange(STEPS_SHOWN)
        tops, paid = plot.y(self.gamma**t), [self._delay(end) for end in PRIZES]
        strength = np.where(t + 1e-9 < self.horizon, 0.85, 0.35)
        bars = rect(
            plot.x(t) - 2.8, tops, 5.6, plot.bottom - tops, 1, fill="theory", alpha=strength
        )
        is_beyond = self.horizon > STEPS_SHOWN
        label = Text("horizon {h:.1f} →") if is_beyond else Text("horizon {h:.1f}")
        at, is_late = plot.x(self.horizon), self.horizon > 0.65 * STEPS_SHOWN
        plot.add(
            bars | {"term": "gamma", "key": "weights"},
            line(
                [at],
                [2, plot.bottom],
                stroke="ink",
                width=1.1,
                dash=[4, 3],
                term="gamma",
                key="horizon",
            ),
            text(
                at - 5 if is_late else at + 5,
                7,
                label.format(h=self.horizon),
                align="right" if is_late else "left",
                bold=True,
                halo=True,
                term="gamma",
            ),
            circle(plot.x(paid), tops[paid], [6, 8], fill="paper", key="behind"),
            icon("dock", plot.x(paid), tops[paid], [13, 18], term="r", key="paid"),
        )
        return plot

    def _routes(self) -> Plot:
        discounts, title = Axis(0, 1, Text("discount γ")), Text("What each way is worth from here")
        plot = Plot(discounts, Axis(0, 10, ticks=[0, 5, 10]), 150, title)
        plot.legend += [
            Key("dash", "muted", Text("going left")),
            Key("thin", "ink", Text("going right")),
            Key("line", "value", Text("the better of the two"), "V"),
        ]
        gammas = np.linspace(0, 1, 81)
        left, right = (self._worth(end, gammas) for end in PRIZES)
        xs, now = plot.x(gammas), plot.x(self.gamma)
        worths = [self._worth(end, self.gamma) for end in PRIZES]
        plot.add(
            line(
                xs,
                plot.y(np.maximum(left, right)),
                stroke="value",
                width=5,
                alpha=0.35,
                term="V",
                key="best",
            ),
            line(xs, plot.y(left), stroke="muted", width=1.4, dash=[4, 3.5], key="left"),
            line(xs, plot.y(right), stroke="ink", width=1.1, key="right"),
            line(
                [now], [plot.top, plot.bottom], stroke="theory", width=1.2, term="gamma", key="now"
            ),
            circle(
                now, plot.y(min(worths)), 3, fill="paper", stroke="muted", width=1.3, key="worse"
            ),
            circle(
                now, plot.y(self.value), 4.5, fill="value", stroke="paper", term="V", key="better"
            ),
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
            for cell in CELLS
        ]
        return Table([Text("cell"), VALUE, Text("best direction")], rows)


def _middle(cell: Any) -> Any:
    return 2 + (cell + 0.5) * PITCH
