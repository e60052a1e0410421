"""Time rivals side by side."""

from __future__ import annotations

import time
from collections.abc import Callable


def once(act: Callable[[], object]) -> float:
    """Milliseconds of processor time, which other programs disturb less than the wall clock."""
    began = time.process_time()
    act()
    return 1000 * (time.process_time() - began)


def fastest(*acts: Callable[[], object], seconds: float = 0.6) -> list[float]:
    """The best time of each act. They take turns, two warm runs at a time, for at least 2 turns."""
    best, spent, turns = [float("inf")] * len(acts), 0.0, 0
    while turns < 2 or spent < 1000 * seconds:
        for k, act in enumerate(acts):
            times = once(act), once(act)
            best[k], spent = min(best[k], *times), spent + sum(times)
        turns += 1
    return best


def row(*cells: object) -> None:
    """Print a row of a Markdown table, with numbers to three figures."""
    texts = (f"{float(f'{c:.3g}'):,g}" if isinstance(c, float) else str(c) for c in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
