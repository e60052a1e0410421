"""A solved floor in words, and as a table."""

from mdp_core import Episodes
from mdp_kit import ARROWS, Table, Text, floor_table, number, sentences

from ._floor_board import brief
from ._floor_experiment import Solved


def summary(floor: Solved) -> Text:
    world = floor.world
    rows, cols = world.shape
    worth = Text("A floor of {rows} by {cols} cells, whose start is worth {value:.2f}.")
    worth = worth.format(rows=rows, cols=cols, value=floor.values[world.start])
    if floor.endings is None:
        return worth
    chances = Text("The robot docks {docks:.1%}, falls {falls:.1%} and never ends {never:.1%}.")
    docks, falls = floor.chance_of(world.docks), floor.chance_of(world.stairs)
    return sentences(worth, chances.format(docks=docks, falls=falls, never=floor.endings.never))


def warning(floor: Solved) -> Text | None:
    """Why the numbers may look wrong, although they are right."""
    if floor.endings is None:
        return Text("Episodes last too long to compute their endings.")
    if not floor.chance_of(floor.world.docks) and floor.steps_to_dock is None:
        return Text("No dock can be reached from the start.")
    if floor.best[floor.world.start].all():
        return Text("At the start all moves tie, so the robot goes up.")
    return None


def advice(tool: str) -> Text:
    if tool == "inspect":
        return Text("Tap a cell to inspect it, or pick a brush.")
    if tool == "start":
        return Text("Tap or drag to move the start.")
    return Text("Tap or drag to paint. The start stays put.")


def tally(floor: Solved, runs: Episodes) -> Text:
    last = runs.states[range(len(runs)), runs.lengths]
    return Text("{n} runs: {docked} docked, {fell} fell, {cut} truncated.").format(
        n=len(runs),
        docked=floor.world.docks[last].sum(),
        fell=floor.world.stairs[last].sum(),
        cut=runs.truncated.sum(),
    )


def table(floor: Solved, view: str) -> Table:
    def describe(state: int) -> str:
        mark = "S " * (state == floor.world.start)
        if view == "q":
            return mark + " ".join(map(str.__add__, ARROWS, map(number, floor.q[state])))
        shown = brief(floor.visits[state], 2) if view == "time" else number(floor.values[state])
        return f"{mark}{shown} {ARROWS[floor.policy[state]]}"

    return floor_table(floor.world, describe)
