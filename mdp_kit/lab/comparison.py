"""An exercise's picture: the reader's answers beside the right ones."""

from typing import Any

import numpy as np

from ..figure import Figure
from ..marks import rect, text
from ..scene import Key, Panel, Remark, Scene, Table
from ..words import Text, sentences
from .exercise import Exercise


class Comparison(Figure):
    """`answers` is None before the first run, and after one that ended in a fault."""

    def __init__(self, exercise: Exercise, answers: Any = None) -> None:
        self.exercise, self.answers = exercise, answers
        expected = [np.asarray(exercise.expected(**problem)) for problem in exercise.pictured]
        examples = [exercise.example(each) for each in expected]
        self.right = np.hstack(examples)
        self.wrong = np.zeros(len(self.right), dtype=bool)
        if answers is not None:
            given = answers.reshape(np.shape(examples))
            pairs = zip(given, expected, strict=True)
            self.wrong = np.hstack([exercise.misses(*pair, exercise.tolerance) for pair in pairs])

    def draw(self) -> Scene:
        with np.errstate(over="ignore"):
            yours = self.exercise.draw(self.answers, self.right, self.wrong)
        right = self.exercise.draw(self.right, self.right, np.zeros_like(self.wrong))
        yours.title, right.title = Text("From your code"), Text("The right answer")
        differs = Key("frame", "failure", Text("differs from the right answer"))
        yours.legend = [differs] if self.wrong.any() else []
        if self.answers is None:
            _invite(yours)
        caption = self.exercise.caption
        description = sentences(caption, self._agreement())
        return Scene(yours, right, Remark(caption), description=description, table=self._table)

    def _agreement(self) -> Text:
        if self.answers is None:
            return Text("Your side is empty until your function returns an answer.")
        words = Text("Your side differs from the right one in {wrong} of {total} places.")
        return words.format(wrong=int(self.wrong.sum()), total=len(self.wrong))

    def _table(self) -> Table:
        show = self.exercise.show
        yours = ["—"] * len(self.right) if self.answers is None else map(show, self.answers)
        rows = zip(self.exercise.places, yours, map(show, self.right), strict=True)
        return Table([Text("Where"), Text("From your code"), Text("The right answer")], list(rows))


def _invite(panel: Panel) -> None:
    x, y = panel.width / 2, panel.height / 2
    panel.add(
        rect(0, 0, panel.width, panel.height, fill="paper", alpha=0.55),
        rect(x - 115, y - 17, 230, 34, 17, fill="paper", stroke="rule"),
        text(x, y, Text("Your function draws this side"), fill="muted", fit=216),
    )
