"""Runs a reader's code, and puts back whatever it changed in the interpreter."""

import ast
import builtins
import io
import math
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import numpy as np

import mdp_core

from .faults import FILE, Fault, explain

_SHARED = (builtins, sys, math, random, np, np.linalg, mdp_core)
"""A slip such as `np.zeros = 3` must not outlast its run."""
_RESERVE = 4 << 20
"""Bytes held back, so that there is room to report a MemoryError."""


class Console(io.TextIOBase):
    """Passes output on as it is printed and keeps a copy, up to `room` characters of each."""

    def __init__(self, screen: TextIO, room: int) -> None:
        self._screen, self._room = screen, room
        self._kept, self._unshown, self._dropped = "", room, 0

    def write(self, text: str) -> int:
        self._kept += text[: self._room - len(self._kept)]
        if shown := text[: self._unshown]:
            self._unshown -= len(shown)
            self._screen.write(shown)
        elif text:
            # The worker holds back the end of a burst until more comes, so keep up a trickle.
            self._dropped += 1
            if self._dropped % 500 == 0:
                self._screen.write("…")
        return len(text)

    def take(self) -> str:
        """What was printed since this was last asked."""
        kept, self._kept = self._kept, ""
        return kept


class Program:
    """One run of a reader's code, which starts with only `np` and the given names."""

    def __init__(self, code: str, screen: TextIO, room: int, **names: Any) -> None:
        self.code = code
        self.console = Console(screen, room)
        self.names = {"__name__": "__main__", "np": np, "exit": sys.exit, "quit": sys.exit, **names}

    def execute(self) -> Any:
        """Run the code from the top, and return the value of its last line if it has one."""
        tree = ast.parse(self.code, FILE)
        last = ast.Expression(ast.Constant(None, lineno=1, col_offset=0))
        match tree.body:
            case [*statements, ast.Expr(value)]:
                tree.body, last.body = statements, value
        exec(compile(tree, FILE, "exec", dont_inherit=True), self.names)
        return eval(compile(last, FILE, "eval", dont_inherit=True), self.names)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Whatever is raised in here comes out as a `Fault`."""
        saved = [(vars(module), dict(vars(module))) for module in _SHARED]
        depth, reserve = sys.getrecursionlimit(), bytearray(_RESERVE)
        try:
            with np.errstate(), np.printoptions(), warnings.catch_warnings():
                sys.stdin, sys.stdout, sys.stderr = io.StringIO(), self.console, self.console
                try:
                    yield
                finally:
                    del reserve
                    for names, originals in saved:
                        names.update(originals)
                    sys.setrecursionlimit(depth)
        except Fault:
            raise
        except BaseException as error:
            raise explain(error, self.code) from None
        finally:
            self.names.clear()
