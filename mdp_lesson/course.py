"""A course folder and its settings in `course.toml`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .errors import BuildError, Place
from .source import find, read_toml

FORMAT = 1
SHIPPED = Path(__file__).parent / "course"


@dataclass(frozen=True)
class Course:
    folder: Path
    id: str
    """Keeps this course's stored progress apart from that of others on the same host."""
    pages: list[str]
    languages: dict[str, str]
    """Each language's own name, by code."""
    title: dict[str, str]
    defaults: dict[str, dict[str, Any]]
    """By figure, the controls that start at another value than their script gives."""

    @property
    def settings(self) -> Path:
        return self.folder / "course.toml"

    @classmethod
    def open(cls, folder: Path) -> "Course":
        folder = folder.resolve()
        path = folder / "course.toml"
        if not path.is_file():
            raise BuildError("this is not a course folder: it has no course.toml", Place(folder))
        settings = {"defaults": {}, **read_toml(path)}
        if settings.pop("format", None) != FORMAT:
            cause = f"this release reads courses that say `format = {FORMAT}`"
            raise BuildError(cause, find(path, "format ="))
        _check(settings, path)
        return cls(folder, **settings)


def _check(settings: dict[str, Any], path: Path) -> None:
    def is_name(value: Any) -> bool:
        return isinstance(value, str) and re.fullmatch(r"[\w-]+", value) is not None

    def is_table(value: Any, entries: type) -> bool:
        return isinstance(value, dict) and all(isinstance(v, entries) for v in value.values())

    pages, languages, title = (settings.get(key) for key in ("pages", "languages", "title"))
    rules = {
        "id": (is_name(settings.get("id")), "a name made of letters, digits and dashes"),
        "pages": (
            isinstance(pages, list)
            and all(map(is_name, pages))
            and 0 < len(set(pages)) == len(pages),
            'a list of different page names, such as ["index", "lab"]',
        ),
        "languages": (
            languages and is_table(languages, str) and all(map(is_name, languages)),
            'a table of codes and names, such as en = "English"',
        ),
        "title": (
            title and is_table(title, str) and all(code in title for code in languages or ()),
            "a table with a title for each language",
        ),
        "defaults": (is_table(settings["defaults"], dict), "tables such as [defaults.returns]"),
    }
    for key in settings.keys() - rules.keys():
        cause = f"there is no setting `{key}`; the settings are format, {', '.join(rules)}"
        raise BuildError(cause, find(path, key))
    for key, (holds, expected) in rules.items():
        if not holds:
            heading = f"[{key}" if key in ("languages", "title", "defaults") else f"\n{key}"
            raise BuildError(f"`{key}` must be {expected}", find(path, heading, key))
