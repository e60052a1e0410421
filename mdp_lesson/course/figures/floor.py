"""Build a world, and watch it being solved as you paint."""

from collections.abc import Iterable
from typing import Any, Self

import mdp_core
from mdp_core import Episodes, GridWorld
from mdp_kit import (
    Choice,
    Code,
    Field,
    Figure,
    Gesture,
    Group,
    Math,
    Number,
    Scene,
    Slider,
    Text,
    button,
    derived,
    gesture,
    pictured,
    result,
    sentences,
)

from . import _floor_puzzles as puzzles
from . import _floor_words as words
from ._floor_board import Board, Shading
from ._floor_editing import Cell, History, cells_between, painted, resized
from ._floor_experiment import (
    DEFAULT,
    LARGEST,
    PRESETS,
    Experiment,
    Solved,
    clean_map,
    read_floor,
    solved,
)
from ._floor_inspector import BOX, cell_in_words, inspector, offset_of
from ._floor_script import script_for
from ._warehouse import GAMMA, SLIP

RUNS = 8
LONGEST = 400
"""A sample run that has not ended after this many steps is truncated."""
BRUSHES = {"erase": ".", "shelf": "#", "stairs": "X", "dock": "G", "start": "S"}


def _reward(label: Text, default: float) -> Number[float]:
    return Number(label, default, -100_000, 100_000, step=0.0001, term="r")


class Side(Number[int]):
    """The number of rows or columns. It is read off the map, and setting it resizes the map."""

    def __init__(self, label: Text, axis: int) -> None:
        super().__init__(label, read_floor(DEFAULT.map).shape[axis], 1, LARGEST)
        self.axis = axis

    def __get__(self, figure: Any, owner: type) -> Any:
        return self if figure is None else read_floor(figure.map).shape[self.axis]

    def __set__(self, figure: Any, value: int) -> None:
        shape = list(read_floor(figure.map).shape)
        shape[self.axis] = self.parse(str(value))
        # Typing 20 passes through 2, which must not cost the rows in between.
        history = figure.history
        whole = history.past[-1].map if history.adjusting == "size" else figure.map
        figure.map = resized(whole, *shape)


