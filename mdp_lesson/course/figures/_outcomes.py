"""What one command can lead to, drawn on the floor and in a close-up of its cell."""

from typing import Any, NamedTuple, Unpack

import numpy as np

from mdp_core import MDP, MOVES
from mdp_kit import (
    Floor,
    Key,
    Mark,
    Math,
    Panel,
    Style,
    Text,
    circle,
    diagonals,
    icon,
    line,
    number,
    quarters,
    rect,
    text,
    tint_strength,
)

from ._warehouse import VALUE_RANGE, WAREHOUSE

FURNITURE = {"G": "dock", "X": "stairs", "#": "shelf"}
DOWN, ACROSS = np.array(MOVES).T

SIDE, CARD_WIDTH, CARD_HEIGHT = 128, 74, 44
"""The close-up's cell, and the card on each side of it."""
MIDDLE_X, MIDDLE_Y = Panel.width / 2, 158


class Branch(NamedTuple):
    """One term of a backup: the way the robot really heads, and what comes of it."""

    heading: int
    is_slip: bool
    stays: bool
    chance: float
    next_state: int
    reward: float
    next_value: float


def branches(mdp: MDP, values: Any, state: int, action: int) -> list[Branch]:
    """The command obeyed, then a slip to its left and to its right, as a floor's table has them."""
    first = mdp.offsets[state * mdp.n_actions + action]
    found = []
    for row, veer in enumerate([0, -1, 1], first):
        to = int(mdp.next_state[row])
        heading, chance, reward = (action + veer) % 4, mdp.chance[row], mdp.reward[row]
        found.append(Branch(heading, veer != 0, to == state, chance, to, reward, values[to]))
    return found


def action_towards(dx: float, dy: float) -> int:
    """The action whose triangle holds the point this far from a cell's centre."""
    return int(np.argmax(ACROSS * dx + DOWN * dy))


def draw_on_floor(floor: Floor, state: int, outcomes: list[Branch]) -> None:
    """Mark the commanded triangle, which is the first outcome's, and where the robot may go."""
    x, y = floor.centre(state)
    xs, ys = quarters(x, y, floor.side, floor.corner)
    targets = [branch.next_state for branch in outcomes]
    floor.add(
        floor.tiles(targets, stroke="value", width=1.5, term="Vnext", key="targets"),
        *_picked(xs, ys, outcomes[0].heading),
    )
    for index, branch in enumerate(outcomes):
        path = _path(branch, x, y, 0.22 * floor.size, 0.8 * floor.size, floor.size / 44)
        floor.add(path | {"key": f"path {index}"})


def _picked(xs: Any, ys: Any, action: int) -> list[Mark]:
    """Amber on paper, since amber straight on the blue tint would turn to mud."""
    outline = line(xs[action], ys[action], closed=True, term="Q")
    return [
        outline | {"fill": "paper", "key": "under"},
        outline | {"fill": "robot", "alpha": 0.45, "key": "picked"},
    ]


def _path(branch: Branch, x: float, y: float, near: float, far: float, scale: float) -> Mark:
    """An arrow from `near` to `far` off a cell's centre, or a ring at `near` for staying put."""
    down, across = MOVES[branch.heading]
    width = (0.7 if branch.stays else 1) * scale * (0.9 + 3.2 * branch.chance)
    look: Style = {"stroke": "sample", "width": width, "term": "P"}
    if branch.is_slip:
        look["dash"] = [1.4 * width, 2 * width]
    if branch.stays:
        reach = near + 6 * scale
        return circle(x + across * reach, y + down * reach, 5 * scale, **look)
    ends = np.array([near, far])
    return line(x + across * ends, y + down * ends, head=4 * scale + 1.7 * width, **look)


