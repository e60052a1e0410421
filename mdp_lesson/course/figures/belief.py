"""When the state is hidden, it can pay to look before acting."""

from typing import Any

import numpy as np

from mdp_kit import (
    Axis,
    Equation,
    Figure,
    Gesture,
    Key,
    Label,
    Math,
    Move,
    Panel,
    Plot,
    Role,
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
    sentences,
    tag,
    task,
    text,
)

from ._junction import LEFT, LOOK, PRIZE, RIGHT, Delivery, Junction, solved_junction

NAMES = ("left", "right", "look")
ACTIONS = (Text("deliver left"), Text("deliver right"), Text("look"))
SIDES = (Text("left"), Text("right"))
BELIEFS = Axis(0, 1, Text("belief b that it goes left"), ticks=[0, 0.25, 0.5, 0.75, 1])
VALUES = Axis(-4, PRIZE, Text("value"), ticks=[0, 5, 10])
PAUSE = 600
"""Milliseconds per decision in a simulation."""
DOORS = (44, 316)
CORRIDOR = 62
"""Where the two doors stand across the junction panel, and how far down."""


def _empty_plot() -> Plot:
    return Plot(BELIEFS, VALUES, 236, Text("The value of each belief"), share=1.1, left=28)


def _close_the_band(figure: "Belief") -> list[Step]:
    accuracies = (round(0.5 + hundredths / 100, 2) for hundredths in range(50, -1, -1))
    return [{"accuracy": next(q for q in accuracies if Belief(accuracy=q).look_from is None)}]


