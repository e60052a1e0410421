"""A course folder and its settings in `course.toml`."""

import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from .errors import BuildError, Place
from .source import find_key, read_toml

FORMAT = 1
SHIPPED = Path(__file__).parent / "course"
APPENDICES = ("notation", "glossary")
"""Documents that close every page, if the course has them."""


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
    omit: list[str]
    """The ids of sections, figures and other blocks to leave out."""

    @property
    def settings(self) -> Path:
        return self.folder / "course.toml"

    @classmethod
    def open(cls, folder: Path) -> "Course":
        folder = folder.resolve()
        path = folder / "course.toml"
        if not path.is_file():
            raise BuildError("this is not a course folder: it has no course.toml", Place(folder))
        settings = {"defaults": {}, "omit": [], **read_toml(path)}
        if settings.pop("format", None) != FORMAT:
            cause = f"this release reads courses that start with exactly `format = {FORMAT}`"
            raise BuildError(cause, find_key(path, "format"))
        _check(settings, path)
        return cls(folder, **settings)


def _check(settings: dict[str, Any], path: Path) -> None:
    def are_names(value: Any) -> bool:
        return isinstance(value, list) and all(
            isinstance(name, str) and re.fullmatch(r"[^\W_][\w-]*", name) for name in value
        )

    def is_table(value: Any, entries: type) -> bool:
        return isinstance(value, dict) and all(isinstance(v, entries) for v in value.values())

    pages, languages, title = (settings.get(key, []) for key in ("pages", "languages", "title"))
    rules = {
        "id": (are_names([settings.get("id")]), "a name made of letters, digits and dashes"),
        "pages": (
            are_names(pages) and 0 < len({page.lower() for page in pages}) == len(pages),
            'a list of different page names, such as ["index", "lab"]',
        ),
        "omit": (are_names(settings["omit"]), 'a list of ids, such as ["sec-shaping"]'),
        "languages": (
            languages and is_table(languages, str) and are_names(list(languages)),
            'a table of codes and names, such as en = "English"',
        ),
        "title": (title and is_table(title, str), "a table with a title for each language"),
        "defaults": (is_table(settings["defaults"], dict), "tables such as [defaults.returns]"),
    }
    for key in sorted(settings.keys() - rules.keys()):
        cause = f"there is no setting `{key}`; the settings are format, {', '.join(rules)}"
        raise BuildError(cause, find_key(path, key))
    # TOML files a key under the last [heading] above it, however far up that is.
    for table, key in product(("languages", "title"), ("pages", "omit")):
        if isinstance(settings.get(table), dict) and key in settings[table]:
            raise BuildError(f"move `{key}` above the first [heading]", find_key(path, table, key))
    for key, (holds, expected) in rules.items():
        if not holds:
            raise BuildError(f"`{key}` must be {expected}", find_key(path, key))
    for code in languages:
        for table in ("languages", "title"):
            if not settings[table].get(code, "").strip():
                raise BuildError(f"`{table}` needs an entry for `{code}`", find_key(path, table))
        if code == "both":
            cause = "`both` means all languages at once; choose another code"
            raise BuildError(cause, find_key(path, "languages", code))
    for page in pages:
        if page.lower() in (*APPENDICES, "licences") or page.lower().startswith("fig-"):
            cause = f"the site uses the name `{page}` itself; give the page another"
            raise BuildError(cause, find_key(path, "pages"))
