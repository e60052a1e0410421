"""Building, evaluating and simulating, and the memory that a million cells take."""

from __future__ import annotations

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from mdp_core import MDP, GridWorld, absorption, evaluate_policy, simulate, solve

from . import models
from .timing import fastest, heading, once, row


def other_calls() -> None:
    """QuantEcon is handed a finished matrix to build from, and a finished chain to simulate."""
    from .peers import pair_matrix, to_quantecon  # kept out of the process whose memory is measured

    heading("Call", "Floor", "`mdp_core`, ms", "QuantEcon, ms")
    for side in 6, 50, 100, 300:
        world = models.random_floor(side)
        mdp, size = world.mdp(), f"{side}×{side}"
        ddp, policy = to_quantecon(mdp), solve(mdp).policy
        P, R = pair_matrix(mdp)
        build = partial(ddp.__class__, R.ravel(), P, mdp.gamma, *np.nonzero(mdp.available))
        walk = partial(ddp.controlled_mc(policy).simulate_indices, 201, world.start, 1000)
        calls: dict[str, tuple[Callable[[], object], ...]] = {
            "text to MDP": (partial(_from_text, world.text), build),
            "`evaluate_policy`": (
                partial(evaluate_policy, mdp, policy),
                partial(ddp.evaluate_policy, policy),
            ),
            "`simulate`, 1000 episodes": (partial(simulate, mdp, policy, world.start, 1000), walk),
            "`absorption`": (partial(absorption, mdp, policy, world.start),),
        }
        for name, acts in calls.items():
            row(name, size, *[*fastest(*acts, seconds=0.2), "–"][:2])


def memory() -> None:
    heading("1000×1000 floor, up to", "Time, s", "Peak memory of the process, MB")
    sys.stdout.flush()
    subprocess.run([sys.executable, "-m", __name__], check=True)


def _from_text(text: str) -> MDP:
    return GridWorld.from_text(text).mdp()


def _million_cells() -> None:
    grid = np.random.default_rng(0).choice(list(".X"), (1000, 1000), p=[0.999, 0.001])
    grid[0, 0], grid[-1, -1] = "S", "G"
    text = "\n".join(map("".join, grid))
    made: dict[str, Any] = {}
    for name, act in {
        "building": lambda: made.update(mdp=_from_text(text).with_gamma(0.99)),
        "`solve`": lambda: made.update(policy=solve(made["mdp"], 1e-6).policy),
        "`simulate`": lambda: simulate(**made, start=0, episodes=1000),
        "`evaluate_policy`": lambda: evaluate_policy(**made),
    }.items():
        seconds = once(act) / 1000
        unit = 1 if sys.platform == "darwin" else 1024
        row(name, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit // 10**6)


if __name__ == "__main__":
    _million_cells()
