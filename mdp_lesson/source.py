"""Reads the files that authors write, blaming a file and line for whatever is wrong."""

import re
import tomllib
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from mdp_kit import Refusal
from mdp_kit.words import Translator

from .errors import BuildError, Place


def read_text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BuildError("this is not UTF-8; save the file as UTF-8", Place(path, line)) from None
    except OSError as error:
        raise BuildError(f"cannot read this file: {error.strerror}", Place(path)) from None
    if "\0" in text:
        raise BuildError("this is not UTF-8; save the file as UTF-8", Place(path, 1))
    return text


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        line = re.search(r"line (\d+)", where)
        place = Place(path, int(line[1]) if line else len(text.splitlines()))
        raise BuildError(f"this is not valid TOML: {cause}", place) from None


def find(path: Path, *needles: str) -> Place:
    """The line of the last needle, each being looked for after the one before."""
    text, position = read_text(path), 0
    for needle in needles:
        position = max(text.find(needle, position), position)
    return Place(path, text.count("\n", 0, position) + 1)


@contextmanager
def blaming(folder: Path, fallback: Place) -> Iterator[None]:
    """Turn an exception in the course's Python into an error at its deepest line there."""
    try:
        yield
    except BuildError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [Place(Path(frame.filename), frame.lineno) for frame in frames]
        cause = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError):
            places.append(Place(Path(error.filename or ""), error.lineno))
            cause = f"this is not valid Python: {error.msg}"
        elif isinstance(error, Refusal):
            cause = Translator({"en": {}}).plain(error.reason)["en"]
        inside = [place for place in places if place.path.is_relative_to(folder)]
        raise BuildError(cause, inside[-1] if inside else fallback) from None
