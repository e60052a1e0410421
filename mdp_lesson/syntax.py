"""Reads a course's Python without running it: what it imports, and where a word stands."""

import ast
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from .errors import BuildError, Place
from .source import blaming, read_text

_IN_THE_BROWSER = {"numpy", "mdp_core", "mdp_kit", *sys.stdlib_module_names}


def nodes_of(path: Path) -> list[ast.AST]:
    with blaming(path, Place(path, 1)):
        return _nodes(read_text(path), str(path))


@lru_cache(maxsize=200)
def _nodes(code: str, filename: str) -> list[ast.AST]:
    return sorted(ast.walk(ast.parse(code, filename)), key=lambda node: getattr(node, "lineno", 0))


def with_neighbours(script: Path) -> list[Path]:
    """The script, then the files beside it that it imports, directly or not."""
    paths = [script]
    for path in paths:
        for module, line in _imports(path):
            neighbour = path.with_name(f"{module.removeprefix('.')}.py")
            if module.startswith(".") and neighbour.is_file() and neighbour not in paths:
                paths.append(neighbour)
            elif not module.startswith(".") and module not in _IN_THE_BROWSER:
                cause = (
                    f"the browser's Python has no `{module}`; a figure may import numpy, mdp_core, "
                    "mdp_kit, the standard library, and a neighbour as `from .NAME import ...`"
                )
                raise BuildError(cause, Place(path, line))
    return paths


def locate(pattern: str, paths: list[Path]) -> Place | None:
    """The first string, keyword or newly defined name that matches `pattern`."""
    for path in paths:
        for node in nodes_of(path):
            match node:
                case (
                    ast.Constant(str(name))
                    | ast.keyword(str(name))
                    | ast.FunctionDef(name)
                    | ast.ClassDef(name)
                    | ast.Name(name, ast.Store())
                ) if re.fullmatch(pattern, name):
                    return Place(path, node.lineno)
    return None


def _imports(path: Path) -> Iterator[tuple[str, int]]:
    for node in nodes_of(path):
        match node:
            case ast.ImportFrom(module=str(module), level=level):
                yield "." * level + module.partition(".")[0], node.lineno
            case ast.ImportFrom(names=names):
                yield from ((f".{alias.name}", node.lineno) for alias in names)
            case ast.Import(names=names):
                yield from ((alias.name.partition(".")[0], node.lineno) for alias in names)
