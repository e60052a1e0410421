"""Print the solver benchmarks as Markdown tables."""

import argparse
import os

# One thread for every library, set before numpy loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", NUMBA_NUM_THREADS="1")

PARTS = "memory", "targets", "others", "calls"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("--part", choices=PARTS, action="append", help="run only this table")
    parser.add_argument("--only", default="", help="race only models whose name contains this")
    parser.add_argument("--quick", action="store_true", help="leave pymdptoolbox out")
    options = parser.parse_args()
    parts = options.part or (("targets", "others") if options.only else PARTS)

    from . import calls

    if "memory" in parts:  # first, because a child process inherits its parent's peak
        calls.memory()

    from .race import OTHERS, TARGETS, race

    for part, family in ("targets", TARGETS), ("others", OTHERS):
        if part in parts:
            race(family, options.only, with_toolbox=not options.quick)
    if "calls" in parts:
        calls.other_calls()


main()