class Lab(Figure):
    title = Text("Build a world")
    terms = ("V", "Q", "pi")

    tool = Choice(
        Text("Tool"),
        {
            "inspect": pictured("lens", Text("Inspect")),
            "shelf": pictured("shelf", Text("Shelf")),
            "stairs": pictured("stairs", Text("Stairs")),
            "dock": pictured("dock", Text("Dock")),
            "start": pictured("robot", Text("Start")),
            "erase": pictured("eraser", Text("Erase")),
        },
    )
    view = Choice(
        Text("View"),
        {"value": Text("Value"), "policy": Text("Policy"), "q": Math("Q"), "time": Text("Time")},
    )
    map = Field(Text("As text: . # X G S"), DEFAULT.map, clean_map, newline="/")
    rows = Side(Text("Rows"), 0)
    cols = Side(Text("Columns"), 1)
    slip = Slider(SLIP, DEFAULT.slip, 0, 1, term="P")
    gamma = Slider(GAMMA, DEFAULT.gamma, 0, 0.99, term="gamma")
    step = _reward(Text("Step reward"), DEFAULT.step)
    dock = _reward(Text("Dock reward"), DEFAULT.dock)
    stairs = _reward(Text("Stairs reward"), DEFAULT.stairs)
    # Until a cell is chosen, the cursor is at the start.
    row = Slider(None, -1, -1, LARGEST - 1)
    col = Slider(None, -1, -1, LARGEST - 1)
    runs = Slider(None, 0, 0, 999_999)

    groups = (
        Group(Text("Tools"), "tool", "view", "undo", "redo", "run"),
        Group(Text("The rules"), "slip", "gamma", "step", "dock", "stairs"),
        Group(Text("The floor plan"), "map", "rows", "cols", *PRESETS),
    )

    history = History(DEFAULT)
    pen: Cell | None = None
    """Where a stroke in progress has got to. It may be off the floor."""

    price = puzzles.PRICE.as_task()
    jump = puzzles.JUMP.as_task()
    linger = puzzles.LINGER.as_task()
    near_dock = puzzles.NEAR_DOCK.as_task()
    far_dock = puzzles.FAR_DOCK.as_task()
    long_way = puzzles.LONG_WAY.as_task()

    def __init__(self, **controls: Any) -> None:
        super().__init__(**controls)
        self.history = History(self.experiment)

    def opened(self, previous: Self) -> None:
        self.history = previous.history.after(previous.experiment).after(self.experiment)

    def changed(self, control: str) -> None:
        if control == "view":
            self.runs = 0
        elif control in ("rows", "cols"):
            self._record("size")
        elif control in Experiment._fields:
            self._record(None if control == "map" else control)

    def link(self) -> dict[str, str]:
        return {
            name: value for name, value in super().link().items() if name not in ("rows", "cols")
        }

    @property
    def experiment(self) -> Experiment:
        return Experiment(*(getattr(self, name) for name in Experiment._fields))

    @property
    def world(self) -> GridWorld:
        return read_floor(self.map)

    @property
    def solved(self) -> Solved:
        return solved(self.experiment)

    @property
    def cursor(self) -> Cell:
        if min(self.row, self.col) < 0:
            return self.world.cell(self.world.start)
        return min(self.row, self.rows - 1), min(self.col, self.cols - 1)

    @derived
    def samples(self) -> Episodes | None:
        if not self.runs:
            return None
        floor = self.solved
        return mdp_core.simulate(
            floor.mdp, floor.policy, self.world.start, RUNS, LONGEST, self.runs
        )

    @result(Text("start’s value"), term="V")
    def value_start(self) -> float:
        return float(self.solved.values[self.world.start])

    @result(Text("docks"), ".1%")
    def dock_probability(self) -> float | None:
        return self.solved.chance_of(self.world.docks)

    @result(Text("falls"), ".1%")
    def fall_probability(self) -> float | None:
        return self.solved.chance_of(self.world.stairs)

    @result(Text("never ends"), ".1%")
    def never_probability(self) -> float | None:
        return self.solved.endings and self.solved.endings.never

    @button(pictured("undo", Text("Undo")), enabled=lambda lab: bool(lab.history.past))
    def undo(self) -> None:
        self._restore(self.history.undone())

    @button(pictured("redo", Text("Redo")), enabled=lambda lab: bool(lab.history.future))
    def redo(self) -> None:
        self._restore(self.history.redone())

    @button(pictured("play", Text("Run")), primary=True)
    def run(self) -> None:
        self.runs += 1

    @button(Text("Warehouse"))
    def warehouse(self) -> None:
        self._load("warehouse")

    @button(Text("Cliff walk"))
    def cliff(self) -> None:
        self._load("cliff")

    @button(Text("Frozen lake"))
    def lake(self) -> None:
        self._load("lake")

    @button(Text("Four rooms"))
    def rooms(self) -> None:
        self._load("rooms")

    @gesture
    def board(self, gesture: Gesture) -> None:
        board = Board(self.world)
        if gesture.phase in ("tap", "arrow", "enter"):
            self._pick(board.cell_after(gesture, self.cursor), gesture)
            return
        cell = board.cell_near(gesture)
        if gesture.phase == "down" or self.pen is None:
            self.pen = cell
        self.row, self.col = board.cell_after(gesture, self.cursor)
        self._paint(cells_between(self.pen, cell))
        self.pen = None if gesture.phase == "up" else cell
        if gesture.phase == "up":
            self._record()

    @gesture
    def lens(self, gesture: Gesture) -> None:
        (row, col), (down, across) = self.cursor, offset_of(gesture)
        if 0 <= row + down < self.rows and 0 <= col + across < self.cols:
            self._pick((row + down, col + across), gesture)

    def _pick(self, cell: Cell, gesture: Gesture) -> None:
        self.row, self.col = cell
        if gesture.phase != "arrow":
            self._paint([cell])
            self._record()

    def _paint(self, cells: Iterable[Cell]) -> None:
        if self.tool == "start":
            # The start is carried over the floor as it was, and so clears nothing on its way.
            self.map, self.runs = painted(self.history.now.map, [self.cursor], "S"), 0
        elif self.tool in BRUSHES:
            self.map, self.runs = painted(self.map, cells, BRUSHES[self.tool]), 0

    def _record(self, adjusting: str | None = None) -> None:
        if self.experiment != self.history.now:
            self.history, self.runs = self.history.after(self.experiment, adjusting), 0

    def _restore(self, history: History) -> None:
        for name, value in history.now._asdict().items():
            setattr(self, name, value)
        self.history, self.runs, self.pen = history, 0, None

    def _load(self, preset: str) -> None:
        self._restore(self.history.after(PRESETS[preset]))
        self.row = self.col = -1

    def draw(self) -> Scene:
        floor, shading = self.solved, Shading.of(self.solved, self.view)
        close_up = inspector(self.experiment, floor, shading, self.cursor)
        close_up.target("lens", Text("The cells around the chosen one"), BOX)
        return Scene(
            self._draw_board(shading),
            close_up,
            Code(script_for(self.experiment), Text("This experiment in Python")),
            description=self._describe(),
            table=lambda: words.table(floor, self.view),
        )

    def _draw_board(self, shading: Shading) -> Board:
        floor, board = self.solved, Board(self.world)
        board.show(floor, self.view, shading)
        board.cursor(*self.cursor)
        if self.samples:
            end = board.walk(self.samples, is_moving=self.cause == "run")
            board.caption(words.tally(floor, self.samples), "sample", at=end)
        else:
            board.add(board.standing_robot(is_aside=self.view != "policy"))
            if warning := words.warning(floor):
                board.caption(warning, "failure")
            elif self.view == "q" and board.is_fine:
                board.caption(Text("Cells this small show $V$. The close-up has $Q$."))
            else:
                board.caption(words.advice(self.tool))
        label = Text("The floor: choose or paint a cell")
        board.target("board", label, board.box, "paint" if self.tool in BRUSHES else "tap")
        return board

    def _describe(self) -> Text:
        floor = self.solved
        tally = words.tally(floor, self.samples) if self.samples else None
        said = [*filter(None, [words.summary(floor), words.warning(floor), tally])]
        cell = cell_in_words(self.experiment, floor, self.cursor)
        # Whoever moves through the grid hears of the cell first.
        return sentences(cell, *said) if self.cause in ("board", "lens") else sentences(*said, cell)
