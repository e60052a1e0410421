"""A bonus for being close can be farmed. A potential cannot."""

from math import ceil
from typing import Any

import numpy as np

import mdp_core
from mdp_core import MDP
from mdp_kit import (
    ARROWS,
    Axis,
    Choice,
    Figure,
    Floor,
    Key,
    Move,
    Plot,
    Role,
    Scene,
    Slider,
    Step,
    Table,
    Text,
    circle,
    derived,
    floor_table,
    line,
    load_floor,
    number,
    rect,
    result,
    task,
    text,
)

WALLED = load_floor("walled")
TASK = WALLED.mdp(slip=0, step=0)
"""What the designer really wants: only docking pays."""
SPARSE_POLICY = mdp_core.policy_iteration(TASK).policy
BARS: list[tuple[Role, str]] = [("value", "V"), ("reward", "r"), ("theory", "Phi")]


def _distances() -> Any:
    """d(s): the straight-line distance to the nearest dock, as a share of the largest."""
    offsets = WALLED.cells[:, None] - WALLED.cells[WALLED.docks]
    distances = np.hypot(*offsets.T).min(axis=0)
    return distances / distances.max()


DISTANCE = _distances()


def _parking_weight() -> float:
    """The least weight on the slider at which the closeness bonus stops the robot docking."""
    docks, parks = 0, 200
    while parks - docks > 1:
        middle = (docks + parks) // 2
        if Shaping(reward="closeness", weight=middle / 100).docks:
            docks = middle
        else:
            parks = middle
    return parks / 100


def _at_parking_weight(reward: str) -> list[Step]:
    return [{"reward": reward, "weight": _parking_weight()}]


