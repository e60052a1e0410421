"""The smallest MDP with a real decision, solved in full view."""

from typing import Any

import numpy as np

import mdp_core
from mdp_core import MDP
from mdp_core.arrays import Floats
from mdp_kit import (
    Axis,
    Equation,
    Figure,
    Gesture,
    Key,
    Label,
    Mark,
    Math,
    Move,
    Panel,
    Plot,
    Role,
    Scene,
    Slider,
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
    tag,
    task,
    text,
)

from ._two_states import (
    DISCOUNT,
    MODEL,
    S1,
    S2,
    STAY,
    STAY_CHANCE,
    UPGRADE,
    mixture,
    optimal_values,
)

HEIGHT = 280
STATE_X, STATE_Y, RADIUS = np.array([74.0, 286.0]), 128.0, 31.0
ACTIONS = Text("stay"), Text("upgrade")

GAMMAS = 1 - np.geomspace(1, 0.01, 60)
"""Where the curves are sampled: closest together where they are steepest."""
TIE = 0.5

# Values run from 0 to 200 and cross at 2, so the plot's height stands for log(1 + V).
VALUES = Axis(
    0,
    float(np.log1p(220)),
    Text("V(s₁), on a compressed scale"),
    ticks=np.log1p([0, 2, 5, 10, 20, 50, 100, 200]).tolist(),
    show=lambda tick: number(np.expm1(tick), ".0f"),
)
DISCOUNTS = Axis(0, 1, Text("discount γ"), ticks=[0, 0.25, 0.5, 0.75, 1])


def value_curve(stay: float) -> Floats:
    """V(s1) at each of `GAMMAS`, from one stack of systems (I − γ P^π) V = r^π."""
    chances, rewards = mdp_core.induced_chain(MODEL, mixture(stay))
    systems = np.eye(2) - GAMMAS[:, None, None] * chances
    return np.linalg.solve(systems, rewards[None, :, None])[:, S1, 0].astype(np.float64)


ALWAYS_STAY, UPGRADE_AT_ONCE = value_curve(1), value_curve(0)


