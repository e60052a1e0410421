"""The scratch cell: any code, with a figure's world at hand."""

from collections.abc import Mapping
from typing import Any

import mdp_core

from ..words import Text
from .faults import Fault
from .outcomes import outcome_table
from .program import Program
from .report import Report

NUMBERS = ("slip", "gamma", "step", "dock", "stairs")
CONTROLS = ("map", *NUMBERS)
"""What a figure must have to lend its world."""


def world_names(controls: Mapping[str, str]) -> dict[str, Any]:
    """The names that the cell starts with."""
    world = mdp_core.GridWorld.from_text(controls["map"])
    mdp = world.mdp(**{name: float(controls[name]) for name in NUMBERS})
    return {"mdp_core": mdp_core, "world": world, "mdp": mdp, "P": outcome_table(mdp)}


def run_scratch(program: Program, room: int) -> Report:
    try:
        with program.running():
            value = program.execute()
            shown = "" if value is None else repr(value)[:room]
    except Fault as fault:
        return Report.of(fault, printed=program.console.take())
    texts = {"printed": program.console.take(), "value": shown}
    return Report("ran", Text("The code ran to its end."), texts=texts)
