"""What one command can lead to, drawn on the floor and in a close-up of its cell."""

from typing import Any, NamedTuple

import numpy as np

from mdp_core import MDP, MOVES, GridWorld
from mdp_kit import (
    Floor,
    Gesture,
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

from ._warehouse import VALUE_RANGE

FURNITURE = {"G": "dock", "X": "stairs", "#": "shelf"}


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
    return int(np.argmax(np.array(MOVES) @ [dy, dx]))


def path(branch: Branch, x: float, y: float, near: float, far: float, scale: float = 1) -> Mark:
    """An arrow from `near` to `far` off a cell's centre, or a ring at `near` for staying put."""
    down, across = MOVES[branch.heading]
    width = scale * (0.9 + 3.2 * branch.chance)
    look: Style = {"stroke": "sample", "width": width, "term": "P"}
    if branch.is_slip:
        look["dash"] = [1.4 * width, 2 * width]
    if branch.stays:
        radius = 5 * scale
        return circle(
            x + across * (near + radius),
            y + down * (near + radius),
            radius,
            **look | {"width": 0.7 * width},
        )
    reach = np.array([near, far])
    return line(x + across * reach, y + down * reach, head=4 * scale + 1.7 * width, **look)


def draw_on_floor(floor: Floor, state: int, action: int, outcomes: list[Branch]) -> None:
    x, y = floor.centre(state)
    xs, ys = quarters(x, y, floor.side, floor.corner)
    targets = [branch.next_state for branch in outcomes]
    scale = floor.size / 44
    floor.add(
        floor.tiles(targets, stroke="value", width=1.5, term="Vnext"),
        line(xs[action], ys[action], closed=True, fill="robot", alpha=0.55, term="Q", key="picked"),
        *(
            path(b, x, y, (0.25 if b.stays else 0.2) * floor.size, 0.8 * floor.size, scale)
            for b in outcomes
        ),
    )


class CloseUp(Panel):
    """One cell, large enough for a finger, between the four places that it borders on."""

    SIDE = 128
    CARD = (74, 40)

    def __init__(self, world: GridWorld, row: int, col: int) -> None:
        title = Text("Row {row}, column {col}, close up").format(row=row, col=col)
        super().__init__(292, title)
        self.world, self.row, self.col = world, row, col
        self.x, self.y = self.width / 2, self.height / 2
        self.box = (self.x - self.SIDE / 2, self.y - self.SIDE / 2, self.SIDE, self.SIDE)
        self.add(rect(*self.box, 8, fill="tile"))

    def action_at(self, gesture: Gesture) -> int:
        return action_towards(gesture.x - self.x, gesture.y - self.y)

    def furniture(self, remark: Text) -> None:
        """A cell in which there is nothing to decide."""
        self.add(
            icon(
                FURNITURE[self.world.symbols[self.row, self.col]], self.x, self.y, 0.7 * self.SIDE
            ),
            text(self.x, self.y + self.SIDE / 2 + 20, remark, fill="muted", fit=self.width - 4),
        )

    def triangles(self, q: Any, chances: Any, action: int) -> None:
        """The four action values, the policy's arrows, and an outline round the chosen action."""
        xs, ys = quarters(self.x, self.y, self.SIDE, 8)
        down, across = np.array(MOVES).T
        taken = np.flatnonzero(chances)
        self.add(
            line(
                xs,
                ys,
                closed=True,
                fill="value",
                alpha=tint_strength(q, *VALUE_RANGE),
                term="Q",
                key="q",
            ),
            diagonals(self.x, self.y, self.SIDE, width=2),
            line(xs[action], ys[action], closed=True, fill="robot", alpha=0.55, term="Q"),
            line(xs[action], ys[action], closed=True, stroke="ink", width=2, term="Q"),
            text(
                self.x + 42 * across,
                self.y + 46 * down,
                [number(v) for v in q.tolist()],
                bold=True,
                term="Q",
            ),
            circle(self.x, self.y, 18, fill="paper"),
        )
        reach, size = (0, 26) if len(taken) == 1 else (8.5, 14)
        x, y = self.x + reach * across[taken], self.y + reach * down[taken]
        self.add(icon("arrow", x, y, size, 90 * taken, fill="agent", term="pi"))

    def outcomes(self, outcomes: list[Branch], gamma: float) -> None:
        """A card on each side, filled in where the robot may end up."""
        reached = {branch.heading: branch for branch in outcomes}
        w, h = self.CARD
        for heading, (down, across) in enumerate(MOVES):
            x, y = self.x + across * (self.x - w / 2 - 2), self.y + down * (self.y - h / 2 - 2)
            self._neighbour(heading, x, y, heading in reached)
            if branch := reached.get(heading):
                self._card(branch, x, y, gamma)

    def _neighbour(self, heading: int, x: float, y: float, is_reached: bool) -> None:
        down, across = MOVES[heading]
        row, col = self.row + down, self.col + across
        rows, cols = self.world.shape
        symbol = self.world.symbols[row, col] if 0 <= row < rows and 0 <= col < cols else None
        w, h = self.CARD
        self.add(rect(x - w / 2, y - h / 2, w, h, 6, fill="tile", alpha=0.7))
        if is_reached:
            x, y = (x + w / 2 + 22, y) if down else (x, y - h / 2 - 19)
        if symbol in FURNITURE:
            self.add(icon(FURNITURE[symbol], x, y, 30))
        elif symbol is None:
            self.add(text(x, y, Text("wall"), fill="muted"))

    def _card(self, branch: Branch, x: float, y: float, gamma: float) -> None:
        down, across = MOVES[branch.heading]
        w, h = self.CARD
        near = self.SIDE / 2 + 4
        far = abs(x - self.x) - w / 2 - 3 if across else abs(y - self.y) - h / 2 - 3
        middle = (near + far) / 2
        beside = (
            (self.x + across * middle, self.y - 22)
            if across
            else (self.x + 32, self.y + down * middle)
        )
        self.add(
            rect(x - w / 2, y - h / 2, w, h, 6, stroke="value", width=1.5, term="Vnext"),
            text(x, y - 9, Math("r = {r:+g}").format(r=branch.reward), fill="reward", term="r"),
            text(
                x,
                y + 9,
                Math("V = {v:.2f}").format(v=branch.next_value),
                fill="value",
                term="Vnext",
            ),
            path(branch, self.x, self.y, near + 3 * branch.stays, far, 1.6),
            text(*beside, number(branch.chance, ".3g"), bold=True, fill="sample", term="P"),
        )
