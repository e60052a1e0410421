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
    task,
)

from ._arithmetic import q_from_v, table_of_terms, v_from_q
from ._outcomes import Branch, CloseUp, action_towards, branches, draw_on_floor
from ._warehouse import (
    DECIDING,
    GAMMA,
    OPTIMAL,
    POLICY,
    POLICY_KEY,
    RANDOM,
    SLIP,
    VALUE_RANGE,
    WAREHOUSE,
)

ROWS, COLS = WAREHOUSE.shape
SLIPPERY = 0.45
"""From this slip chance on, some cell does best to give up."""

ACTION_VALUE = Text("action value $Q$")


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
    action = Choice(Text("Action $a$"), dict(zip(ACTIONS, map(Math, ARROWS), strict=True)), "right")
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
            self.action = ACTIONS[CloseUp.action_at(gesture.x, gesture.y)]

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
        backup = self.branches, self.command, self.gamma, self.q
        choice = v_from_q(self.evaluation.q[self.state], self.value, self.policy == "random")
        return Scene(
            self._floor(possible),
            self._close_up(possible),
            table_of_terms(*backup),
            Equation(*q_from_v(*backup), *choice, share=1, stacked=True),
            description=self._describe(possible),
            table=self._tabulate,
        )

    def _floor(self, outcomes: list[Branch]) -> Floor:
        _, policy, _, q = self.evaluation
        floor = Floor(WAREHOUSE, Text("Four action values per cell: pick one"), share=1.4)
        floor.triangles(q, ACTION_VALUE, *VALUE_RANGE)
        floor.legend.append(POLICY_KEY)
        # Numbers make way for the arrows of the outcomes.
        covered = np.zeros(q.shape, bool)
        for branch in outcomes:
            covered[self.state, branch.heading] = True
            covered[branch.next_state, (branch.heading + 2) % 4] |= not branch.stays
        floor.add(floor.triangle_numbers(q, covered))
        if outcomes:
            draw_on_floor(floor, self.state, outcomes)
        x, y = floor.centre_of(*self.cell)
        floor.add(
            floor.arrows(policy, scale=0.5 if self.policy == "random" else 0.66),
            floor.square(x, y, stroke="ink", width=1.6, term="V", key="cell"),
        )
        floor.target("floor", Text("The floor. Enter turns to the next action."), floor.box)
        return floor

    def _close_up(self, outcomes: list[Branch]) -> CloseUp:
        panel = CloseUp(*self.cell)
        panel.target("close_up", Text("The four actions of the chosen cell"), panel.box)
        if not outcomes:
            panel.furniture(self._why_no_backup())
            return panel
        mdp, policy, values, q = self.evaluation
        chances = mdp_core.action_chances(mdp, policy)
        panel.triangles(q[self.state], chances[self.state], self.command)
        panel.surroundings(outcomes, values)
        panel.footnote(values[self.state], self.gamma)
        return panel

    def _why_no_backup(self) -> Text:
        if self.state < 0:
            return Text("A shelf is not a state: it has no value.")
        return Text("The episode ends here, so the value is 0.")

    def _describe(self, outcomes: list[Branch]) -> Text:
        place = Text("{policy} policy, row {row}, column {col}.")
        place = place.format(policy=Backup.policy.options[self.policy], row=self.row, col=self.col)
        if not outcomes:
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
                for b in outcomes
            ),
        )

    def _tabulate(self) -> Table:
        def describe(state: int) -> str:
            pairs = zip(ARROWS, self.evaluation.q[state], strict=True)
            return " ".join(f"{arrow}{number(q, '.1f')}" for arrow, q in pairs)

        return floor_table(WAREHOUSE, describe)
