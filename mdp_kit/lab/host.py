"""The entry point of the worker that runs readers' code."""

import json
import sys
from pathlib import Path
from random import Random

from ..book import PACKAGE, load_class, open_course
from ..frame import encode, render
from ..words import Translator
from .check import Check
from .comparison import Comparison
from .exercise import Exercise
from .program import Program
from .scratch import run_scratch, world_names

_folder = Path(__file__).parents[2] / PACKAGE
_catalogs = json.loads((_folder / "lab.json").read_bytes())
open_course(_folder)


def handle(request: str) -> str:
    """Run one cell. The shapes are `Request` and `Reply` in the shell's `lab/runner.ts`."""
    asked = json.loads(request)
    kind, _, name = asked["cell"].partition(".")
    code, room, say = asked["code"], asked["room"], Translator(_catalogs[asked["cell"]])
    frame = None
    if kind == "scratch":
        names = world_names(asked["controls"])
        report = run_scratch(Program(code, sys.stdout, room, **names), room)
    else:
        exercise = load_class("exercises", name, Exercise)()
        report = Check(exercise, name, Program(code, sys.stdout, room), Random()).report()
        frame = render(Comparison(exercise, report.answers), say, with_table=True)
    reply = {
        "outcome": report.outcome,
        "verdict": say.html(report.verdict),
        "finding": report.finding,
        "line": report.line,
        "texts": report.texts,
        "frame": frame,
    }
    return encode(reply, say)