class Upgrade(Figure):
    title = Text("Stay or upgrade?")
    terms = ("V", "Q", "pi", "P", "r", "gamma")

    gamma = Slider(DISCOUNT, MODEL.gamma, 0, 0.99, term="gamma")
    stay = Slider(STAY_CHANCE, 0.5, 0, 1, term="pi")

    @gesture
    def discount(self, act: Gesture) -> None:
        if act.phase == "arrow":
            self.gamma = Upgrade.gamma.nearest(self.gamma + (act.dx - act.dy) * Upgrade.gamma.step)
        elif act.phase != "enter":
            self.gamma = Upgrade.gamma.nearest(_axes().x.invert(act.x))

    @derived
    def mdp(self) -> MDP:
        return MODEL.with_gamma(self.gamma)

    @derived
    def values(self) -> Floats:
        return mdp_core.evaluate_policy(self.mdp, mixture(self.stay))

    @derived
    def q(self) -> Floats:
        return mdp_core.q_values(self.mdp, self.values)

    @result(Math("V^π(s_1)"), term="V")
    def value(self) -> float:
        return float(self.values[S1])

    @result(Text("$Q^π$($s_1$, stay)"), term="Q")
    def q_stay(self) -> float:
        return float(self.q[S1, STAY])

    @result(Text("$Q^π$($s_1$, upgrade)"), term="Q")
    def q_upgrade(self) -> float:
        return float(self.q[S1, UPGRADE])

    @result(Text("optimal $V^∗(s_1)$"))
    def value_optimal(self) -> float:
        return float(optimal_values(self.gamma)[S1])

    @task(solution=[{"stay": 0}])
    def best_stay(self, moves: list[Move]) -> bool:
        """Where upgrading is better, the policy makes Q(s1, stay) as large as it can be."""
        return self.gamma > TIE and self.stay == 0

    @task(solution=[{"gamma": TIE}, {"stay": 0.9}])
    def indifferent(self, moves: list[Move]) -> bool:
        """Two policies have been tried at the discount where all are worth the same."""
        return self.gamma == TIE and len({m.stay for m in moves if m.gamma == TIE}) > 1

    def draw(self) -> Scene:
        model = Panel(HEIGHT, Text("The model and its equations"))
        model.add(*self._diagram(), *self._system())
        model.legend += [
            Key("arrow", "agent", Text("action: the wider, the likelier"), "pi"),
            Key("dot", "value", Text("state, with its value"), "V"),
        ]
        parts = model, self._curves(), self._average()
        return Scene(*parts, description=self._describe(), table=self._tabulate)

    def _diagram(self) -> list[Mark]:
        (left, right), policy = STATE_X, mixture(self.stay)
        middle, rewards = (left + right) / 2, MODEL.expected_reward
        across = [left + RADIUS + 4, right - RADIUS - 4], [STATE_Y]
        worth = [number(value) for value in self.values]
        action_worth = [f"Q = {number(q)}" for q in self.q[S1]]
        return [
            *_action(_loop(left), (left, 12), STAY, policy[S1, STAY], rewards[S1, STAY]),
            *_action(across, (middle, 92), UPGRADE, policy[S1, UPGRADE], rewards[S1, UPGRADE]),
            *_action(_loop(right), (right, 12), STAY, policy[S2, STAY], rewards[S2, STAY]),
            circle(STATE_X, STATE_Y, RADIUS, fill="value", alpha=0.12, term="V"),
            circle(STATE_X, STATE_Y, RADIUS, stroke="value", width=1.8, term="V"),
            text(STATE_X, STATE_Y - 12, ["s₁", "s₂"], size=16),
            text(STATE_X, STATE_Y + 9, worth, size=16, bold=True, fill="value", term="V"),
            text([left + 62, middle], [56, STATE_Y + 19], action_worth, fill="value", term="Q"),
            icon("robot", left - RADIUS - 21, STATE_Y + 12, 36),
        ]

    def _system(self) -> list[Mark]:
        """(I − γ P^π) V = r^π, with the present numbers in it."""
        chances, rewards = mdp_core.induced_chain(self.mdp, mixture(self.stay))
        system = np.eye(2) - self.gamma * chances
        return [
            rect(0, 180, Panel.width, HEIGHT - 182, 8, fill="tile", alpha=0.55),
            *_matrix(18, system, ".3f", "I − γP", "sample", "P"),
            *_matrix(166, self.values[:, None], ".2f", "V", "value", "V"),
            text(255, 240, "=", size=17),
            *_matrix(278, rewards[:, None], ".2f", "r", "reward", "r"),
        ]

    def _curves(self) -> Plot:
        plot = _axes()
        plot.legend += [
            Key("dash", "ink", Text("always stay")),
            Key("thin", "ink", Text("upgrade at once")),
            Key("line", "value", Text("your policy $π$"), "V"),
        ]

        def height(values: Any) -> Any:
            return plot.y(np.log1p(values))

        xs, tie, here = plot.x(GAMMAS), plot.x(TIE), plot.x(self.gamma)
        tie_y, y = height(np.interp(TIE, GAMMAS, ALWAYS_STAY)), height(self.value)
        stay_y, upgrade_y = height(ALWAYS_STAY), height(UPGRADE_AT_ONCE)
        verdicts: list[Label] = [Text("staying wins"), Text("upgrading wins")]
        plot.add(
            rect(tie, plot.top, plot.right - tie, plot.bottom - plot.top, fill="agent", alpha=0.06),
            text(plot.x([0.25, 0.72]), plot.top + 15, verdicts, fill="agent", bold=True, fit=130),
            line([*xs, *xs[::-1]], [*stay_y, *upgrade_y[::-1]], fill="value", alpha=0.12),
            line(xs, stay_y, stroke="ink", width=1.4, dash=[5, 4]),
            line(xs, upgrade_y, stroke="ink", width=1.1),
            line(xs, height(value_curve(self.stay)), stroke="value", width=2.6, term="V", key="π"),
            circle(tie, tie_y, 3.5, fill="paper", stroke="ink", width=1.4),
            text(tie - 5, tie_y - 15, Text("a tie"), align="right"),
            line([here], [y, plot.bottom], stroke="theory", width=1.4, term="gamma", key="γ"),
            circle(here, y, 12, fill="value", alpha=0.16, key="glow"),
            circle(here, y, 6, fill="value", stroke="paper", width=1.8, term="V", key="value"),
        )
        plot.target("discount", Text("The discount γ"), (here - 15, y - 15, 30, 30), "drag")
        return plot

    def _average(self) -> Equation:
        def share(chance: float, q: float) -> Text:
            product = Math("{chance} × {q}")
            return product.format(chance=tag("pi", number(chance)), q=tag("Q", number(q)))

        return Equation(
            Math("{v} = Σ {pi} {q}").format(
                v=tag("V", Math("V^π(s_1)")),
                pi=tag("pi", Math("π(a | s_1)")),
                q=tag("Q", Math("Q^π(s_1, a)")),
            ),
            Math("= {stay} + {upgrade}").format(
                stay=share(self.stay, self.q_stay), upgrade=share(1 - self.stay, self.q_upgrade)
            ),
        )

    def _describe(self) -> Text:
        return Text(
            "With discount {gamma:.2f}, a policy that stays with chance {stay:.2f} is worth "
            "{value:.2f} in the first state. Staying once is worth {q_stay:.2f} and upgrading "
            "{q_upgrade:.2f}. The best policy is worth {best:.2f}."
        ).format(
            gamma=self.gamma,
            stay=self.stay,
            value=self.value,
            q_stay=self.q_stay,
            q_upgrade=self.q_upgrade,
            best=self.value_optimal,
        )

    def _tabulate(self) -> Table:
        columns = mixture(self.stay), MODEL.expected_reward, self.q
        rows: list[list[Label]] = [
            [
                Math("s_{n}").format(n=s + 1),
                ACTIONS[a],
                *(number(column[s, a]) for column in columns),
                number(self.values[s]),
            ]
            for s, a in np.argwhere(MODEL.available).tolist()
        ]
        return Table([Text("state"), Text("action"), *map(Math, ["π", "r", "Q^π", "V^π"])], rows)


