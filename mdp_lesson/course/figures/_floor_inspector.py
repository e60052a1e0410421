"""One cell from close up: its neighbours at the size of a finger, and its four action values."""

import numpy as np

from mdp_kit import (
    DIRECTIONS,
    Gesture,
    Label,
    Panel,
    Role,
    Text,
    circle,
    icon,
    line,
    number,
    rect,
    text,
)

from ._floor_board import Shading, brief
from ._floor_editing import Cell
from ._floor_experiment import Experiment, Solved

SIDE = 54
MARGIN = 2
BOX = (MARGIN, MARGIN, 3 * SIDE, 3 * SIDE)
LEFT, RIGHT = 180, 356
"""The edges of the words, beside the magnified cells."""

_FURNITURE: dict[str, tuple[str, Role]] = {
    "#": ("shelf", "wood"),
    "X": ("stairs", "failure"),
    "G": ("dock", "reward"),
}
_PLACE = Text("Row {row}, column {col}")


def offset_of(gesture: Gesture) -> Cell:
    """How far from the middle cell a gesture on the inspector points."""
    if gesture.phase in ("arrow", "enter"):
        return gesture.dy, gesture.dx
    down, across = (min(max(int((at - MARGIN) // SIDE), 0), 2) - 1 for at in (gesture.y, gesture.x))
    return down, across


def inspector(experiment: Experiment, floor: Solved, shading: Shading, cell: Cell) -> Panel:
    row, col = cell
    panel = Panel(3 * SIDE + 2 * MARGIN, _PLACE.format(row=row, col=col))
    rows, cols = floor.world.shape
    for r in range(max(row - 1, 0), min(row + 2, rows)):
        for c in range(max(col - 1, 0), min(col + 2, cols)):
            corner = MARGIN + SIDE * (c - col + 1), MARGIN + SIDE * (r - row + 1)
            _magnify(panel, floor, shading, (r, c), *corner)
    middle = MARGIN + SIDE + 1
    panel.marks.insert(0, rect(*BOX, 7, stroke="rule"))
    panel.add(rect(middle, middle, SIDE - 2, SIDE - 2, 5, stroke="ink", width=2))
    if floor.world.symbols[cell] in _FURNITURE:
        for index, words in enumerate(_about_furniture(experiment, floor.world.symbols[cell])):
            y = 70 + 24 * index
            panel.add(text(LEFT, y, words, size=14, align="left", fit=RIGHT - LEFT))
    else:
        _compare_actions(panel, floor, floor.world.state(row, col))
    return panel


def cell_in_words(experiment: Experiment, floor: Solved, cell: Cell) -> Text:
    place = _PLACE.format(row=cell[0], col=cell[1])
    if floor.world.symbols[cell] in _FURNITURE:
        what, why = _about_furniture(experiment, floor.world.symbols[cell])
        return Text("{place}. {what} {why}").format(place=place, what=what, why=why)
    state = floor.world.state(*cell)
    q = dict(zip(("up", "right", "down", "left"), floor.q[state].tolist(), strict=True))
    return Text(
        "{place}: value {value:.2f}, best move {move}. "
        "Q is {up:.2f} up, {right:.2f} right, {down:.2f} down and {left:.2f} left."
    ).format(place=place, value=floor.values[state], move=DIRECTIONS[floor.policy[state]], **q)


def _about_furniture(experiment: Experiment, symbol: str) -> tuple[Label, Label]:
    ends = Text("The episode ends here.")
    if symbol == "G":
        return Text("The dock pays {r}.").format(r=experiment.dock), ends
    if symbol == "X":
        return Text("The stairs pay {r}.").format(r=experiment.stairs), ends
    return Text("A shelf is not a state."), Text("The robot cannot enter.")


def _magnify(panel: Panel, floor: Solved, shading: Shading, cell: Cell, x: int, y: int) -> None:
    tile, centre = (x + 1, y + 1, SIDE - 2, SIDE - 2, 5), (x + SIDE / 2, y + SIDE / 2)
    if floor.world.symbols[cell] in _FURNITURE:
        name, colour = _FURNITURE[floor.world.symbols[cell]]
        panel.add(rect(*tile, fill=colour, alpha=0.13), icon(name, *centre, 0.75 * SIDE))
        return
    state, ramp = floor.world.state(*cell), shading.ramp
    panel.add(
        rect(*tile, fill="tile"),
        rect(*tile, fill=ramp.colour, alpha=round(float(shading.strength[state]), 2)),
        icon("arrow", centre[0], y + 18, 20, 90 * floor.policy[state], fill="agent", term="pi"),
        text(centre[0], y + 40, shading.labels([state]), size=13, fit=SIDE - 3),
    )
    if state == floor.world.start:
        panel.add(icon("robot", x + 11, y + 12, 17))


def _compare_actions(panel: Panel, floor: Solved, state: int) -> None:
    """A dot for each action, between the worst and the best of the four."""
    q, best = floor.q[state], floor.best[state]
    y = 44 + 33 * np.arange(4)
    start, end = LEFT + 32, RIGHT - 70
    share = np.where(best, 1, (q - q.min()) / max(q.max() - q.min(), 1e-12))
    x = start + share * (end - start)
    heading = Text("$Q$ of each move")
    panel.add(
        text(LEFT, 14, heading, size=14, align="left", fill="muted", fit=RIGHT - LEFT),
        line([start, end], y[:, None], stroke="rule", width=2),
        circle(x, y, 5, fill="value", term="Q", key="q"),
    )
    for action, value in enumerate(q.tolist()):
        is_taken = bool(action == floor.policy[state])
        shown = number(value) if abs(value) < 999 else brief(value)
        if is_taken:
            frame = LEFT - 3, y[action] - 14, RIGHT - LEFT + 6, 28, 7
            panel.add(rect(*frame, stroke="agent", width=1.4, term="pi", key="taken"))
        colour: Role = "agent" if best[action] else "muted"
        panel.add(
            icon("arrow", LEFT + 11, y[action], 18, 90 * action, fill=colour),
            text(RIGHT - 4, y[action], shown, size=14, align="right", bold=is_taken),
        )
