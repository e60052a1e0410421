"""Reads the files that authors write, blaming a file and line for whatever is wrong."""

import re
import tomllib
import traceback
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from operator import getitem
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
        lines = text.split("\n")
        line, column = map(int, re.findall(r"\d+", where) or (len(text.splitlines()), 0))
        # Curly quotation marks and no-break spaces look right, so they are named.
        if not (character := lines[line - 1][column - 1 : column]).isascii():
            cause += f", at `{character}` ({unicodedata.name(character, 'not ASCII').lower()})"
        raise BuildError(f"this is not valid TOML: {cause}", Place(path, line)) from None


def find_key(path: Path, *keys: str) -> Place:
    """The line of a valid TOML file that sets a nested key, or else its first line."""
    lines, start = read_text(path).split("\n"), 1
    for end in range(1, len(lines) + 1):
        try:
            reduce(getitem, keys, tomllib.loads("\n".join(lines[:end])))
        except tomllib.TOMLDecodeError:
            continue  # A value runs on to the next line.
        except KeyError:
            start = end + 1
        else:
            return Place(path, start)
    return Place(path, 1)


def explain(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"this is not valid Python: {error.msg}"
    if isinstance(error, Refusal):
        return Translator({"en": {}}).plain(error.reason)["en"]
    return f"{type(error).__name__}: {error}"


@contextmanager
def blaming(folder: Path, fallback: Place) -> Iterator[None]:
    """Turn an exception in the course's Python into an error at its deepest line there."""
    try:
        yield
    except BuildError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [Place(Path(frame.filename), frame.lineno) for frame in frames]
        if isinstance(error, SyntaxError):
            places.append(Place(Path(error.filename or ""), error.lineno))
        # An environment kept inside the course folder holds none of the author's code.
        inside = [place for place in places if folder in (place.path, *place.path.parents[:2])]
        raise BuildError(explain(error), inside[-1] if inside else fallback) from None
