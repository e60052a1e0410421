"""Three ways to the optimal values, one step at a time."""

from collections import Counter
from functools import lru_cache
from itertools import islice, takewhile
from typing import Any

import numpy as np

from mdp_core import ACTIONS
from mdp_kit import (
    ARROWS,
    Axis,
    Choice,
    Field,
    Figure,
    Floor,
    Gesture,
    Key,
    Label,
    Mark,
    Move,
    Panel,
    Plot,
    Ramp,
    Refusal,
    Scene,
    Slider,
    Step,
    Style,
    Table,
    Text,
    button,
    circle,
    derived,
    floor_table,
    gesture,
    icon,
    line,
    number,
    result,
    sentences,
    task,
    text,
    tint_strength,
)

from ._solvers import SWEEPS, TOLERANCE, Stage, Yardstick, stages, yardstick
from ._warehouse import GAMMA, POLICY_KEY, VALUE, VALUE_RANGE, WAREHOUSE

DECIDING = ~(WAREHOUSE.docks | WAREHOUSE.stairs)
LETTERS = "".join(action[0] for action in ACTIONS)
METHODS: dict[str, Label] = {
    "policy": Text("Policy"),
    "modified": Text("Modified"),
    "value": Text("Value"),
}
NAMES = {
    "policy": Text("Policy iteration"),
    "modified": Text("Modified policy iteration"),
    "value": Text("Value iteration"),
}
MOST_STEPS = 9999
RUN_MS, MOST_PICTURES = 4200, 15
"""How long a run plays, and how many of its stages it shows on the floor."""
RECENT = 7


def _clean_arrows(typed: str) -> str:
    arrows = typed.strip().lower()
    if arrows and (len(arrows) != WAREHOUSE.n_states or set(arrows) - set(LETTERS)):
        reason = Text("It must be {n} letters, each one of u, r, d and l.")
        raise Refusal(reason.format(n=WAREHOUSE.n_states))
    return arrows


@lru_cache(maxsize=4)
def _first_stages(method: str, gamma: float, arrows: str, count: int) -> list[Stage]:
    by_hand = np.array([LETTERS.index(letter) for letter in arrows]) if arrows else None
    return list(islice(stages(method, gamma, by_hand), count))


def _solve_climb(figure: "Iteration") -> list[Step]:
    return [stage.act for stage in stages("policy", figure.gamma)][1:]


def _solve_spoil(figure: "Iteration") -> list[Step]:
    """Run, turn the start's arrow and the next two that the arrow keys can reach, and run again."""
    here, cells = WAREHOUSE.cells[WAREHOUSE.start], WAREHOUSE.cells[DECIDING]
    steps: list[Step] = ["run"]
    for cell in sorted(cells, key=lambda cell: np.abs(cell - here).sum())[:3]:
        dy, dx = (cell - here).tolist()
        steps += [("floor", Gesture("arrow", dx=1 if dx > 0 else -1))] * abs(dx)
        steps += [("floor", Gesture("arrow", dy=1 if dy > 0 else -1))] * abs(dy)
        steps += [("floor", Gesture("enter"))]
        here = cell
    return [*steps, "run"]


