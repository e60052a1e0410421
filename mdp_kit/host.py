"""The worker's entry point: answers the page's requests for frames."""

import json
from collections.abc import Iterator
from pathlib import Path

from .book import PACKAGE, load_figure, open_course
from .session import Session
from .warm_up import warm_up
from .words import Translator

_WARM_UP_ROUNDS = 2

_folder = Path(__file__).parents[1] / PACKAGE
_book = json.loads((_folder / "book.json").read_bytes())
_sessions: dict[str, Session] = {}
open_course(_folder)


def handle(request: str) -> str:
    """Apply a figure's queued events and return its new frame. A failure changes nothing."""
    asked = json.loads(request)
    name = asked["figure"]
    session = (_sessions.get(name) or _start(name)).after(asked["events"])
    reply = session.reply(asked["table"])
    _sessions[name] = session
    return reply


def chores() -> Iterator[str]:
    """While nobody waits, play with a spare copy of each figure on the page, a frame at a time."""
    for name in [*_sessions] * _WARM_UP_ROUNDS:
        yield from warm_up(_start(name))


def _start(name: str) -> Session:
    kind = load_figure(name)
    for control, value in _book[name]["defaults"].items():
        kind.set_default(control, value)
    return Session(kind, Translator(_book[name]["catalogs"]))
