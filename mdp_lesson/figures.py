"""Runs a course's figure scripts in CPython: first frames, and proofs that tasks can be done."""

import json
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from mdp_core import FloorError, GridWorld
from mdp_kit.book import load_figure, open_course
from mdp_kit.controls import Control
from mdp_kit.frame import Frame
from mdp_kit.members import Button, Result, Task
from mdp_kit.scene import Part
from mdp_kit.session import Event, Session, clicks, events_of
from mdp_kit.words import Translator

from .course import Course
from .errors import BuildError, Place
from .labels import script_catalogs
from .scenes import Fault, declaration_faults, scene_faults, unfilled_gap
from .source import blaming, find_key, read_text
from .syntax import locate, with_neighbours


class Script:
    """One figure of the course."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.path = course.folder / "figures" / f"{name}.py"
        self.sources = with_neighbours(self.path)
        self.defaults = course.defaults.get(name, {})
        with blaming(course.folder, Place(self.path, 1)):
            self.kind = load_figure(name)
            self._refuse(declaration_faults(self.kind))
        for control, value in self.defaults.items():
            place = find_key(course.settings, "defaults", name, control)
            with blaming(course.settings, place):
                self.kind.set_default(control, value)
        self.controls = self.kind.members(Control)
        self.buttons = self.kind.members(Button)
        self.results = self.kind.members(Result)
        self.tasks = self.kind.members(Task)

    @cached_property
    def say(self) -> Translator:
        return Translator(script_catalogs(self.course, self.sources))

    @cached_property
    def preview(self) -> Frame:
        """The frame that the page shows until Python has loaded."""
        return self._frame([])

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        with self._blaming():
            return self.kind().draw().parts

    @cached_property
    def requests(self) -> list[str]:
        """What the page asks of the worker: the first frame, then each button and option.

        Each is tried here, where a mistake in the script can be given its line.
        """
        acts = [[], *(list(events_of([step])) for step in clicks(self.kind))]
        for events in acts:
            self._frame(events)
        return [json.dumps({"figure": self.name, "events": e, "table": bool(e)}) for e in acts]

    @cached_property
    def impossible(self) -> set[str]:
        """The tasks that their own solutions no longer tick."""
        return {task for task in self.tasks if not self.can_be_done(task)}

    def solution(self, task: str) -> list[Event]:
        with self._blaming():
            return list(events_of(self.tasks[task].solution(self.kind())))

    def can_be_done(self, task: str) -> bool:
        """Whether the task's own solution still ticks it. One that breaks down does not."""
        try:
            events = self.solution(task)
            with self._blaming():
                return task in Session(self.kind, self.say).after(events).solved
        except BuildError:
            return False

    def _frame(self, events: list[Event]) -> Frame:
        with self._blaming():
            session = Session(self.kind, self.say).after(events)
            scene = session.figure.draw()
            self._refuse(scene_faults(session.figure, scene))
            if [part.kind for part in scene.parts] != [part.kind for part in self.parts]:
                self._refuse([Fault("every frame must have the same kinds of parts")])
            try:
                frame: Frame = json.loads(session.reply(with_table=True))
            except KeyError as error:  # The scene is drawn, so what is missing is in a label.
                self._refuse([unfilled_gap(str(error.args[0]))])
        return frame

    def _refuse(self, faults: Iterable[Fault]) -> None:
        for cause, pattern in faults:
            raise BuildError(cause, locate(pattern, self.sources) or self._draw)

    @cached_property
    def _draw(self) -> Place:
        return locate("draw", [self.path]) or Place(self.path, 1)

    def _blaming(self) -> AbstractContextManager[None]:
        return blaming(self.course.folder, self._draw)


class Scripts:
    """The course's figures, each loaded when it is first asked for."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.names = sorted(path.stem for path in course.folder.glob("figures/[!_.]*.py"))
        self._loaded: dict[str, Script] = {}
        for name in course.defaults:
            self._require(name, find_key(course.settings, "defaults", name))
        for path in sorted(course.folder.glob("floors/[!.]*.txt")):
            _check_floor(path)
        open_course(course.folder)
        # Facts import figures directly, and must find the course's defaults already set.
        for name in course.defaults:
            self.get(name, Place(course.settings))

    def get(self, name: str, place: Place) -> Script:
        """The figure that an author named at `place`."""
        self._require(name, place)
        if name not in self._loaded:
            self._loaded[name] = Script(self.course, name)
        return self._loaded[name]

    def _require(self, name: str, place: Place) -> None:
        if not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise BuildError("name a figure with Latin letters, digits and `_` only", place)
        if name not in self.names:
            cause = f"there is no figures/{name}.py; the figures are {', '.join(self.names)}"
            raise BuildError(cause, place)


def _check_floor(path: Path) -> None:
    text = read_text(path)
    try:
        GridWorld.from_text(text)
    except FloorError as error:
        rows = re.finditer(r"[^\s/][^\n/]*", text)
        lines = [text.count("\n", 0, row.start()) + 1 for row in rows] or [1]
        raise BuildError(str(error), Place(path, lines[: (error.row or 0) + 1][-1])) from None