class Iteration(Figure):
    title = Text("Evaluate, improve, repeat")
    terms = ("V", "pi", "gamma")

    method = Choice(Text("Iteration"), METHODS)
    gamma = Slider(GAMMA, 0.95, 0.5, 0.99, term="gamma")
    arrows = Field(None, "", _clean_arrows)
    """The first policy, a letter per state, once the reader has turned an arrow."""
    step = Slider(None, 0, 0, MOST_STEPS)

    cursor = WAREHOUSE.cell(WAREHOUSE.start)
    turns: tuple[int, ...] = ()
    """The state of each arrow that the reader has turned."""
    came_from = 0
    """The step before the latest press, from which the picture moves on."""

    def changed(self, control: str) -> None:
        self.step = 0

    @button(Text("Evaluate"), primary=True, enabled=lambda figure: figure.next_act == "evaluate")
    def evaluate(self) -> None:
        self._go_to(self.done + 1)

    @button(Text("Improve"), primary=True, enabled=lambda figure: figure.next_act == "improve")
    def improve(self) -> None:
        self._go_to(self.done + 1)

    @button(Text("Sweep"), primary=True, enabled=lambda figure: figure.next_act == "sweep")
    def sweep(self) -> None:
        self._go_to(self.done + 1)

    @button(Text("Back"), enabled=lambda figure: figure.done > 0)
    def back(self) -> None:
        self._go_to(self.done - 1)

    @button(Text("Run"), enabled=lambda figure: figure.next_act is not None)
    def run(self) -> None:
        self._go_to(len(self._stages(MOST_STEPS)) - 1)

    def _go_to(self, step: int) -> None:
        self.came_from, self.step = self.done, step

    @gesture
    def floor(self, gesture: Gesture) -> None:
        """Arrow keys move the cursor. A tap or Enter turns an arrow and starts again from there."""
        self.cursor = Floor(WAREHOUSE).cell_after(gesture, self.cursor)
        state = int(WAREHOUSE.states[self.cursor])
        if gesture.phase == "arrow" or state < 0 or not DECIDING[state]:
            return
        policy = self.history[-1].policy.copy()
        policy[state] = (policy[state] + 1) % len(ACTIONS)
        self.arrows = "".join(LETTERS[action] for action in policy)
        self.step, self.turns = 0, (*self.turns, state)

    def _stages(self, count: int) -> list[Stage]:
        return _first_stages(self.method, self.gamma, self.arrows, count)

    @derived
    def ahead(self) -> list[Stage]:
        """The stages so far and the next one, if there is one."""
        return self._stages(self.step + 2)

    @derived
    def history(self) -> list[Stage]:
        return self.ahead[: self.step + 1]

    @property
    def done(self) -> int:
        """The number of steps taken. A link may ask for more than there are."""
        return len(self.history) - 1

    @property
    def next_act(self) -> str | None:
        return self.ahead[-1].act if len(self.ahead) > len(self.history) else None

    @property
    def yardstick(self) -> Yardstick:
        return yardstick(self.gamma)

    @derived
    def valued(self) -> list[int]:
        """The steps that gave new values."""
        return [i for i, stage in enumerate(self.history) if stage.act in ("evaluate", "sweep")]

    @result(Text("evaluations or sweeps"), "d")
    def evaluations(self) -> int:
        return len(self.valued)

    @result(Text("value of the start $V(S)$"), term="V")
    def value_start(self) -> float | None:
        values = self.history[-1].values
        return None if values is None else float(values[WAREHOUSE.start])

    @result(Text("sweeps that value iteration needs"), "d")
    def sweeps_needed(self) -> int:
        return len(self.yardstick.sweep_errors) - 1

    @result(Text("sweeps by the bound"), "d", term="gamma")
    def sweeps_bound(self) -> int:
        return self.yardstick.sweeps_promised()

    @task(solution=_solve_climb)
    def climb(self, moves: list[Move]) -> bool:
        """Every step of policy iteration from all-up was taken by its own button."""
        if self.method != "policy" or self.arrows or self.next_act:
            return False
        since_start = takewhile(lambda move: move.step > 0, reversed(moves))
        stepped = {move.step for move in since_start if move.cause in ("evaluate", "improve")}
        return len(stepped) == self.done

    @task(solution=_solve_spoil)
    def spoil(self, moves: list[Move]) -> bool:
        """Three arrows were turned, and not all the way round, and the values are optimal again."""
        turned = [state for state, count in Counter(self.turns).items() if count % len(ACTIONS)]
        if len(turned) < 3 or not self.valued:
            return False
        return self.yardstick.error(self.history[-1].values) < TOLERANCE

    def draw(self) -> Scene:
        times = np.zeros(self.done + 1)
        if self.cause == "run":
            pace = min(450, RUN_MS / max(self.done - self.came_from, 1))
            times = pace * (np.arange(self.done + 1) - self.came_from - 1).clip(0)
        parts = self._floor(times), self._errors(times), self._climb(times)
        return Scene(*parts, description=self._describe(), table=self._tabulate)

    def _floor(self, times: Any) -> Floor:
        floor = Floor(WAREHOUSE, NAMES[self.method])
        floor.height += 24
        low, high = (number(end, "g") for end in VALUE_RANGE)
        floor.legend = [
            Ramp(VALUE, low, high, term="V"),
            POLICY_KEY,
            Key("frame", "agent", Text("just turned"), "pi"),
        ]
        shown = [self.done]
        if self.cause == "run":
            count = min(max(self.done - self.came_from, 1), MOST_PICTURES)
            shown = (
                np.linspace(self.done, self.came_from + 1, count).round().astype(int)[::-1].tolist()
            )
        before = self.came_from if self.cause in self.members(type(Iteration.run)) else None
        for step, following in zip(shown, [*shown[1:], None], strict=True):
            window: Style = {"at": times[step]} | ({"until": times[following]} if following else {})
            floor.add(*(mark | window for mark in self._picture(floor, step, before)))
            before = step
        x, y = floor.centre(WAREHOUSE.start)
        floor.add(
            icon("robot", x - 0.3 * floor.size, y - 0.27 * floor.size, 0.36 * floor.size),
            floor.square(*floor.centre_of(*self.cursor), stroke="ink", width=2, focus=True),
        )
        floor.target("floor", Text("The floor. Enter turns a cell’s arrow clockwise."), floor.box)
        return floor

    def _picture(self, floor: Floor, step: int, before: int | None) -> list[Mark]:
        """One stage on the floor, with its tints and arrows easing from those of step `before`."""
        stage = self.history[step]
        tint = floor.tiles(floor.deciding, fill="value", alpha=_strength(stage), term="V")
        arrows = floor.arrows(stage.policy, lift=0.16, scale=0.92)
        if before is not None:
            old = self._stages(max(self.step, before) + 2)[before]
            quarter_turns = (stage.policy - old.policy + 1)[DECIDING] % 4 - 1
            tint |= {"start": {"alpha": _strength(old)}, "over": 260}
            arrows |= {"start": {"angle": arrows["angle"] - 90 * quarter_turns}, "over": 260}
        marks = [
            tint,
            arrows,
            floor.tiles(self._turned(step), stroke="agent", width=1.6, term="pi"),
        ]
        if stage.values is not None:
            marks.append(floor.numbers(stage.values, drop=0.26, term="V"))
        return [
            *marks,
            text(floor.width / 2, floor.height - 10, self._news(step), fit=floor.width - 2),
        ]

    def _turned(self, step: int) -> Any:
        """The states whose arrow this step turned, or at the start the reader's latest."""
        if step == 0:
            return list(self.turns[-1:])
        return np.flatnonzero(
            DECIDING & (self.history[step].policy != self.history[step - 1].policy)
        )

    def _news(self, step: int) -> Text:
        act, turned = self.history[step].act, len(self._turned(step))
        k = sum(valued <= step for valued in self.valued)
        if act == "start":
            return (
                Text("Starting from your arrows.")
                if self.arrows
                else Text("Every arrow points up. Tap one to turn it.")
            )
        if step == self.done and not self.next_act:
            return (
                Text("No arrow turns: the policy is optimal.")
                if act == "improve"
                else Text("Every value is within 10⁻⁶ of optimal.")
            )
        if act == "improve":
            return Text("Improvement {k}. Arrows turned: {n}.").format(k=k, n=turned)
        if act == "sweep":
            return Text("Sweep {k}. Arrows turned: {n}.").format(k=k, n=turned)
        if self.method == "modified":
            return Text("Evaluation {k}: only {n} sweeps of these arrows.").format(k=k, n=SWEEPS)
        return Text("Evaluation {k}: the exact values of these arrows.").format(k=k)

    def _errors(self, times: Any) -> Plot:
        against = self.yardstick
        last = max(45, 1.05 * self.sweeps_needed, 1.05 * self.evaluations)
        rounds = Axis(0, last, Text("evaluations or sweeps, k"))
        plot = Plot(rounds, Axis(1e-8, 200, log=True), 251, Text("Largest error in any cell"))
        plot.legend += [
            Key("dot", "value", Text("this run"), "V"),
            Key("thin", "ink", Text("value iteration from zero")),
            Key("dash", "theory", Text("bound $γ^k‖V^*‖_∞$"), "gamma"),
        ]
        sweeps = np.arange(len(against.sweep_errors))
        # The bound is a straight line here, and is cut where it leaves the plot.
        reach = np.array([0, min(last, np.log(1e-8 / against.bound(0)) / np.log(self.gamma))])
        goal = plot.y(TOLERANCE)
        x = plot.x(np.arange(1, self.evaluations + 1))
        y = plot.y(np.array([against.error(self.history[step].values) for step in self.valued]))
        at = times[self.valued]
        plot.add(
            line([plot.left, plot.right], [goal], stroke="muted", width=1, dash=[1, 3]),
            line(
                plot.x(reach),
                plot.y(against.bound(reach)),
                stroke="theory",
                width=1.8,
                dash=[6, 4],
                term="gamma",
            ),
            line(plot.x(sweeps), plot.y(against.sweep_errors), stroke="ink", width=1.2),
            circle(plot.x(self.sweeps_needed), plot.y(against.sweep_errors[-1]), 2.6, fill="ink"),
            text(plot.x(self.sweeps_needed), goal + 16, str(self.sweeps_needed), halo=True),
            line(_pairs(x), _pairs(y), stroke="value", width=1.2, alpha=0.5, at=at[1:], term="V"),
            circle(x, y, 3.6, fill="value", stroke="paper", width=0.8, at=at, term="V"),
        )
        return plot

    def _climb(self, times: Any) -> Panel:
        """The value of the start after each of the latest evaluations."""
        panel = Panel(70, share=0)
        panel.legend += [
            Key("dot", "value", Text("$V(S)$ after each evaluation or sweep"), "V"),
            Key("dash", "muted", Text("optimal value $V^*(S)$")),
        ]
        recent = self.valued[-RECENT:]
        best = self.yardstick.optimum[WAREHOUSE.start]
        values = np.array([self.history[step].values[WAREHOUSE.start] for step in recent])
        low, high = min([best - 1, *values]), max([best, *values])
        slots = (np.arange(RECENT) + 0.5) * panel.width / RECENT
        x, y, at = slots[: len(recent)], np.interp(values, [low, high], [42, 7]), times[recent]
        panel.add(
            line(
                [2, panel.width - 2],
                [np.interp(best, [low, high], [42, 7])],
                stroke="muted",
                dash=[4, 4],
                width=0.8,
            ),
            text(slots[len(recent) :], 60, ["·"] * (RECENT - len(recent)), fill="muted"),
            line(_pairs(x), _pairs(y), stroke="value", width=1.2, at=at[1:], term="V"),
            circle(x, y, 3.4, fill="value", stroke="paper", at=at, term="V"),
            text(
                x, 60, [number(value) for value in values.tolist()], fill="value", at=at, term="V"
            ),
        )
        return panel

    def _describe(self) -> Text:
        setting = Text("{method}, with discount {gamma:.2f}.")
        said = [setting.format(method=NAMES[self.method], gamma=self.gamma), self._news(self.done)]
        if self.value_start is not None:
            error = self.yardstick.error(self.history[-1].values)
            standing = Text("The start is worth {v:.2f}, and the largest error is {error:.6f}.")
            said.append(standing.format(v=self.value_start, error=error))
        if self.cause == "floor":
            row, col = self.cursor
            entry = self._tabulate().rows[row][col + 1]
            said.insert(
                0, Text("Row {row}, column {col}: {entry}.").format(row=row, col=col, entry=entry)
            )
        return sentences(*said)

    def _tabulate(self) -> Table:
        _, policy, values = self.history[-1]

        def describe(state: int) -> str:
            arrow = ARROWS[policy[state]]
            return arrow if values is None else f"{number(values[state])} {arrow}"

        return floor_table(WAREHOUSE, describe)


def _strength(stage: Stage) -> Any:
    if stage.values is None:
        return np.zeros(DECIDING.sum())
    return tint_strength(stage.values[DECIDING], *VALUE_RANGE)


def _pairs(points: Any) -> Any:
    """Each point with the next, so that a line can grow a piece at a time."""
    return np.column_stack([points[:-1], points[1:]])
