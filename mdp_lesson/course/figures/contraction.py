"""A Bellman operator draws any two guesses together, and so onto its one fixed point."""

from itertools import islice
from typing import Any

import numpy as np

import mdp_core
from mdp_core import MDP
from mdp_core.arrays import Floats, Ints
from mdp_kit import (
    Axis,
    Choice,
    Figure,
    Gesture,
    Key,
    Label,
    Mark,
    Math,
    Move,
    Plot,
    Scene,
    Slider,
    Step,
    Table,
    Text,
    button,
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

from ._two_states import DISCOUNT, MODEL, S1, STAY, STAY_CHANCE, UPGRADE, mixture, optimal_values

SIDE = 25
"""Guesses lie in a square of this side, which both operators map into itself while γ ≤ 0.9."""
LAST = 40
HEIGHT = 374
"""Makes the plane as tall as it is wide, so that a max-norm box looks square."""
ROUNDING = 1e-9
LOOSE = 15
SMALLEST = 0.05
"""The foot of the log plot."""
STEPS = Axis(0, LAST, Text("step k"))
DISTANCE = Text("distance $∥u − v∥$")
ERROR, BOUND = Text("true error of $u$"), Text("residual bound")

TWINS = MDP.from_transitions(
    state=np.concatenate([MODEL.state, MODEL.state + 2]),
    action=np.tile(MODEL.action, 2),
    chance=np.tile(MODEL.chance, 2),
    next_state=np.concatenate([MODEL.next_state, MODEL.next_state + 2]),
    reward=np.tile(MODEL.reward, 2),
    gamma=MODEL.gamma,
)
"""Two copies of the model that never meet, so that one sweep moves both guesses."""


def _coordinate(default: float) -> Slider[float]:
    return Slider(None, default, 0, SIDE, step=0.1)


def _walk(figure: Any, guess: str, goal: tuple[int, int]) -> list[Step]:
    """The arrow keys that take a guess to `goal`."""
    right, up = (round(goal[s] - getattr(figure, f"{guess}{s + 1}")) for s in range(2))
    sideways: Step = f"move_{guess}", Gesture("arrow", dx=int(np.sign(right)))
    upright: Step = f"move_{guess}", Gesture("arrow", dy=-int(np.sign(up)))
    return [sideways] * abs(right) + [upright] * abs(up)


class Clock:
    """Times a frame's passage from one step to another, a step at a time."""

    def __init__(self, first: int, last: int) -> None:
        self.shown: Ints = np.linspace(first, last, abs(last - first) + 1).round().astype(int)
        self.pace = 320 if len(self.shown) == 2 else 110
        self.times = self.pace * np.arange(len(self.shown))
        self.past = np.arange(last + 1)
        self.arrivals = self.pace * (self.past - first).clip(0)

    def move(self, mark: Mark, key: str) -> list[Mark]:
        """Ease a mark, whose columns have an entry per step shown, from each entry to the next."""
        columns = {name: value for name, value in mark.items() if isinstance(value, np.ndarray)}

        def entries(which: int | slice) -> dict[str, Any]:
            return {name: column[which] for name, column in columns.items()}

        resting = mark | entries(-1) | {"key": key}
        if len(self.shown) == 1:
            return [resting]
        timing = {"at": self.times[:-1], "until": self.times[1:], "over": self.pace}
        moving = mark | entries(slice(1, None)) | timing | {"start": entries(slice(-1))}
        # An empty start keeps the mark from gliding in again once it has arrived.
        return [moving, resting | {"at": self.times[-1], "start": {}}]

    def legs(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """One segment for each step taken."""
        ends = np.column_stack([self.past[:-1], self.past[1:]])
        return x[ends], y[ends]


class Contraction(Figure):
    title = Text("All guesses lead to one point")
    terms = ("V", "gamma", "distance", "residual", "pi")

    operator = Choice(Text("Operator"), {"optimal": Math("𝒯^∗"), "policy": Math("𝒯^π")})
    gamma = Slider(DISCOUNT, MODEL.gamma, 0, 0.9, term="gamma")
    stay = Slider(STAY_CHANCE, 0.5, 0, 1, term="pi")
    steps = Slider(None, 4, 0, LAST)
    u1, u2 = _coordinate(24.0), _coordinate(13.0)
    v1, v2 = _coordinate(4.0), _coordinate(3.0)

    came_from = 0
    """The step that was on show before the latest button."""

    def changed(self, control: str) -> None:
        if control == "stay":
            self.operator = "policy"  # 𝒯* has no π, so the slider would seem dead.

    @button(Text("Back"), enabled=lambda figure: figure.steps > 0)
    def back(self) -> None:
        self.came_from, self.steps = self.steps, self.steps - 1

    @button(Text("Step"), primary=True, enabled=lambda figure: figure.steps < LAST)
    def step(self) -> None:
        self.came_from, self.steps = self.steps, self.steps + 1

    @button(Text("Run"))
    def run(self) -> None:
        self.came_from, self.steps = self.steps % LAST, LAST

    @gesture
    def move_u(self, act: Gesture) -> None:
        self.u1, self.u2 = _moved(self.u1, self.u2, act)

    @gesture
    def move_v(self, act: Gesture) -> None:
        self.v1, self.v2 = _moved(self.v1, self.v2, act)

    @gesture
    def pick_step(self, act: Gesture) -> None:
        if act.phase == "arrow":
            self.steps = Contraction.steps.nearest(self.steps + act.dx - act.dy)
        elif act.phase == "tap":
            self.steps = Contraction.steps.nearest(self._history_axes().x.invert(act.x))

    @derived
    def orbits(self) -> Floats:
        """Indexed by guess, step and state. One step beyond the last gives its residual."""
        twins, sweeps = (
            TWINS.with_gamma(self.gamma),
            [np.array([self.u1, self.u2, self.v1, self.v2])],
        )
        if self.operator == "policy":
            policy = np.tile(mixture(self.stay), (2, 1))
            sweeps += islice(mdp_core.evaluation_steps(twins, policy, sweeps[0]), LAST + 1)
        else:
            for _ in range(LAST + 1):
                sweeps.append(mdp_core.bellman_optimality(twins, sweeps[-1]))
        return np.reshape(sweeps, (-1, 2, 2)).swapaxes(0, 1)

    @derived
    def optimum(self) -> Floats:
        return optimal_values(self.gamma)

    @derived
    def fixed_point(self) -> Floats:
        if self.operator == "policy":
            return mdp_core.evaluate_policy(MODEL.with_gamma(self.gamma), mixture(self.stay))
        return self.optimum

    @derived
    def distances(self) -> Floats:
        u, v = self.orbits[:, :-1]
        return _norms(u - v)

    @derived
    def errors(self) -> Floats:
        return _norms(self.orbits[0, :-1] - self.fixed_point)

    @derived
    def bounds(self) -> Floats:
        return _norms(np.diff(self.orbits[0], axis=0)) / (1 - self.gamma)

    @result(ERROR, term="V")
    def error(self) -> float:
        return float(self.errors[self.steps])

    @result(BOUND, term="residual")
    def bound(self) -> float:
        return float(self.bounds[self.steps])

    @result(DISTANCE, term="distance")
    def distance(self) -> float:
        return float(self.distances[self.steps])

    @result(Text("ratio to the step before"), ".3f", term="gamma")
    def ratio(self) -> float | None:
        before = self.distances[self.steps - 1] if self.steps else 0
        return self.distance / float(before) if before > ROUNDING else None

    @task(solution=lambda figure: _walk(figure, "u", (11, 13)) + _walk(figure, "v", (4, 13)))
    def merge(self, moves: list[Move]) -> bool:
        """One step has sent two different guesses to the same point, though the future counts."""
        apart, then = self.distances[:2]
        return self.gamma > 0 and self.steps > 0 and bool(then < ROUNDING < apart)

    @task(solution=lambda figure: ["back"] * figure.steps + _walk(figure, "u", (17, 21)))
    def loose(self, moves: list[Move]) -> bool:
        """The residual bound overstates a real error many times over."""
        return self.error > ROUNDING and self.bound > LOOSE * self.error

    def draw(self) -> Scene:
        clock = self._clock()
        parts = self._plane(clock), self._history(clock)
        return Scene(*parts, description=self._describe(), table=self._tabulate)

    def _clock(self) -> Clock:
        pressed = self.cause in ("back", "step", "run")
        return Clock(self.came_from if pressed else self.steps, self.steps)

    def _plane(self, clock: Clock) -> Plot:
        plane = _plane_axes()
        plane.legend += [
            Key("dot", "value", Text("guess $u$"), "V"),
            Key("diamond", "value", Text("guess $v$"), "V"),
            Key("frame", "theory", Text("max-norm box"), "distance"),
            Key("star", "ink", self._fixed_point_label()),
        ]
        xs, ys = plane.x(self.orbits[:, :-1, 0]), plane.y(self.orbits[:, :-1, 1])
        if self.operator == "optimal":
            self._shade_greedy_actions(plane, xs[:, 0], ys[:, 0])

        left, top, side = self._boxes(plane)
        past, shown = clock.past, clock.shown
        earlier = rect(left[past], top[past], side[past], side[past], stroke="theory", width=0.8)
        box = rect(left[shown], top[shown], side[shown], side[shown], term="distance")
        plane.add(
            earlier | {"alpha": 0.4, "at": clock.arrivals, "term": "distance"},
            *clock.move(box | {"fill": "theory", "alpha": 0.1}, "inside"),
            *clock.move(box | {"stroke": "theory", "width": 2}, "box"),
            line(xs, ys, stroke="value", width=1.1, dash=[1, 3], alpha=0.7, term="V"),
        )
        for shape, x, y in zip(("dot", "diamond"), xs, ys, strict=True):
            plane.add(
                line(*clock.legs(x, y), stroke="value", width=1.6, at=clock.arrivals[1:], term="V"),
                icon(shape, x[past], y[past], 11, fill="value", at=clock.arrivals, term="V"),
            )
        star, best = ((plane.x(s1), plane.y(s2)) for s1, s2 in (self.fixed_point, self.optimum))
        for shape, x, y, size in zip(("dot", "diamond"), xs, ys, (26, 21), strict=True):
            here = icon(shape, x[shown], y[shown], size, fill="value", term="V")
            plane.add(
                *clock.move(here | {"size": size + 7, "fill": "paper"}, f"{shape} rim"),
                *clock.move(here, shape),
            )
        plane.add(
            icon("star", *best, 16, fill="ink", alpha=0.3, key="optimum"),
            icon("star", *star, 21, fill="paper", key="star rim"),
            icon("star", *star, 16, fill="ink", key="star"),
        )
        _add_handles(plane, xs[:, 0], ys[:, 0])
        return plane

    def _boxes(self, plane: Plot) -> tuple[Floats, Floats, Floats]:
        """The left, top and side of the smallest square that holds both guesses, by step.

        It can slide along one axis, and goes as near to the fixed point as the plane allows.
        """
        side, guesses = self.distances[:, None], self.orbits[:, :-1]
        corner = (self.fixed_point - side / 2).clip(guesses.max(axis=0) - side, guesses.min(axis=0))
        corner = corner.clip(0, SIDE - side)
        left, top = plane.x(corner[:, 0]), plane.y((corner + side)[:, 1])
        return left, top, plane.x(self.distances) - plane.left

    def _shade_greedy_actions(self, plane: Plot, handles_x: Floats, handles_y: Floats) -> None:
        """𝒯* upgrades above the line where both actions back up to the same number."""
        forgone = MODEL.expected_reward[S1, STAY] - MODEL.expected_reward[S1, UPGRADE]
        gap = min(SIDE, forgone / self.gamma) if self.gamma else SIDE
        xs, ys = plane.x([0, SIDE - gap, 0]), plane.y([gap, SIDE, SIDE])
        plane.add(
            line(xs, ys, fill="agent", alpha=0.07, term="pi"),
            line(xs[:2], ys[:2], stroke="agent", width=1, dash=[5, 4], term="pi"),
        )
        captions: list[tuple[Text, float, float]] = [
            (Text("greedy: stay"), plane.right - 62, plane.bottom - 14)
        ]
        if gap < SIDE / 2:
            captions += [(Text("greedy: upgrade"), plane.left + 62, plane.top + 14)]
        for words, x, y in captions:
            if not ((abs(handles_x - x) < 68) & (abs(handles_y - y) < 20)).any():
                plane.add(text(x, y, words, fill="agent", bold=True, term="pi"))

    def _history_axes(self) -> Plot:
        largest = 1.4 * max(SIDE, self.bounds[0])
        sizes = Axis(
            SMALLEST, largest, Text("max norm, on a log scale"), log=True, show="{:g}".format
        )
        return Plot(STEPS, sizes, HEIGHT, Text("How fast they close in"))

    def _history(self, clock: Clock) -> Plot:
        plot = self._history_axes()
        plot.legend += [
            Key("line", "theory", DISTANCE, "distance"),
            Key("thin", "ink", Text("shrinking by exactly $γ$"), "gamma"),
            Key("dot", "value", ERROR, "V"),
            Key("ring", "theory", BOUND, "residual"),
        ]
        every = np.arange(LAST + 1)
        xs, promised = plot.x(every), self.distances[0] * self.gamma**every
        cursor = rect(xs[clock.shown] - 4, plot.top, 8, plot.bottom - plot.top, 4, fill="ink")
        plot.add(*clock.move(cursor | {"alpha": 0.07}, "cursor"))

        def trace(sizes: Floats, **style: Any) -> Mark:
            """A curve that stops where it leaves the bottom of the plot."""
            end = np.count_nonzero(sizes >= SMALLEST) + 1
            return line(xs[:end], plot.y(sizes[:end]), **style)

        def dots(sizes: Floats, radius: float, **style: Any) -> Mark:
            """One for each step taken so far."""
            k = clock.past[sizes[clock.past] >= SMALLEST]
            return circle(xs[k], plot.y(sizes[k]), radius, at=clock.arrivals[k], **style)

        plot.add(
            trace(promised, stroke="ink", width=0.9, term="gamma"),
            trace(self.distances, stroke="theory", width=2.6, term="distance"),
            trace(self.errors, stroke="value", width=1.2, term="V"),
            trace(self.bounds, stroke="theory", width=1.2, dash=[2, 4], term="residual"),
            dots(self.bounds, 3.6, fill="paper", stroke="theory", width=1.1, term="residual"),
            dots(self.errors, 2.3, fill="value", term="V"),
        )
        counts: list[Label] = [f"k = {k}" for k in clock.shown]
        corner = plot.right - 4, plot.top + 8
        counter = text(*corner, counts[-1], size=17, align="right", bold=True, at=clock.times[-1])
        counting = {"text": counts[:-1], "at": clock.times[:-1], "until": clock.times[1:]}
        plot.add(counter | counting, counter)
        area = plot.left, plot.top, plot.right - plot.left, plot.bottom - plot.top
        plot.target("pick_step", Text("The step on show"), area)
        return plot

    def _fixed_point_label(self) -> Text:
        name = Math("V^∗") if self.operator == "optimal" else Math("V^π")
        return Text("fixed point {name}").format(name=name)

    def _describe(self) -> Text:
        u, v = self.orbits[:, self.steps]
        return Text(
            "At step {k}, u is at {u} and v at {v}, a distance of {distance:.2f} apart. The fixed "
            "point is {fixed}. The error of u is {error:.2f}, and its bound is {bound:.2f}."
        ).format(
            k=self.steps,
            u=_pair(u),
            v=_pair(v),
            distance=self.distance,
            fixed=_pair(self.fixed_point),
            error=self.error,
            bound=self.bound,
        )

    def _tabulate(self) -> Table:
        sizes = self.distances, self.errors, self.bounds
        rows = [
            [str(k), *map(_pair, self.orbits[:, k]), *(number(size[k]) for size in sizes)]
            for k in range(self.steps + 1)
        ]
        return Table([Math("k"), Math("u"), Math("v"), DISTANCE, ERROR, BOUND], rows)


def _plane_axes() -> Plot:
    across, up = Axis(0, SIDE, Text("guess for s₁")), Axis(0, SIDE, Text("guess for s₂"))
    plane = Plot(across, up, HEIGHT, Text("The plane of guesses: drag $u$ and $v$"))
    uprights = plane.x(across.ticks)[:, None]
    plane.add(line(uprights, [plane.top, plane.bottom - 1], stroke="rule", width=0.7))
    return plane


def _add_handles(plane: Plot, xs: Floats, ys: Floats) -> None:
    """The starting guesses. Where they meet, only the upper one is lettered."""
    rim: dict[str, Any] = {"fill": "paper", "stroke": "value", "width": 2, "term": "V"}
    corners = 14 * np.array([[0, 1, 0, -1], [1, 0, -1, 0]])
    plane.add(circle(xs[0], ys[0], 11, **rim, key="u"))
    if max(np.ptp(xs), np.ptp(ys)) > 16:
        plane.add(text(xs[0], ys[0] - 1, "u", size=14, bold=True, fill="value", key="u name"))
    plane.add(
        line(xs[1] + corners[0], ys[1] + corners[1], closed=True, **rim, key="v"),
        text(xs[1], ys[1] - 1, "v", size=14, bold=True, fill="value", key="v name"),
    )
    for name, x, y in zip("uv", xs.tolist(), ys.tolist(), strict=True):
        label = Text("The starting guess {name}").format(name=name)
        plane.target(f"move_{name}", label, (x - 16, y - 16, 32, 32), "drag")


def _moved(x: float, y: float, act: Gesture) -> tuple[float, float]:
    """A drag goes to the pointer. An arrow key goes one unit along, onto whole numbers."""
    if act.phase == "arrow":
        x, y = round(x) + act.dx if act.dx else x, round(y) - act.dy if act.dy else y
    elif act.phase != "enter":
        plane = _plane_axes()
        x, y = plane.x.invert(act.x), plane.y.invert(act.y)
    return Contraction.u1.nearest(x), Contraction.u2.nearest(y)


def _norms(vectors: Floats) -> Floats:
    """The max norm of each row."""
    norms: Floats = np.abs(vectors).max(axis=1)
    return norms


def _pair(point: Floats) -> str:
    return f"({number(point[0])}, {number(point[1])})"
