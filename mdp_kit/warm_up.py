"""A browser compiles code when it first runs, which would slow a reader's first acts."""

from collections.abc import Iterator

from .controls import Slider
from .members import Gesture, Handler
from .session import Session, clicks, events_of


def warm_up(session: Session) -> Iterator[str]:
    """The replies to one use of each button, option, slider and target. `session` is left as is."""
    sliders = session.kind.members(Slider)
    slides = [{name: each.nearest((each.low + each.high) / 2)} for name, each in sliders.items()]
    arrows = [(target, Gesture("arrow", dx=1)) for target in session.kind.members(Handler)]
    for event in events_of([*clicks(session.kind), *slides, *arrows]):
        session = session.after([event])
        yield session.reply(with_table=False)
