"""Opens a course folder's Python, in the same way at build time and in the browser."""

import sys
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from mdp_core import GridWorld

from .figure import Figure

T = TypeVar("T")

PACKAGE = "course"
"""The name under which the folder is imported, so that its scripts can import each other."""


def open_course(folder: Path) -> None:
    """Make `folder` the course, and forget any earlier one."""
    stale = [name for name in sys.modules if name.partition(".")[0] == PACKAGE]
    for name in stale:
        del sys.modules[name]
    if PACKAGE in stale:  # The worker opens one course, and this call imports much.
        invalidate_caches()
    sys.modules[PACKAGE] = ModuleType(PACKAGE)
    sys.modules[PACKAGE].__path__ = [str(folder)]


def load_floor(name: str) -> GridWorld:
    """The world drawn in the course's `floors/NAME.txt`."""
    path = Path(sys.modules[PACKAGE].__path__[0], "floors", f"{name}.txt")
    return GridWorld.from_text(path.read_text(encoding="utf-8-sig"))


def load_figure(name: str) -> type[Figure]:
    """The figure class in the course's `figures/NAME.py`."""
    return load_class("figures", name, Figure)


def load_class(folder: str, name: str, base: type[T]) -> type[T]:
    """The one subclass of `base` that the course's `FOLDER/NAME.py` defines."""
    script = import_module(f"{PACKAGE}.{folder}.{name}")
    kinds = [
        kind
        for kind in vars(script).values()
        if isinstance(kind, type) and issubclass(kind, base) and kind.__module__ == script.__name__
    ]
    if len(kinds) != 1:
        wanted = f"one subclass of {base.__name__}"
        raise TypeError(f"{folder}/{name}.py must define {wanted}, not {len(kinds)}")
    return kinds[0]
