"""The shipped course's figures, run in CPython."""

from functools import cache

from mdp_kit.session import Session, events_of
from mdp_lesson.course import SHIPPED, Course
from mdp_lesson.errors import Place
from mdp_lesson.figures import Scripts


@cache
def script(name):
    """`script("returns").kind` is the figure's class."""
    return Scripts(Course.open(SHIPPED)).get(name, Place(SHIPPED))


def play(name, steps, link=None):
    """The session after a reader has opened `link` and carried out `steps`."""
    values = {control: str(value) for control, value in (link or {}).items()}
    opening = {"kind": "link", "values": values, "settled": False}
    return Session(script(name).kind, script(name).say).after([opening, *events_of(steps)])
