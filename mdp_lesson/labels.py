"""Finds the translation of every label, and fails the build where one is missing."""

import ast
import json
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from jinja2 import Environment, nodes

import mdp_kit
from mdp_kit.words import Catalogs

from .course import Course
from .errors import BuildError, Place
from .source import blaming, find, read_text, read_toml

SOURCE_LANGUAGE = "en"
_HERE = Path(__file__).parent


class Use(NamedTuple):
    """One label in the source, with the languages that it gives inline."""

    source: str
    place: Place
    inline: frozenset[str | None] = frozenset()


def interface_catalogs(course: Course) -> Catalogs:
    """The words of the page around the lesson, which the course may extend or reword."""
    return _catalogs(course, "interface", [*_template_uses(), *_kit_uses()])


def script_catalogs(course: Course, script: Path) -> Catalogs:
    """The labels of one of the course's scripts, and of the kit and helpers that it draws with."""
    helpers = sorted(script.parent.glob("_*.py"))
    with blaming(course.folder, Place(script)):
        layers = [
            _catalogs(course, "interface", _kit_uses()),
            *(_catalogs(course, path.stem, _python_uses(path)) for path in [*helpers, script]),
        ]
    return {
        lang: {source: words for layer in layers for source, words in layer[lang].items()}
        for lang in course.languages
    }


def _catalogs(course: Course, name: str, uses: Iterable[Use]) -> Catalogs:
    uses = list(uses)
    catalogs: Catalogs = {}
    for lang in course.languages:
        own = course.folder / lang / "labels" / f"{name}.toml"
        built_in = sorted(_HERE.glob(f"locales/{lang}/*.toml")) if name == "interface" else []
        known = {key: words for path in [*built_in, own] for key, words in _read(path).items()}
        missing = [use for use in uses if use.source not in known and lang not in use.inline]
        if missing and lang != SOURCE_LANGUAGE:
            sources = dict.fromkeys(json.dumps(use.source, ensure_ascii=False) for use in missing)
            lines = "".join(f'\n{source} = ""' for source in sources)
            cause = f"a label has no `{lang}` translation; add to {own}:{lines}"
            raise BuildError(cause, missing[0].place)
        catalogs[lang] = {use.source: known[use.source] for use in uses if use.source in known}
    return catalogs


def _read(path: Path) -> dict[str, str]:
    entries = read_toml(path) if path.exists() else {}
    for source, words in entries.items():
        if not isinstance(words, str) or not words.strip():
            raise BuildError(f'the label "{source}" needs a translation', find(path, source))
        if _gaps(words) != _gaps(source):
            cause = f'the translation of "{source}" must have the same {{gaps}} as the original'
            raise BuildError(cause, find(path, source))
    return entries


def _gaps(template: str) -> set[str] | None:
    try:
        return {name for _, name, _, _ in Formatter().parse(template) if name is not None}
    except ValueError:
        return None


def _python_uses(path: Path) -> list[Use]:
    return [
        Use(source, Place(path, line), inline)
        for source, line, inline in _text_calls(read_text(path), str(path))
    ]


@cache
def _text_calls(code: str, filename: str) -> list[tuple[str, int, frozenset[str | None]]]:
    calls = []
    for node in ast.walk(ast.parse(code, filename)):
        match node:
            case ast.Call(func=ast.Name("Text"), args=[ast.Constant(str(source))]):
                calls.append((source, node.lineno, frozenset(k.arg for k in node.keywords)))
            case ast.Call(func=ast.Name("Text")):
                cause = 'write Text("…") with a plain string, and fill its {gaps} with .format()'
                raise BuildError(cause, Place(Path(filename), node.lineno))
    return sorted(calls, key=lambda call: call[1])


def _kit_uses() -> Iterator[Use]:
    for path in sorted(Path(mdp_kit.__file__).parent.glob("*.py")):
        yield from _python_uses(path)


@cache
def _template_uses() -> list[Use]:
    return [
        Use(call.args[0].as_const(), Place(path, call.lineno))
        for path in sorted(_HERE.glob("templates/**/*.html"))
        for call in Environment().parse(read_text(path)).find_all(nodes.Call)
        if isinstance(call.node, nodes.Name) and call.node.name == "t"
    ]