class CloseUp(Panel):
    """One cell, large enough for a finger, between the four places that it borders on."""

    box = (MIDDLE_X - SIDE / 2, MIDDLE_Y - SIDE / 2, SIDE, SIDE)

    def __init__(self, row: int, col: int) -> None:
        title = Text("Row {row}, column {col}, close up").format(row=row, col=col)
        super().__init__(2 * MIDDLE_Y, title)
        self.row, self.col = row, col
        self.add(rect(*self.box, 8, fill="tile"))
        self.legend += [
            Key("line", "sample", Text("command"), "P"),
            Key("dash", "sample", Text("slip"), "P"),
            Key("ring", "sample", Text("stays put"), "P"),
            Key("frame", "value", Text("next state"), "Vnext"),
        ]

    @staticmethod
    def action_at(x: float, y: float) -> int:
        return action_towards(x - MIDDLE_X, y - MIDDLE_Y)

    def furniture(self, remark: Text) -> None:
        """A cell in which there is nothing to decide."""
        name = FURNITURE[WAREHOUSE.symbols[self.row, self.col]]
        self.add(
            icon(name, MIDDLE_X, MIDDLE_Y, 0.7 * SIDE),
            text(MIDDLE_X, MIDDLE_Y + SIDE / 2 + 20, remark, fill="muted", fit=self.width - 4),
        )

    def triangles(self, q: Any, chances: Any, action: int) -> None:
        """The four action values, with the policy's arrows in the middle."""
        xs, ys = quarters(MIDDLE_X, MIDDLE_Y, SIDE, 8)
        strength, numbers = tint_strength(q, *VALUE_RANGE), [number(v) for v in q.tolist()]
        taken = np.flatnonzero(chances)
        reach, size = (0, 26) if len(taken) == 1 else (8.5, 14)
        x, y = MIDDLE_X + reach * ACROSS[taken], MIDDLE_Y + reach * DOWN[taken]
        self.add(
            line(xs, ys, closed=True, fill="value", alpha=strength, term="Q", key="q"),
            diagonals(MIDDLE_X, MIDDLE_Y, SIDE, width=2),
            *_picked(xs, ys, action),
            line(xs[action], ys[action], closed=True, stroke="agent", width=2, term="Q", key="rim"),
            text(MIDDLE_X + 42 * ACROSS, MIDDLE_Y + 46 * DOWN, numbers, bold=True, term="Q"),
            circle(MIDDLE_X, MIDDLE_Y, 18, fill="paper"),
            icon("arrow", x, y, size, 90 * taken, fill="agent", term="pi"),
        )

    def footnote(self, value: float, gamma: float) -> None:
        own, discount = Math("V(s) = {v:.2f}").format(v=value), Math("γ = {g:.2f}").format(g=gamma)
        self.add(
            text(2, self.height - 33, own, align="left", bold=True, fill="value", term="V"),
            text(2, self.height - 14, discount, align="left", fill="theory", term="gamma"),
        )

    def surroundings(self, outcomes: list[Branch], values: Any) -> None:
        """A card on each side, which has the reward and the value if the robot may end up there."""
        reached = {branch.heading: branch for branch in outcomes}
        for heading, (down, across) in enumerate(MOVES):
            x = MIDDLE_X + across * (MIDDLE_X - CARD_WIDTH / 2 - 2)
            y = MIDDLE_Y + down * (MIDDLE_Y - CARD_HEIGHT / 2 - 2)
            row, col = self.row + down, self.col + across
            self.add(_card(x, y, fill="tile", alpha=0.7))
            if heading in reached:
                self._outcome(reached[heading], x, y)
                x, y = (x + CARD_WIDTH / 2 + 22, y) if down else (x, y - CARD_HEIGHT / 2 - 19)
            if not (0 <= row < WAREHOUSE.shape[0] and 0 <= col < WAREHOUSE.shape[1]):
                self.add(text(x, y, Text("wall"), fill="muted"))
            elif WAREHOUSE.symbols[row, col] in FURNITURE:
                self.add(icon(FURNITURE[WAREHOUSE.symbols[row, col]], x, y, 30))
            elif heading not in reached:
                self.add(text(x, y, _worth(values[WAREHOUSE.state(row, col)]), fill="muted"))

    def _outcome(self, branch: Branch, x: float, y: float) -> None:
        down, across = MOVES[branch.heading]
        near = SIDE / 2 + 5
        far = (MIDDLE_X - CARD_WIDTH if across else MIDDLE_Y - CARD_HEIGHT) - 5
        halfway = near + 10 if branch.stays and down else (near + far) / 2
        aside_x, aside_y = (across * halfway, -22) if across else (32, down * halfway)
        chance, reward = number(branch.chance, ".3g"), Math("r = {r:+g}").format(r=branch.reward)
        self.add(
            _card(x, y, stroke="value", width=1.5, term="Vnext"),
            text(x, y - 9, reward, fill="reward", term="r"),
            text(x, y + 10, _worth(branch.next_value), fill="value", term="Vnext"),
            _path(branch, MIDDLE_X, MIDDLE_Y, near, far, 1.6),
            text(
                MIDDLE_X + aside_x, MIDDLE_Y + aside_y, chance, bold=True, fill="sample", term="P"
            ),
        )


def _card(x: float, y: float, **style: Unpack[Style]) -> Mark:
    return rect(x - CARD_WIDTH / 2, y - CARD_HEIGHT / 2, CARD_WIDTH, CARD_HEIGHT, 6, **style)


def _worth(value: float) -> Text:
    return Math("V = {v:.2f}").format(v=value)
