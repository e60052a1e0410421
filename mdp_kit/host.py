"""The worker's entry point: answers the page's requests for frames."""

import json
from pathlib import Path

from .book import PACKAGE, load_figure, open_course
from .session import Session
from .words import Translator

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


def _start(name: str) -> Session:
    kind = load_figure(name)
    for control, value in _book[name]["defaults"].items():
        kind.set_default(control, value)
    return Session(kind, Translator(_book[name]["catalogs"]))
