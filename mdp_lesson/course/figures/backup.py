"""One backup: an action's value from the values of the cells that it can lead to."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

import mdp_core
from mdp_core import ACTIONS, DOWN, MDP
from mdp_kit import (
    ARROWS,
    DIRECTIONS,
    Choice,
    Equation,
    Figure,
    Floor,
    Gesture,
    Key,
    Label,
    Math,
    Move,
    Number,
    Scene,
    Slider,
    Step,
    Table,
    Text,
    derived,
    floor_table,
    gesture,
    number,
    result,
    sentences,
    tag,
    task,
    text,
)

from ._outcomes import Branch, CloseUp, action_towards, branches, draw_on_floor
from ._warehouse import GAMMA, OPTIMAL, POLICY, POLICY_KEY, RANDOM, SLIP, VALUE_RANGE, WAREHOUSE

ROWS, COLS = WAREHOUSE.shape
DECIDING = ~(WAREHOUSE.docks | WAREHOUSE.stairs)
SLIPPERY = 0.45
"""From this slip chance on, some cell does best to give up."""

ACTION_VALUE = Text("action value $Q$")
P, R, DISCOUNT = tag("P", Math("P")), tag("r", Math("r")), tag("gamma", Math("γ"))
NEXT_VALUE, STATE_VALUE = tag("Vnext", Math("V(s′)")), tag("V", Math("V(s)"))


class Evaluation(NamedTuple):
    mdp: MDP
    policy: Any
    values: Any
    q: Any


@lru_cache(maxsize=8)
def evaluate(policy: str, slip: float, gamma: float) -> Evaluation:
    """Kept, because picking another cell changes none of it."""
    mdp = WAREHOUSE.mdp(slip=slip, gamma=gamma)
    actions: Any
    if policy == "random":
        actions = mdp_core.uniform_policy(mdp)
        values = mdp_core.evaluate_policy(mdp, actions)
    else:
        values = mdp_core.policy_iteration(mdp).values
        actions = mdp_core.greedy_policy(mdp, values)
    return Evaluation(mdp, actions, values, mdp_core.q_values(mdp, values))


def _drives_into_stairs(actions: Any) -> Any:
    """For each state, whether its action, if obeyed, ends on the stairs."""
    return DECIDING & WAREHOUSE.stairs[WAREHOUSE.moves[np.arange(WAREHOUSE.n_states), actions]]


def _lowest(values: Any) -> Any:
    return DECIDING & (values < values[DECIDING].min() + 1e-9)


def _steps_to(figure: "Backup", states: Any, **controls: Any) -> list[Step]:
    """Set `controls` and go to the nearest of `states`, touching only what has to change."""
    cells = WAREHOUSE.cells[states]
    row, col = min(cells.tolist(), key=lambda cell: np.abs(np.subtract(cell, figure.cell)).sum())
    wanted = {**controls, "row": row, "col": col}
    return [{name: value} for name, value in wanted.items() if value != getattr(figure, name)]


def _solve_sink(figure: "Backup") -> list[Step]:
    return _steps_to(figure, _drives_into_stairs(DOWN), action="down")


def _solve_worst(figure: "Backup") -> list[Step]:
    values = evaluate("random", figure.slip, figure.gamma).values
    return _steps_to(figure, _lowest(values), policy="random")


def _solve_dive(figure: "Backup") -> list[Step]:
    best = evaluate("optimal", SLIPPERY, figure.gamma).policy
    return _steps_to(figure, _drives_into_stairs(best), policy="optimal", slip=SLIPPERY)


class Backup(Figure):
    title = Text("One backup, term by term")
    terms = ("P", "r", "gamma", "Vnext", "V", "Q", "pi")

    policy = Choice(POLICY, {"optimal": OPTIMAL, "random": RANDOM}, term="pi")
    slip = Slider(SLIP, 0.2, 0, 0.5, term="P")
    gamma = Slider(GAMMA, 0.95, 0, 0.99, term="gamma")
    action = Choice(Text("Action $a$"), dict(zip(ACTIONS, DIRECTIONS, strict=True)), "right")
    row = Number(Text("Row"), min(3, ROWS - 1), 0, ROWS - 1)
    col = Number(Text("Column"), min(3, COLS - 1), 0, COLS - 1)

    @gesture
    def floor(self, gesture: Gesture) -> None:
        """A tap picks a triangle. Arrow keys move between cells, and Enter turns the action."""
        floor = Floor(WAREHOUSE)
        self.row, self.col = floor.cell_after(gesture, self.cell)
        if gesture.phase == "enter":
            self._turn()
        elif gesture.phase == "tap":
            x, y = floor.centre_of(*self.cell)
            self.action = ACTIONS[action_towards(gesture.x - x, gesture.y - y)]

    @gesture
    def close_up(self, gesture: Gesture) -> None:
        if gesture.phase == "enter":
            self._turn()
        elif gesture.phase == "arrow":
            self.action = ACTIONS[action_towards(gesture.dx, gesture.dy)]
        else:
            self.action = ACTIONS[CloseUp(WAREHOUSE, *self.cell).action_at(gesture)]

    def _turn(self) -> None:
        self.action = ACTIONS[(self.command + 1) % len(ACTIONS)]

    @property
    def cell(self) -> tuple[int, int]:
        return self.row, self.col

    @property
    def state(self) -> int:
        """The chosen cell's state, or −1 on a shelf."""
        return int(WAREHOUSE.states[self.cell])

    @property
    def command(self) -> int:
        return ACTIONS.index(self.action)

    @property
    def evaluation(self) -> Evaluation:
        return evaluate(self.policy, self.slip, self.gamma)

    @derived
    def branches(self) -> list[Branch]:
        """The terms of the backup. A cell with nothing to decide has none."""
        if not self._is_among(DECIDING):
            return []
        return branches(self.evaluation.mdp, self.evaluation.values, self.state, self.command)

    @result(Text("value $V(s)$"), term="V")
    def value(self) -> float | None:
        return None if self.state < 0 else float(self.evaluation.values[self.state])

    @result(Text("action value $Q(s, a)$"), term="Q")
    def q(self) -> float | None:
        return None if self.state < 0 else float(self.evaluation.q[self.state, self.command])

    @task(solution=_solve_sink)
    def sink(self, moves: list[Move]) -> bool:
        """The action is down, in a cell just above the stairs."""
        return self.action == "down" and self._is_among(_drives_into_stairs(DOWN))

    @task(solution=_solve_worst)
    def worst(self, moves: list[Move]) -> bool:
        """The cell is where the random policy is worth least."""
        return self.policy == "random" and self._is_among(_lowest(self.evaluation.values))

    @task(solution=_solve_dive)
    def dive(self, moves: list[Move]) -> bool:
        """On a very slippery floor, the cell's best action is to take the stairs."""
        if self.policy != "optimal" or self.slip < SLIPPERY:
            return False
        return self._is_among(_drives_into_stairs(self.evaluation.policy))

    def _is_among(self, states: Any) -> bool:
        return self.state >= 0 and bool(states[self.state])

    def draw(self) -> Scene:
        possible = [branch for branch in self.branches if branch.chance > 0]
        parts = self._floor(possible), self._close_up(possible), self._terms(), self._equation()
        return Scene(*parts, description=self._describe(), table=self._tabulate)

    def _floor(self, outcomes: list[Branch]) -> Floor:
        _, policy, _, q = self.evaluation
        floor = Floor(WAREHOUSE, Text("Four action values per cell: pick one"), share=1.5)
        floor.triangles(q, ACTION_VALUE, *VALUE_RANGE)
        floor.legend.append(POLICY_KEY)
        # Numbers make way for the arrows of the outcomes. The close-up has them.
        covered = np.zeros(q.shape, bool)
        for branch in outcomes:
            covered[self.state, branch.heading] = True
            covered[branch.next_state, (branch.heading + 2) % 4] |= not branch.stays
        floor.add(floor.triangle_numbers(q, covered))
        if outcomes:
            draw_on_floor(floor, self.state, self.command, outcomes)
        chosen = floor.square(
            *floor.centre_of(*self.cell), stroke="ink", width=2, term="V", key="cell"
        )
        floor.add(floor.arrows(policy, scale=0.6), chosen)
        floor.target("floor", Text("The floor. Enter turns to the next action."), floor.box)
        return floor

    def _close_up(self, outcomes: list[Branch]) -> CloseUp:
        panel = CloseUp(WAREHOUSE, *self.cell)
        panel.legend += [
            Key("line", "sample", Text("as commanded"), "P"),
            Key("dash", "sample", Text("slip"), "P"),
            Key("ring", "sample", Text("stays put"), "P"),
            Key("frame", "value", Text("next state"), "Vnext"),
        ]
        panel.target("close_up", Text("The four actions of the chosen cell"), panel.box)
        if not outcomes:
            panel.furniture(self._why_no_backup())
            return panel
        mdp, policy, _, q = self.evaluation
        panel.triangles(
            q[self.state], mdp_core.action_chances(mdp, policy)[self.state], self.command
        )
        panel.outcomes(outcomes, self.gamma)
        value, discount = Math("V(s) = {v:.2f}"), Math("γ = {gamma:.2f}")
        panel.add(
            text(
                2,
                panel.height - 30,
                value.format(v=self.value),
                align="left",
                bold=True,
                fill="value",
                term="V",
            ),
            text(
                2,
                panel.height - 12,
                discount.format(gamma=self.gamma),
                align="left",
                fill="theory",
                term="gamma",
            ),
        )
        return panel

    def _terms(self) -> Table:
        head = [Text("outcome"), P, R, NEXT_VALUE, _term(P, R, DISCOUNT, NEXT_VALUE)]
        rows: list[list[Label]] = [
            [
                _name(branch),
                tag("P", number(branch.chance, ".3g")),
                tag("r", number(branch.reward, "g")),
                tag("Vnext", number(branch.next_value)),
                Math("{share:.2f}").format(share=self._share(branch)),
            ]
            for branch in self.branches
        ]
        total = [self._q_symbol(), "", "", "", "—" if self.q is None else tag("Q", number(self.q))]
        return Table(head, rows or [["—"] * len(head)] * 3, total)

    def _share(self, branch: Branch) -> float:
        return branch.chance * (branch.reward + self.gamma * branch.next_value)

    def _q_symbol(self) -> Text:
        return tag("Q", Math("Q(s, {a})").format(a=ARROWS[self.command]))

    def _equation(self) -> Equation:
        general = Math("{q} = Σ {term}")
        lines: list[Label] = [
            general.format(q=self._q_symbol(), term=_term(P, R, DISCOUNT, NEXT_VALUE))
        ]
        return Equation(*lines, *self._q_in_numbers(), *self._v_from_q(), share=1, stacked=True)

    def _q_in_numbers(self) -> list[Label]:
        if not self.branches:
            return [self._why_no_backup(), "\u00a0", "\u00a0"]
        terms = [
            _term(
                tag("P", number(branch.chance, ".3g")),
                tag("r", number(branch.reward, "g")),
                tag("gamma", f"{self.gamma:.2f} × "),
                tag("Vnext", _bracketed(branch.next_value)),
            )
            for branch in self.branches
        ]
        forms = "\u2003= {term}", "\u2003+ {term}", "\u2003+ {term} = {q}"
        q = tag("Q", number(self.q or 0))
        return [Math(form).format(term=term, q=q) for form, term in zip(forms, terms, strict=True)]

    def _v_from_q(self) -> list[Label]:
        is_random = self.policy == "random"
        rule = Math("{v} = Σ_a {pi} {q}" if is_random else "{v} = {pi} {q}")
        pi = tag("pi", Math("π(a | s)" if is_random else "max_a"))
        general = rule.format(v=STATE_VALUE, pi=pi, q=tag("Q", Math("Q(s, a)")))
        if self.value is None:
            return [general, "\u00a0"]
        q = self.evaluation.q[self.state].tolist()
        if is_random:
            pi, listed = (
                tag("pi", "¼"),
                number(q[0], ".1f") + "".join(number(v, "+.1f") for v in q[1:]),
            )
        else:
            pi, listed = tag("pi", "max"), ", ".join(number(v, ".1f") for v in q)
        numbers = Math("\u2003= {pi}({q})").format(pi=pi, q=tag("Q", listed))
        return [
            Math("{general} = {v}").format(general=general, v=tag("V", number(self.value))),
            numbers,
        ]

    def _why_no_backup(self) -> Text:
        if self.state < 0:
            return Text("A shelf is not a state: it has no value.")
        return Text("The episode ends here, so the value is 0.")

    def _describe(self) -> Text:
        place = Text("{policy} policy, row {row}, column {col}.")
        place = place.format(policy=Backup.policy.options[self.policy], row=self.row, col=self.col)
        if not self.branches:
            return sentences(place, self._why_no_backup())
        worth = Text("The cell is worth {v:.2f}, and the action {action} is worth {q:.2f}.")
        outcome = Text(
            "With chance {p:.3g} it heads {way}, is paid {r}, and lands in a cell worth {v:.2f}."
        )
        return sentences(
            place,
            worth.format(v=self.value, action=DIRECTIONS[self.command], q=self.q),
            *(
                outcome.format(p=b.chance, way=DIRECTIONS[b.heading], r=b.reward, v=b.next_value)
                for b in self.branches
                if b.chance > 0
            ),
        )

    def _tabulate(self) -> Table:
        def describe(state: int) -> str:
            q = self.evaluation.q[state]
            return " ".join(
                f"{arrow}{number(v, '.1f')}" for arrow, v in zip(ARROWS, q, strict=True)
            )

        return floor_table(WAREHOUSE, describe)


def _term(chance: Label, reward: Label, gamma: Label, value: Label) -> Text:
    return Math("{p} [{r} + {gamma}{v}]").format(p=chance, r=reward, gamma=gamma, v=value)


def _bracketed(value: float) -> str:
    shown = number(value)
    return f"({shown})" if shown.startswith("−") else shown


def _name(branch: Branch) -> Text:
    if branch.stays:
        words = Text("{arrow} stays")
    elif WAREHOUSE.stairs[branch.next_state]:
        words = Text("{arrow} falls")
    elif WAREHOUSE.docks[branch.next_state]:
        words = Text("{arrow} docks")
    else:
        words = Text("{arrow} slips") if branch.is_slip else Text("{arrow} moves")
    return words.format(arrow=ARROWS[branch.heading])
