"""One reader's use of one figure: events go in, and a frame comes out."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any

from .controls import Choice, Control, Field, Refusal
from .figure import Figure
from .frame import Frame, encode, render
from .members import Button, Gesture, Handler, Move, Result, Step, Task
from .words import Text, Translator, sentences

Event = dict[str, Any]
"""Its shape is `FigureEvent` in the shell's `figure/frame.ts`."""

MOVES_KEPT = 100


class Session:
    """Holds the state between requests, and decides when a task has been done."""

    def __init__(self, kind: type[Figure], say: Translator) -> None:
        self.kind, self.say = kind, say
        self.figure = kind()
        self.moves: list[Move] = []
        self.holding: set[str] | None = None
        self.at_rest = self.figure
        self.solved: list[str] = []
        self.notices: list[Text] = []
        self.rejected: list[str] = []
        self.drafts: dict[str, Text] = {}
        """Fields that hold refused text, with the reason. It stays until they get a new value."""

    def after(self, events: Iterable[Event]) -> "Session":
        """The session once `events` have happened. This one is left as it was."""
        session = copy(self)
        session.figure = copy(self.figure)
        session.figure.cause = None
        session.solved = []
        for event in events:
            session._apply(event)
        return session

    def reply(self, with_table: bool) -> str:
        """The frame of the present state, and what became of the latest events, as JSON."""
        frame: Frame = render(self.figure, self.say, with_table)
        frame["slots"]["notice"] = self.say.html(sentences(*self.notices))
        return encode({**frame, "solved": self.solved, "rejected": self.rejected}, self.say)

    def _apply(self, event: Event) -> None:
        self.notices, self.rejected = [], []
        if event["kind"] == "link":
            self._open(event["values"])
            return
        name, figure = event["name"], copy(self.figure)
        try:
            if event["kind"] == "set":
                self._set(figure, name, event["value"])
            elif event["kind"] == "press":
                figure.press(name)
            else:
                figure.members(Handler)[name].function(figure, Gesture(**event["gesture"]))
        except Refusal as refusal:
            self.notices, self.rejected = [refusal.reason], [name]
            if name in figure.members(Field):
                self.drafts = {**self.drafts, name: refusal.reason}
            self._keep_drafts(figure, name)
            return
        self.drafts = {field: why for field, why in self.drafts.items() if field != name}
        self._keep_drafts(figure, name)
        figure.cause = name
        self.figure = figure
        if event["settled"]:
            self._judge()

    def _keep_drafts(self, figure: Figure, cause: str) -> None:
        """Go on refusing each other field whose value is the same in `figure`."""
        self.drafts = {
            name: reason
            for name, reason in self.drafts.items()
            if getattr(figure, name) == getattr(self.figure, name)
        }
        others = [name for name in self.drafts if name != cause]
        self.rejected += others
        self.notices += [self.drafts[name] for name in others]

    @staticmethod
    def _set(figure: Figure, name: str, typed: str) -> None:
        value = figure.members(Control)[name].parse(typed)
        if value != getattr(figure, name):
            setattr(figure, name, value)
            figure.changed(name)

    def _open(self, values: dict[str, str]) -> None:
        """Start afresh from a link. Resetting is opening the empty link."""
        previous = self.figure
        self.figure = self.at_rest = self.kind()
        self.moves, self.holding, self.drafts = [], None, {}
        for name, typed in values.items():
            try:
                if name not in self.kind.members(Control):
                    raise Refusal(Text("This figure has no such control."))
                setattr(self.figure, name, typed)
            except Refusal as refusal:
                notice = Text("The link’s setting {setting} was ignored.")
                setting = f"{name}={typed}"
                setting = setting if len(setting) <= 40 else setting[:39] + "…"
                self.notices += [notice.format(setting=setting), refusal.reason]
        self.figure.opened(previous)

    def _judge(self) -> None:
        """Tick the tasks that this move made true. What a link made true does not count."""
        figure = self.figure
        before = self._true_of(self.at_rest) if self.holding is None else self.holding
        results = {name: getattr(figure, name) for name in figure.members(Result)}
        move = Move(cause=figure.cause, **figure.settings(), **results)
        self.moves = [*self.moves[1 - MOVES_KEPT :], move]
        self.holding = self._true_of(figure)
        self.solved += sorted(self.holding - before)

    def _true_of(self, figure: Figure) -> set[str]:
        tasks = figure.members(Task)
        return {name for name, task in tasks.items() if task.function(figure, self.moves)}


def clicks(kind: type[Figure]) -> list[Step]:
    """Each button of a figure, and each option of its choices."""
    choices = kind.members(Choice)
    options: list[Step] = [{name: option} for name in choices for option in choices[name].options]
    return [*kind.members(Button), *options]


def events_of(steps: Iterable[Step]) -> Iterator[Event]:
    """The events that the page would send for a script of steps."""
    for step in steps:
        if isinstance(step, str):
            yield {"kind": "press", "name": step, "settled": True}
        elif isinstance(step, tuple):
            name, gesture = step
            settled = gesture.phase not in ("down", "move")
            yield {
                "kind": "gesture",
                "name": name,
                "gesture": gesture._asdict(),
                "settled": settled,
            }
        else:
            for name, value in step.items():
                yield {"kind": "set", "name": name, "value": str(value), "settled": True}