class Belief(Figure):
    title = Text("Deliver now, or look first?")
    terms = ("b", "V", "P", "r")

    belief = Slider(Text("Belief $b$"), 0.9, 0, 1, term="b")
    accuracy = Slider(Text("Accuracy $q$"), 0.8, 0.5, 1, term="P")
    cost = Slider(Text("Cost $c$"), 1.0, 0, 5, term="r")
    horizon = Slider(Text("Horizon $H$"), 4, 1, 10)
    deliveries = Slider(None, 0, 0, 999_999)

    def changed(self, control: str) -> None:
        self.deliveries = 0

    @button(Text("Simulate"), primary=True)
    def simulate(self) -> None:
        self.deliveries += 1

    @gesture
    def handle(self, act: Gesture) -> None:
        if act.phase in ("arrow", "enter"):
            wanted = self.belief + Belief.belief.step * (act.dx - act.dy)
        else:
            wanted = _empty_plot().x.invert(act.x)
        self.belief, self.deliveries = Belief.belief.nearest(wanted), 0

    @derived
    def junction(self) -> Junction:
        return solved_junction(self.accuracy, self.cost, self.horizon)

    @derived
    def q(self) -> Any:
        return self.junction.values[-1].q_values([self.belief, 1 - self.belief])

    @derived
    def delivery(self) -> Delivery | None:
        return self.junction.deliver(self.belief, self.deliveries) if self.deliveries else None

    @result(Text("value $V_H(b)$"), term="V")
    def value(self) -> float:
        return float(self.q.max())

    @result(Text("best action"), term="pi", words=dict(zip(NAMES, ACTIONS, strict=True)))
    def action(self) -> str:
        return NAMES[self.junction.values[-1].action([self.belief, 1 - self.belief])]

    @result(Text("look band starts at"), ".3f", term="P", words={None: Text("no band")})
    def look_from(self) -> float | None:
        return self.junction.band[0] if self.junction.band else None

    @task(solution=[{"belief": 0.5}])
    def band(self, moves: list[Move]) -> bool:
        """The reader has moved the belief to where looking is best."""
        return self.action == "look" and self.belief != Belief.belief.default

    @task(solution=_close_the_band)
    def vanish(self, moves: list[Move]) -> bool:
        """The band is gone, and one more notch of accuracy would bring it back."""
        if self.junction.band or self.accuracy == 1:
            return False
        return bool(Junction(self.accuracy + Belief.accuracy.step, self.cost, self.horizon).band)

    def draw(self) -> Scene:
        pause = PAUSE if self.cause == "simulate" else 0
        return Scene(
            self._draw_junction(pause),
            self._draw_values(pause),
            self._bellman(),
            self._bayes(),
            description=self._describe(),
            table=self._tabulate,
        )

    def _draw_junction(self, pause: float) -> Panel:
        panel = Panel(250, Text("The T-junction, with the value of each action"))
        doors, chances = np.array(DOORS), np.array([self.belief, 1 - self.belief])
        levels = 84 * chances
        panel.add(
            rect(44, CORRIDOR - 30, 272, 60, fill="tile"),
            rect(128, CORRIDOR, 104, 140, 10, fill="tile"),
            rect(doors - 40, CORRIDOR - 42, 80, 84, 4, fill="paper"),
            rect(
                doors - 40,
                CORRIDOR + 42 - levels,
                80,
                levels,
                4,
                fill="robot",
                alpha=0.4,
                term="b",
                key="gauge",
            ),
            rect(doors - 40, CORRIDOR - 42, 80, 84, 4, stroke="steel", width=1.5),
            text(doors, 11, SIDES, fill="muted", fit=80),
            text(
                doors,
                CORRIDOR + 56,
                [number(p, ".0%") for p in chances],
                size=15,
                bold=True,
                fill="agent",
                term="b",
            ),
        )
        best = NAMES.index(self.action)
        for action in (LEFT, RIGHT):
            colour: Role = "agent" if action == best else "muted"
            tail, tip = 180 + np.array([28, 90]) * (1 if action == RIGHT else -1)
            width = 4 if action == best else 1.5
            panel.add(
                line(
                    [tail, tip], [CORRIDOR + 10], stroke=colour, width=width, head=7 + width * 1.4
                ),
                text(
                    (tail + tip) / 2,
                    CORRIDOR - 10,
                    number(self.q[action]),
                    size=15,
                    bold=action == best,
                    fill="value",
                    term="V",
                ),
            )
        if self.horizon > 1:
            panel.add(
                icon("eye", 180, 134, 34, fill="agent" if best == LOOK else "sample", term="P"),
                text(
                    180,
                    162,
                    number(self.q[LOOK]),
                    size=15,
                    bold=best == LOOK,
                    fill="value",
                    term="V",
                ),
                text(180, 184, Text("costs {c:.2f}").format(c=self.cost), fill="reward", term="r"),
            )
        if best == LOOK:
            panel.add(line([180], [CORRIDOR + 26, 118], stroke="agent", width=4, head=12.6))
        if self.delivery:
            _replay(panel, self.delivery, pause)
        else:
            stakes = Text("+{prize} at the correct door, −{prize} at the other").format(prize=PRIZE)
            panel.add(
                text(180, 228, stakes, fill="reward", term="r", fit=350),
                icon("robot", 180, CORRIDOR, 44),
            )
        panel.legend += [
            Key("arrow", "agent", Text("best action")),
            Key("eye", "sample", Text("look for a report"), "P"),
            Key("star", "reward", Text("correct door"), "r"),
        ]
        return panel

    def _draw_values(self, pause: float) -> Plot:
        plot = _empty_plot()
        if band := self.junction.band:
            left, right = plot.x(band)
            tall = plot.bottom - plot.top
            plot.add(rect(left, plot.top, right - left, tall, fill="sample", alpha=0.13, term="P"))
        # Each delivery line leaves the plot where it falls below the axis.
        leaves = (VALUES.low / PRIZE + 1) / 2
        ends = plot.y([PRIZE, VALUES.low])
        plot.add(
            line(plot.x([1, leaves]), ends, stroke="reward", width=1.3, dash=[5, 4], term="r"),
            line(plot.x([0, 1 - leaves]), ends, stroke="reward", width=1.3, dash=[5, 4], term="r"),
        )
        *earlier, (b, v) = self.junction.outlines
        for beliefs, values in earlier:
            plot.add(line(plot.x(beliefs), plot.y(values), stroke="value", alpha=0.4, term="V"))
        x, y = plot.x(self.belief), plot.y(self.value)
        plot.add(
            line(plot.x(b), plot.y(v), stroke="value", width=3, term="V"),
            line([x], [y, plot.bottom], stroke="agent", width=1.4, term="b"),
            circle(x, y, 11, fill="agent", alpha=0.18, term="b"),
            circle(x, y, 6.5, fill="robot", stroke="agent", width=1.6, term="b"),
        )
        plot.target("handle", Text("The belief"), (x - 22, y - 22, 44, 44), "drag")
        if self.delivery:
            xs = plot.x(self.delivery.beliefs)
            steps = np.arange(len(xs))
            ys = plot.bottom - 11 - steps * min(22, (plot.bottom - plot.top - 14) / len(xs))
            legs = np.column_stack([xs[:-1], xs[1:]]), np.column_stack([ys[:-1], ys[1:]])
            plot.add(
                line(*legs, stroke="agent", width=1.4, at=pause * steps[1:]),
                circle(
                    xs, ys, 8, fill="paper", stroke="agent", width=1.4, at=pause * steps, term="b"
                ),
                text(
                    xs,
                    ys + 0.5,
                    [str(step + 1) for step in steps],
                    size=11,
                    bold=True,
                    at=pause * steps,
                ),
            )
        plot.legend += [
            Key("line", "value", Math("V_H"), "V"),
            Key("thin", "value", Text("$V_h$ for $h < H$"), "V"),
            Key("dash", "reward", Text("deliver now"), "r"),
            Key("patch", "sample", Text("look band"), "P"),
            Key("dot", "agent", Text("drag $b$"), "b"),
        ]
        return plot

    def _bellman(self) -> Equation:
        """V_H(b) as the best of delivering on either side and looking."""
        chunks: list[Label] = [
            Math("{v}({b}) = max{{").format(
                v=tag("V", Math("V_{h}").format(h=self.horizon)), b=tag("b", number(self.belief))
            ),
            Math("{q},").format(q=tag("r", number(self.q[LEFT]))),
            Math("{q}{comma}").format(
                q=tag("r", number(self.q[RIGHT])), comma="," * (self.horizon > 1)
            ),
        ]
        if self.horizon > 1:
            chunks.append(tag("r", number(-self.cost)))
            for chance, b in self.junction.reports(self.belief):
                later = self.junction.values[-2].value([b, 1 - b])
                chunks.append(
                    Math("+ {p} × {v}").format(
                        p=tag("P", number(chance)), v=tag("V", number(later))
                    )
                )
        return Equation(*chunks, Math("}} = {v}").format(v=tag("V", number(self.value))))

    def _bayes(self) -> Equation:
        """Where each report would move the belief."""
        likelihoods = self.accuracy, 1 - self.accuracy
        chunks: list[Label] = []
        for side, (chance, b) in enumerate(self.junction.reports(self.belief)):
            update = Text("report “{side}”: $b^′ = {q} × {b} / {p} = {after}$").format(
                side=SIDES[side],
                q=tag("P", number(likelihoods[side])),
                b=tag("b", number(self.belief)),
                p=tag("P", number(chance)),
                after=tag("b", number(b)),
            )
            chunks.append(
                update if chance else Text("report “{side}”: impossible").format(side=SIDES[side])
            )
        return Equation(*chunks)

    def _describe(self) -> Text:
        now = Text(
            "At belief {b:.2f} and horizon {h}, the best action is to {action}, worth {v:.2f}."
        )
        action = ACTIONS[NAMES.index(self.action)]
        said = [now.format(b=self.belief, h=self.horizon, action=action, v=self.value)]
        if band := self.junction.band:
            said += [Text("Looking is best from {a:.3f} to {b:.3f}.").format(a=band[0], b=band[1])]
        else:
            said += [Text("Looking is never worth its cost.")]
        if run := self.delivery:
            story = Text(
                "In the simulation the correct door was on the {side}, the belief went {path}, "
                "and the robot delivered {choice}."
            )
            path = " → ".join(map(number, run.beliefs))
            said += [story.format(side=SIDES[run.side], path=path, choice=SIDES[run.choice])]
        return sentences(*said)

    def _tabulate(self) -> Table:
        best = self.junction.values[-1]
        rows: list[list[Label]] = [
            [number(b), number(best.value([b, 1 - b])), ACTIONS[best.action([b, 1 - b])]]
            for b in np.linspace(0, 1, 21).tolist()
        ]
        return Table([Text("Belief $b$"), Text("value $V_H(b)$"), Text("best action")], rows)


def _replay(panel: Panel, run: Delivery, pause: float) -> None:
    """Reports arrive one at a time, the robot drives to a door, and the truth comes out."""
    looks = np.arange(len(run.reports))
    chips = 180 + 30 * (looks - (len(looks) - 1) / 2)
    heard, leaves = pause * (looks + 1), pause * (len(looks) + 1)
    arrives, door = leaves + pause, DOORS[run.choice]
    turns = [270 if report == LEFT else 90 for report in run.reports]
    won = run.choice == run.side
    verdict = Text("Correct door: +{prize}") if won else Text("Wrong door: −{prize}")
    track = [(leaves, 180, CORRIDOR), (arrives, door, CORRIDOR + 14)]
    panel.add(
        circle(chips, 218, 12, fill="sample", at=heard, term="P"),
        icon("arrow", chips, 218, 16, turns, fill="paper", at=heard),
        icon("robot", door, CORRIDOR + 14, 44, track=track),
        icon("star", DOORS[run.side], CORRIDOR - 25, 26, fill="reward", at=arrives, term="r"),
        text(
            180,
            241 if run.reports else 228,
            verdict.format(prize=PRIZE),
            fill="reward" if won else "failure",
            bold=True,
            at=arrives,
            fit=350,
        ),
    )
