"""The one error that the command line shows as a sentence instead of a traceback."""

from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """A file, and a line in it when one is to blame."""

    path: Path
    line: int | None = None

    def __str__(self) -> str:
        return str(self.path) if self.line is None else f"{self.path}:{self.line}"


class BuildError(Exception):
    """Something that the author or their machine must put right."""

    def __init__(self, cause: str, place: Place | None = None) -> None:
        super().__init__(cause if place is None else f"{place}: {cause}")
