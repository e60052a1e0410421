"""Finds what is wrong with a figure before the painter silently draws it wrong."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple, get_args

import numpy as np

from mdp_kit import Figure, Key, Mark, Panel, Refusal, Role, Scene, Style, Table
from mdp_kit.controls import Control
from mdp_kit.icons import ICONS
from mdp_kit.members import Button, Handler, Result

from .source import explain

_ROLES = get_args(Role)
_COLUMNS = ("x", "y", "w", "h", "r", "size", "angle", "alpha", "at", "until", "text")
_SHAPE = {"mark", "xs", "ys", "closed", "curved", "head", "align", "bold", "halo", "fit", "icon"}
_OPTIONS = {*_COLUMNS, *_SHAPE, *Style.__annotations__}
_RESERVED = {"reset", "cause", "title", "terms", *(n for n in vars(Figure) if n[0] != "_")}


class Fault(NamedTuple):
    cause: str
    pattern: str = "draw"
    """What to look for in the script, to give the author a line."""


def declaration_faults(kind: type[Figure]) -> Iterator[Fault]:
    if not hasattr(kind, "title"):
        yield Fault('a figure needs a title, such as `title = Text("...")`', kind.__name__)
    for name in [*kind.members(Control), *kind.members(Button), *kind.members(Result)]:
        if name in _RESERVED:
            yield Fault(f"every figure has a `{name}` already; choose another name", name)
    for name, control in kind.members(Control).items():
        try:
            control.parse(str(control.default))
        except Refusal as refusal:
            yield Fault(f"`{name}` cannot start at {control.default!r}. {explain(refusal)}", name)


def scene_faults(figure: Figure, scene: Scene) -> Iterator[Fault]:
    if not isinstance(scene, Scene):
        yield Fault(f"`draw` must return a Scene, not {type(scene).__name__}")
    if not callable(scene.table) or not isinstance(scene.table(), Table):
        yield Fault("a scene's `table` is a function that returns a Table", "table")
    for name in figure.members(Result):
        if isinstance(value := getattr(figure, name), float) and not np.isfinite(value):
            yield Fault(f"`{name}` is {value}; a result with no answer is None", name)
    for panel in (part for part in scene.parts if isinstance(part, Panel)):
        for mark in panel.marks:
            yield from _mark_faults(mark)
        for key in panel.legend:
            yield from _unknown("colour", key.colour, _ROLES)
            if isinstance(key, Key):
                yield from _unknown("icon", key.icon, ICONS)
        for target in panel.targets:
            yield from _unknown("mode", target["mode"], ("tap", "drag", "paint"))
            if (name := target["name"]) not in figure.members(Handler):
                yield Fault(
                    f"the target `{name}` needs a `@gesture` method of that name", re.escape(name)
                )


def unfilled_gap(name: str) -> Fault:
    cause = f"this label's gap {{{name}}} is not filled; add .format({name}=...)"
    return Fault(cause, rf".*\{{{re.escape(name)}[:}}].*")


def _mark_faults(mark: Mark) -> Iterator[Fault]:
    if not isinstance(mark, dict):
        yield Fault(f"a panel holds marks, such as `rect(...)`, not a {type(mark).__name__}")
    for option in sorted(mark.keys() - _OPTIONS):
        yield from _unknown("option", option, Style.__annotations__)
    for option in ("fill", "stroke"):
        yield from _unknown("colour", mark.get(option) or "ink", _ROLES)
    yield from _unknown("icon", mark.get("icon", "dot"), ICONS)
    for name in ("x", "y", "w", "h", "r", "xs", "ys"):
        if not np.isfinite(mark.get(name, 0)).all():
            yield Fault(f"the `{name}` of a `{mark['mark']}` is not a finite number")
    columns = {name: mark[name] for name in _COLUMNS if np.ndim(mark.get(name, 0)) == 1}
    if len({len(column) for column in columns.values()} - {1}) > 1:
        lengths = ", ".join(f"{name} has {len(column)}" for name, column in columns.items())
        yield Fault(f"the arrays of a `{mark['mark']}` differ in length: {lengths}")


def _unknown(what: str, name: Any, known: Collection[str]) -> Iterator[Fault]:
    if not isinstance(name, str) or name not in known:
        yield Fault(
            f"there is no {what} `{name}`; use one of {', '.join(known)}", re.escape(str(name))
        )