class Shaping(Figure):
    title = Text("Helping the robot, and being exploited")
    terms = ("Phi", "r", "V", "pi")

    reward = Choice(
        Text("Reward"),
        {"sparse": Text("Sparse"), "closeness": Text("Closeness"), "potential": Text("Potential")},
        term="r",
    )
    weight = Slider(Text("Weight $w$"), 0.3, 0, 2, term="Phi")

    @derived
    def potential_values(self) -> Any:
        """Φ = −w d."""
        return -self.weight * DISTANCE

    @derived
    def mdp(self) -> MDP:
        if self.reward == "potential":
            return mdp_core.add_potential(TASK, self.potential_values)
        if self.reward == "closeness":
            bonus = self.weight * (1 - DISTANCE) * ~WALLED.docks
            return mdp_core.add_bonus(TASK, lambda s, a, s_next: bonus[s_next])
        return TASK

    @derived
    def values(self) -> Any:
        return mdp_core.policy_iteration(self.mdp, policy=SPARSE_POLICY).values

    @derived
    def policy(self) -> Any:
        return mdp_core.greedy_policy(self.mdp, self.values)

    @derived
    def route(self) -> list[int]:
        """The states that the robot passes through, until it stops or comes round again."""
        route = [WALLED.start]
        while not TASK.terminal[route[-1]]:
            following = int(WALLED.moves[route[-1], self.policy[route[-1]]])
            if following in route:
                break
            route.append(following)
        return route

    @derived
    def offset(self) -> float:
        """−Φ(S), which potential shaping adds to every return from the start."""
        return float(-self.potential_values[WALLED.start])

    @result(Text("shaped value $V(S)$"), term="V")
    def value_start(self) -> float:
        return float(self.values[WALLED.start])

    @result(Text("true return"), term="r")
    def true_return(self) -> float:
        return float(mdp_core.evaluate_policy(TASK, self.policy)[WALLED.start])

    @result(Text("reaches the dock"), words={True: Text("yes"), False: Text("never")})
    def docks(self) -> bool:
        return bool(WALLED.docks[self.route[-1]])

    @task(solution=lambda figure: _at_parking_weight("closeness"))
    def park(self, moves: list[Move]) -> bool:
        """The robot parks, and one notch less weight would have it dock."""
        if self.reward != "closeness" or self.docks:
            return False
        lighter = Shaping.weight.nearest(self.weight - Shaping.weight.step)
        return Shaping(reward="closeness", weight=lighter).docks

    @task(solution=lambda figure: _at_parking_weight("potential"))
    def potential(self, moves: list[Move]) -> bool:
        """A potential keeps the robot docking at a weight at which the bonus would not."""
        if self.reward != "potential" or not self.docks:
            return False
        return not Shaping(reward="closeness", weight=self.weight).docks

    def draw(self) -> Scene:
        return Scene(
            self._draw_floor(),
            self._draw_bars(),
            description=self._describe(),
            table=self._tabulate,
        )

    def _draw_floor(self) -> Floor:
        floor = Floor(WALLED, Text("The best route under this reward"))
        floor.tint(self.values, Text("value $V$"))
        x, y = floor.centre(self.route)
        off_route = (floor.deciding[:, None] != self.route).all(axis=1)
        floor.add(floor.arrows(self.policy, alpha=0.5 * off_route))
        if len(self.route) > 1:
            # The line stops short of the last cell, to leave the dock or the robot in view.
            xs, ys = (np.append(z[:-1], 0.55 * z[-2] + 0.45 * z[-1]) for z in (x, y))
            floor.add(
                line(xs, ys, stroke="paper", width=7),
                line(xs, ys, stroke="agent", width=3.6, head=11, term="pi"),
            )
        floor.add(circle(x[0], y[0], 5.5, fill="paper", stroke="agent", width=2.6, term="pi"))
        if not self.docks:
            radius = 0.5 * floor.size
            floor.add(circle(x[-1], y[-1], radius, fill="paper", stroke="failure", width=3))
        floor.add(floor.robot(WALLED.start if self.docks else self.route[-1]))
        floor.legend += [
            Key("line", "agent", Text("route"), "pi"),
            Key("ring", "failure", Text("parks for ever")),
        ]
        return floor

    def _draw_bars(self) -> Plot:
        """The shaped value, split into what the designer gets and what shaping adds."""
        reach = Axis(0, 10 * max(ceil(self.value_start / 10), 1), Text("discounted total"))
        plot = Plot(
            reach, Axis(0, 1, ticks=[]), 246, Text("What it believes, and what you get"), left=10
        )
        rows = plot.top + 26 + 60 * np.arange(3)
        is_used = self.reward == "potential"
        zero, shaped, true = plot.x([0, self.value_start, self.true_return])
        offset = plot.x(self.offset) - zero
        offset_from = true if is_used else zero
        names = [
            Text("shaped value {v:.2f}").format(v=self.value_start),
            Text("true return {v:.2f}").format(v=self.true_return),
            (
                Text("−Φ(S) = {v:.2f}, the gap") if is_used else Text("−Φ(S) = {v:.2f}, not in use")
            ).format(v=self.offset),
        ]
        plot.add(
            line([zero], [plot.top, plot.bottom], stroke="muted", width=0.9),
            rect(zero, rows[0], shaped - zero, 24, 3, fill="value", term="V", key="shaped"),
            rect(zero, rows[1], true - zero, 24, 3, fill="reward", term="r", key="true"),
            rect(
                offset_from,
                rows[2],
                offset,
                24,
                3,
                fill="theory",
                alpha=1 if is_used else 0.3,
                term="Phi",
                key="offset",
            ),
        )
        if is_used:
            plot.add(
                line(
                    [[true], [shaped]],
                    [rows[0], rows[2] + 24],
                    stroke="theory",
                    dash=[2, 3],
                    term="Phi",
                )
            )
        for row, name, (colour, term) in zip(rows.tolist(), names, BARS, strict=True):
            plot.add(
                text(
                    zero + 6,
                    row - 12,
                    name,
                    align="left",
                    fill=colour,
                    bold=True,
                    halo=True,
                    fit=330,
                    term=term,
                )
            )
        return plot

    def _describe(self) -> Text:
        row, col = WALLED.cell(self.route[-1])
        if self.docks:
            fate = Text("docks after {steps} steps").format(steps=len(self.route) - 1)
        else:
            fate = Text("stays for ever around row {row}, column {col}").format(row=row, col=col)
        return Text(
            "{reward} reward, weight {w:.2f}. The robot {fate}. Its shaped value is {v:.2f}, "
            "its true return is {g:.2f}, and −Φ(S) is {offset:.2f}."
        ).format(
            reward=Shaping.reward.options[self.reward],
            w=self.weight,
            fate=fate,
            v=self.value_start,
            g=self.true_return,
            offset=self.offset,
        )

    def _tabulate(self) -> Table:
        return floor_table(WALLED, lambda s: f"{number(self.values[s])} {ARROWS[self.policy[s]]}")
