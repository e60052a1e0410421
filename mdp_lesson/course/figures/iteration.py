"""Three ways to the optimal values, one step at a time."""

from bisect import bisect
from collections import Counter
from functools import lru_cache
from itertools import islice, takewhile, zip_longest
from typing import Any

import numpy as np

from mdp_core import ACTIONS
from mdp_kit import (
    ARROWS,
    Choice,
    Field,
    Figure,
    Floor,
    Gesture,
    Key,
    Label,
    Mark,
    Move,
    Ramp,
    Refusal,
    Scene,
    Slider,
    Step,
    Table,
    Text,
    button,
    derived,
    floor_table,
    gesture,
    icon,
    number,
    result,
    sentences,
    task,
    text,
    tint_strength,
)

from ._convergence import error_plot, start_values
from ._recipes import ACTS, recipe
from ._solvers import SWEEPS, TOLERANCE, Stage, Yardstick, stages, yardstick
from ._warehouse import DECIDING, GAMMA, POLICY_KEY, VALUE, VALUE_RANGE, WAREHOUSE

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
EASE_MS = 260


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
    return [stage.act for stage in stages("policy", figure.gamma) if stage.act != "start"]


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
    """The step before the latest press, from which a run plays."""
    replaced: Stage | None = None
    """The stage that the latest act took off the floor, from which the picture eases."""

    def changed(self, control: str) -> None:
        self.step, self.replaced = 0, None

    @button(ACTS["evaluate"], primary=True, enabled=lambda figure: figure.next_act == "evaluate")
    def evaluate(self) -> None:
        self._go_to(self.done + 1)

    @button(ACTS["improve"], primary=True, enabled=lambda figure: figure.next_act == "improve")
    def improve(self) -> None:
        self._go_to(self.done + 1)

    @button(ACTS["sweep"], primary=True, enabled=lambda figure: figure.next_act == "sweep")
    def sweep(self) -> None:
        self._go_to(self.done + 1)

    @button(Text("Back"), enabled=lambda figure: figure.done > 0)
    def back(self) -> None:
        self._go_to(self.done - 1)

    @button(Text("Run"), enabled=lambda figure: figure.next_act is not None)
    def run(self) -> None:
        self._go_to(len(self._stages(MOST_STEPS)) - 1)

    def _go_to(self, step: int) -> None:
        self.came_from, self.replaced, self.step = self.done, self.history[-1], step

    @gesture
    def floor(self, gesture: Gesture) -> None:
        """Arrow keys move the cursor. A tap or Enter turns an arrow and starts again from there."""
        self.cursor, self.replaced = Floor(WAREHOUSE).cell_after(gesture, self.cursor), None
        state = int(WAREHOUSE.states[self.cursor])
        if gesture.phase == "arrow" or state < 0 or not DECIDING[state]:
            return
        self.replaced = shown = self.history[-1]
        policy = shown.policy.copy()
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

    @property
    def turned_by_hand(self) -> list[int]:
        """The states whose arrow the reader has turned, and not all the way round."""
        return [state for state, count in Counter(self.turns).items() if count % len(ACTIONS)]

    @derived
    def valued(self) -> list[int]:
        """The steps that gave new values."""
        return [i for i, stage in enumerate(self.history) if stage.act in ("evaluate", "sweep")]

    @result(Text("evaluations or sweeps"), "d")
    def evaluations(self) -> int:
        return len(self.valued)

    @result(Text("value $V(S)$"), term="V")
    def value_start(self) -> float | None:
        values = self.history[-1].values
        return None if values is None else float(values[WAREHOUSE.start])

    @result(Text("sweeps value iteration needs"), "d")
    def sweeps_needed(self) -> int:
        return self.yardstick.sweeps_needed

    @result(Text("sweeps the bound allows"), "d", term="gamma")
    def sweeps_bound(self) -> int:
        return self.yardstick.sweeps_promised

    @task(solution=_solve_climb)
    def climb(self, moves: list[Move]) -> bool:
        """Every step of policy iteration from all-up was taken by its own button."""
        if self.method != "policy" or self.arrows or self.next_act:
            return False
        since_start = takewhile(lambda move: move.step > 0, reversed(moves))
        stepped = {move.step for move in since_start if move.cause in ("evaluate", "improve")}
        return stepped >= set(range(1, self.done + 1))

    @task(solution=_solve_spoil)
    def spoil(self, moves: list[Move]) -> bool:
        """Three arrows were turned by hand, and the values are optimal again."""
        if len(self.turned_by_hand) < 3 or not self.valued:
            return False
        return self.yardstick.error(self.history[-1].values) < TOLERANCE

    def draw(self) -> Scene:
        first = min(self.came_from + 1, self.done) if self.cause == "run" else self.done
        pace = min(450, RUN_MS / (self.done + 1 - first))
        times = pace * (np.arange(self.done + 1) - first).clip(0)
        rounds = self.yardstick, [self.history[i].values for i in self.valued], times[self.valued]
        return Scene(
            self._floor(first, times),
            error_plot(*rounds),
            recipe(self.method, self.next_act),
            start_values(*rounds),
            description=self._describe(),
            table=self._tabulate,
        )

    def _floor(self, first: int, times: Any) -> Floor:
        """The floor, going through the steps from `first` on, each at its time."""
        floor = Floor(WAREHOUSE, NAMES[self.method])
        floor.height += 24
        low, high = VALUE_RANGE
        floor.legend = [
            Ramp(VALUE, number(low, "g"), number(high, "g"), term="V"),
            Key("robot", "robot", Text("start $S$")),
            POLICY_KEY,
            Key("frame", "agent", Text("just turned"), "pi"),
        ]
        shown = sorted({round(step) for step in np.linspace(first, self.done, MOST_PICTURES)})
        before = self.replaced if self.cause else None
        for step, following in zip_longest(shown, shown[1:]):
            window = {"at": times[step]} | ({"until": times[following]} if following else {})
            floor.add(*(mark | window for mark in self._picture(floor, step, before)))
            before = self.history[step]
        x, y = floor.centre(WAREHOUSE.start)
        floor.add(
            icon("robot", x - 0.31 * floor.size, y - 0.29 * floor.size, 0.33 * floor.size),
            floor.square(*floor.centre_of(*self.cursor), stroke="ink", width=2, focus=True),
        )
        floor.target("floor", Text("The floor. Enter turns a cell’s arrow clockwise."), floor.box)
        return floor

    def _picture(self, floor: Floor, step: int, before: Stage | None) -> list[Mark]:
        """One stage on the floor, with its tints and arrows easing from those `before`."""
        stage = self.history[step]
        tint = floor.tiles(floor.deciding, fill="value", alpha=_strength(stage), term="V")
        arrows = floor.arrows(stage.policy, lift=0.16, scale=0.92)
        if before:
            quarter_turns = (stage.policy - before.policy + 1)[DECIDING] % 4 - 1
            tint |= {"start": {"alpha": _strength(before)}, "over": EASE_MS}
            arrows |= {"start": {"angle": arrows["angle"] - 90 * quarter_turns}, "over": EASE_MS}
        if stage.values is None:
            x, y = floor.centre(floor.deciding)
            numbers = text(x, y + 0.26 * floor.size, "?", size=12, fill="muted", term="V")
        else:
            numbers = floor.numbers(stage.values, drop=0.26, term="V")
        frames = floor.tiles(self._turned(step), stroke="agent", width=1.6, term="pi")
        news = text(floor.width / 2, floor.height - 10, self._news(step), fit=floor.width - 2)
        return [tint, arrows, frames, numbers, news]

    def _turned(self, step: int) -> Any:
        """The states whose arrow this step turned, or at the start those that the reader did."""
        if step == 0:
            return self.turned_by_hand
        old, new = self.history[step - 1 : step + 1]
        return np.flatnonzero(DECIDING & (old.policy != new.policy))

    def _news(self, step: int) -> Text:
        act, is_last = self.history[step].act, step == self.done and not self.next_act
        if act == "start" and self.arrows:
            return Text("Starting from your arrows.")
        if act == "start":
            return Text("Every arrow points up. Tap one to turn it.")
        if is_last and act == "improve":
            return Text("No arrow turns: the policy is optimal.")
        if is_last:
            return Text("Every value is within 10⁻⁶ of optimal.")
        if act == "improve":
            news = Text("Improvement {k}. Arrows turned: {n}.")
        elif act == "sweep":
            news = Text("Sweep {k}. Arrows turned: {n}.")
        elif self.method == "modified":
            news = Text("Evaluation {k}: only {sweeps} sweeps of these arrows.")
        else:
            news = Text("Evaluation {k}: the exact values of these arrows.")
        return news.format(k=bisect(self.valued, step), n=len(self._turned(step)), sweeps=SWEEPS)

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
            place = Text("Row {row}, column {col}: {entry}.")
            said.insert(0, place.format(row=row, col=col, entry=entry))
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