def _axes() -> Plot:
    return Plot(DISCOUNTS, VALUES, HEIGHT, Text("What patience is worth"))


def _loop(x: float) -> tuple[Any, Any]:
    """An arc that leaves the state at `x` and comes back to it."""
    turn = np.radians([*np.linspace(130, 385, 28), 412])
    return x + 27 * np.cos(turn), STATE_Y - 50 + 27 * np.sin(turn)


def _action(
    path: tuple[Any, Any], label_at: tuple[float, float], action: int, chance: float, reward: float
) -> list[Mark]:
    """An arrow as wide as its chance, under its name and its reward."""
    x, y = label_at
    arrow = line(*path, head=9 + 6 * chance, stroke="agent", width=1.2 + 4.4 * chance, term="pi")
    name = Text("{action}, {chance:.0%}").format(action=ACTIONS[action], chance=chance)
    return [
        arrow if chance else arrow | {"dash": [2, 4]},
        text(x, y, name, size=14, bold=True, fill="agent", term="pi"),
        text(x, y + 18, f"r = {reward:g}", size=14, bold=True, fill="reward", term="r"),
    ]


def _matrix(
    left: float, entries: Floats, spec: str, name: str, colour: Role, term: str
) -> list[Mark]:
    """Two rows of numbers between square brackets, under their name."""
    cell, top, bottom = 66, 213, 267
    right = left + cell * entries.shape[1]
    name_end = (left + right) / 2 + 2.5 * len(name)
    row, column = np.indices(entries.shape).reshape(2, -1)
    shown = [number(entry, spec) for entry in entries.ravel()]
    brackets = [[left + 6, left, left, left + 6], [right - 6, right, right, right - 6]]
    return [
        text(name_end, top - 15, name, size=15, align="right", bold=True, fill=colour, term=term),
        text(name_end + 1, top - 21, "π", size=11, align="left", bold=True, fill=colour, term=term),
        line(brackets, [top, top, bottom, bottom], stroke="muted", width=1.2),
        text(
            left + cell * (column + 0.5),
            top + 15 + 25 * row,
            shown,
            size=15,
            fill=colour,
            term=term,
        ),
    ]
