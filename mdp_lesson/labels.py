"""Finds the translation of every label, and fails the build where one is missing."""

import ast
import json
from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from jinja2 import Environment, nodes

import mdp_kit
from mdp_kit.words import Catalogs

from .course import Course
from .errors import BuildError, Place
from .source import find_key, read_text, read_toml
from .syntax import nodes_of

SOURCE_LANGUAGE = "en"
_INTERFACE = "interface"
_LISTED = 12
_HERE = Path(__file__).parent


class Use(NamedTuple):
    """One label in the source, with the languages that it gives inline."""

    source: str
    place: Place
    inline: frozenset[str | None] = frozenset()


def interface_catalogs(course: Course) -> Catalogs:
    """The words of the page around the lesson, which the course may extend or reword."""
    return _catalogs(course, _INTERFACE, [*_template_uses(), *_kit_uses()])


def script_catalogs(course: Course, sources: list[Path], in_lab: bool = False) -> Catalogs:
    """The labels of a script, then of the neighbours and the kit that it draws with."""
    layers = [
        _catalogs(course, _INTERFACE, _kit_uses(in_lab)),
        *(_catalogs(course, _name(path), _python_uses(path)) for path in reversed(sources)),
    ]
    return {
        lang: {source: words for layer in layers for source, words in layer[lang].items()}
        for lang in course.languages
    }


def add_blanks(course: Course) -> dict[Path, int]:
    """Append an empty entry for each label that has none, and count what each file still lacks."""
    scripts = [*course.folder.glob("figures/[!.]*.py"), *course.folder.glob("exercises/[!.]*.py")]
    uses = {_name(path): _python_uses(path) for path in sorted(scripts)}
    uses[_INTERFACE] = [*_template_uses(), *_kit_uses(in_lab=True)]
    counts = {}
    for lang, name in product(course.languages, uses):
        path = _own_file(course, lang, name)
        if missing := _missing(uses[name], lang, _known(course, lang, name)):
            counts[path], listed = len(missing), _read(path)
            if blanks := _blanks(source for source in missing if source not in listed):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("a", encoding="utf-8") as file:
                    print(blanks if file.tell() else blanks.lstrip(), file=file)
    return counts


def _catalogs(course: Course, name: str, uses: list[Use]) -> Catalogs:
    catalogs: Catalogs = {}
    for lang in course.languages:
        known = _known(course, lang, name)
        if missing := _missing(uses, lang, known):
            cause = (
                f"a label has no `{lang}` translation in {_own_file(course, lang, name)}:"
                f"{_blanks(list(missing)[:_LISTED])}\n"
                f'To add an entry for all that are missing: mdp-lesson labels "{course.folder}"'
            )
            place = next(iter(missing.values()))
            in_interface = find_key(course.settings, "languages", lang)
            raise BuildError(cause, in_interface if name == _INTERFACE else place)
        catalogs[lang] = {use.source: known[use.source] for use in uses if use.source in known}
    return catalogs


def _name(script: Path) -> str:
    """An exercise's labels have a folder of their own, since a figure may share its name."""
    return f"exercises/{script.stem}" if script.parent.name == "exercises" else script.stem


def _own_file(course: Course, lang: str, name: str) -> Path:
    return course.folder / lang / "labels" / f"{name}.toml"


def _known(course: Course, lang: str, name: str) -> dict[str, str]:
    built_in = sorted(_HERE.glob(f"locales/{lang}/*.toml")) if name == _INTERFACE else []
    files = map(_read, [*built_in, _own_file(course, lang, name)])
    return {source: words for file in files for source, words in file.items() if words.strip()}


def _missing(uses: list[Use], lang: str, known: dict[str, str]) -> dict[str, Place]:
    missing: dict[str, Place] = {}
    for use in uses:
        if lang != SOURCE_LANGUAGE and lang not in use.inline and use.source not in known:
            missing.setdefault(use.source, use.place)
    return missing


def _blanks(sources: Iterable[str]) -> str:
    return "".join(f'\n{json.dumps(source, ensure_ascii=False)} = ""' for source in sources)


def _read(path: Path) -> dict[str, str]:
    entries = read_toml(path) if path.exists() else {}
    for source, words in entries.items():
        if not isinstance(words, str):
            cause = 'write a label as "English" = "translation", each in quotation marks'
            raise BuildError(cause, find_key(path, source))
        if words.strip() and _gaps(words) != _gaps(source):
            raise _other_gaps(source, find_key(path, source))
    return entries


def _other_gaps(source: str, place: Place) -> BuildError:
    return BuildError(f'the translation of "{source}" must have the same {{gaps}} as it', place)


def _gaps(template: str) -> set[str] | None:
    try:
        return {name for _, name, _, _ in Formatter().parse(template) if name is not None}
    except ValueError:
        return None


def _python_uses(path: Path) -> list[Use]:
    return [
        _use(node, Place(path, node.lineno))
        for node in nodes_of(path)
        if isinstance(node, ast.Call) and _is_text(node.func)
    ]


def _is_text(function: ast.expr) -> bool:
    return getattr(function, "id", getattr(function, "attr", "")) == "Text"


def _use(call: ast.Call, place: Place) -> Use:
    match call.args:
        case [ast.Constant(str(source))] if _gaps(source) is not None:
            for inline in (keyword.value for keyword in call.keywords):
                if isinstance(inline, ast.Constant) and _gaps(str(inline.value)) != _gaps(source):
                    raise _other_gaps(source, place)
            return Use(source, place, frozenset(keyword.arg for keyword in call.keywords))
    cause = 'write Text("...") with a plain string, and fill its {gaps} with .format()'
    raise BuildError(cause, place)


@cache
def _kit_uses(in_lab: bool = False) -> list[Use]:
    modules = sorted(Path(mdp_kit.__file__).parent.glob("**/*.py" if in_lab else "*.py"))
    return [use for path in modules for use in _python_uses(path)]


@cache
def _template_uses() -> list[Use]:
    return [
        Use(call.args[0].as_const(), Place(path, call.lineno))
        for path in sorted(_HERE.glob("templates/**/*.html"))
        for call in Environment().parse(read_text(path)).find_all(nodes.Call)
        if isinstance(call.node, nodes.Name) and call.node.name == "t"
    ]
