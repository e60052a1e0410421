"""The lab's cells at build time: starters, solutions, first pictures, and proofs that they work."""

import ast
import io
import json
from functools import cached_property, lru_cache
from random import Random

from mdp_kit.book import load_class
from mdp_kit.frame import Frame, encode, render
from mdp_kit.lab import Exercise
from mdp_kit.lab.check import Check
from mdp_kit.lab.comparison import Comparison
from mdp_kit.lab.program import Program
from mdp_kit.lab.scratch import CONTROLS
from mdp_kit.words import Translator

from .book import Book, Page
from .errors import BuildError, Place
from .figures import Scripts
from .labels import script_catalogs
from .markdown.pairs import Pair, walk
from .source import blaming, read_text
from .syntax import locate, nodes_of, with_neighbours


class ExerciseCell:
    """One file of the course's `exercises/` folder."""

    def __init__(self, scripts: Scripts, name: str) -> None:
        self.name, self.folder = name, scripts.course.folder
        self.path = self.folder / "exercises" / f"{name}.py"
        sources = with_neighbours(self.path)
        self.say = Translator(script_catalogs(scripts.course, sources, in_lab=True))
        with blaming(self.folder, Place(self.path, 1)):
            self.exercise = load_class("exercises", name, Exercise)()
            self.title, self.starter = self.exercise.title, self.exercise.starter
            picture = Comparison(self.exercise)
            self.parts = picture.draw().parts
            frame = render(picture, self.say, with_table=True)
            self.preview: Frame = json.loads(encode(frame, self.say))
            self._prove()
        self.request = _request(f"exercise.{name}", self.solution)

    @cached_property
    def solution(self) -> str:
        """The file's function of the same name, without its annotations."""
        for node in nodes_of(self.path):
            if isinstance(node, ast.FunctionDef) and node.name == self.name:
                lines = read_text(self.path).split("\n")[node.lineno - 1 : node.end_lineno]
                signed = next(n for n, line in enumerate(lines, 1) if line.rstrip().endswith(":"))
                names = ", ".join(argument.arg for argument in node.args.args)
                return "\n".join([f"def {self.name}({names}):", *lines[signed:], ""])
        raise BuildError(f"define the solution here, as a function `{self.name}`", Place(self.path))

    def _prove(self) -> None:
        """The solution must pass just as it is shown, and the starter must not."""
        solved, unsolved = (
            Check(self.exercise, self.name, Program(code, io.StringIO(), 0), Random(0)).report()
            for code in (self.solution, self.starter)
        )
        if solved.outcome != "passed":
            verdict = Translator({"en": {}}).plain(solved.verdict)["en"]
            details = "".join(f"\n{box}: {text}" for box, text in solved.texts.items() if text)
            cause = f"the solution, run by itself, fails its own check. {verdict}{details}"
            raise BuildError(cause, locate(self.name, [self.path]))
        if unsolved.outcome == "passed":
            raise BuildError("the starter already passes", locate("starter", [self.path]))


class ScratchCell:
    """`::: scratch FIGURE`, whose last block is the code that it starts with."""

    def __init__(self, scripts: Scripts, pair: Pair) -> None:
        controls = scripts.get(pair.name, pair.place).preview["controls"]
        if not controls.keys() >= set(CONTROLS):
            cause = f"a scratch cell's figure must have the controls {', '.join(CONTROLS)}"
            raise BuildError(cause, pair.place)
        if [block.name for block in pair.parts["body"][-1:]] != ["fence"]:
            raise BuildError(
                "end a scratch cell with its first code, between ``` lines", pair.place
            )
        self.starter = next(iter(pair.parts["body"][-1].versions.values())).tokens[0].content
        self.say = Translator(script_catalogs(scripts.course, [], in_lab=True))
        self.request = _request(f"scratch.{pair.name}", "", controls=controls)


class Lab:
    """Every cell of a book, under the name that its code is stored by."""

    def __init__(self, book: Book) -> None:
        self.cells: dict[str, ExerciseCell | ScratchCell] = {}
        for page in book.pages:
            for pair in self.on(page):
                if pair.kind == "scratch" and not page.shows(pair.name):
                    cause = f"this scratch cell's figure, `{pair.name}`, is not on the page"
                    raise BuildError(cause, pair.place)
                self.cells[f"{pair.kind}.{pair.name}"] = _cell(book.scripts, pair)
        for appendix in book.appendices.values():
            for pair in self.on(appendix):
                cause = f"{appendix.name}.md closes every page, so it cannot hold code to run"
                raise BuildError(cause, pair.place)

    @staticmethod
    def on(page: Page) -> list[Pair]:
        return [pair for pair in walk(page.body) if pair.kind in ("exercise", "scratch")]


def _cell(scripts: Scripts, pair: Pair) -> ExerciseCell | ScratchCell:
    if pair.kind == "scratch":
        return ScratchCell(scripts, pair)
    names = sorted(path.stem for path in scripts.course.folder.glob("exercises/[!_.]*.py"))
    if pair.name not in names:
        cause = f"there is no exercises/{pair.name}.py; the exercises are {', '.join(names)}"
        raise BuildError(cause, pair.place)
    return _exercise(scripts, pair.name)


# `Scripts` lasts for as long as the course's Python is unchanged.
_exercise = lru_cache(maxsize=32)(ExerciseCell)


def _request(cell: str, code: str, **more: object) -> str:
    return json.dumps({"cell": cell, "code": code, "room": 0, **more})
