"""Runs a course's figure scripts in CPython: first frames, and proofs that tasks can be done."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from mdp_core import GridWorld
from mdp_kit import Choice
from mdp_kit.book import load_figure, open_course
from mdp_kit.controls import Control
from mdp_kit.frame import Frame
from mdp_kit.members import Button, Result, Step, Task
from mdp_kit.scene import Part
from mdp_kit.session import Event, Session, events_of
from mdp_kit.words import Translator

from .course import Course
from .errors import BuildError, Place
from .labels import script_catalogs
from .source import blaming, find, read_text


class Script:
    """One figure of the course."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self.path = course.folder / "figures" / f"{name}.py"
        self.defaults = course.defaults.get(name, {})
        self.say = Translator(script_catalogs(course, self.path))
        with blaming(course.folder, Place(self.path, 1)):
            self.kind = load_figure(name)
        for control, value in self.defaults.items():
            with blaming(course.settings, find(course.settings, f"defaults.{name}", control)):
                self.kind.set_default(control, value)
        self.controls = self.kind.members(Control)
        self.buttons = self.kind.members(Button)
        self.results = self.kind.members(Result)
        self.tasks = self.kind.members(Task)

    @cached_property
    def preview(self) -> Frame:
        """The frame that the page shows until Python has loaded."""
        with self._blaming():
            frame: Frame = json.loads(Session(self.kind, self.say).reply(with_table=True))
        return frame

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        with self._blaming():
            return self.kind().draw().parts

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

    def requests(self) -> Iterator[str]:
        """What the page asks of the worker: the first frame, then each button and option."""
        choices = self.kind.members(Choice)
        options: list[Step] = [{name: o} for name in choices for o in choices[name].options]
        for steps in [[], *([step] for step in [*self.buttons, *options])]:
            events = list(events_of(steps))
            yield json.dumps({"figure": self.name, "events": events, "table": bool(steps)})

    def _blaming(self) -> Any:
        return blaming(self.course.folder, Place(self.path, 1))


class Scripts:
    """The course's figures, each loaded when it is first asked for."""

    def __init__(self, course: Course) -> None:
        self.course = course
        self.names = sorted(path.stem for path in course.folder.glob("figures/[!_.]*.py"))
        self._loaded: dict[str, Script] = {}
        for name in course.defaults:
            self._require(name, find(course.settings, f"defaults.{name}"))
        for path in sorted(course.folder.glob("floors/[!.]*.txt")):
            with blaming(course.folder, Place(path)):
                GridWorld.from_text(read_text(path))
        open_course(course.folder)

    def get(self, name: str, place: Place) -> Script:
        """The figure that an author named at `place`."""
        self._require(name, place)
        if name not in self._loaded:
            self._loaded[name] = Script(self.course, name)
        return self._loaded[name]

    def _require(self, name: str, place: Place) -> None:
        if name not in self.names:
            cause = f"there is no figures/{name}.py; the figures are {', '.join(self.names)}"
            raise BuildError(cause, place)
