"""`solve` against the best method of each other library, at equal accuracy."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from mdptoolbox import mdp as toolbox  # type: ignore[import-untyped]

from mdp_core import MDP, solve

from . import models
from .peers import to_quantecon, to_toolbox
from .timing import fastest, heading, once, row

TOL = 1e-6
GAMMAS = 0.95, 0.99
SIDES = 6, 10, 30, 100, 300
SPARSE = [(n, 4, fan) for n in (36, 900, 10_000, 90_000) for fan in (3, 5)]
SPARSE += [(900, 2, 2), (900, 20, 2), (900, 2, 20), (900, 10, 10), (10_000, 8, 10)]
MAX_TOOLBOX_STATES = 1000  # it makes dense S×S matrices

Family = dict[str, Callable[[float], MDP]]


def _floor(side: int, stairs: float, gamma: float) -> MDP:
    return models.random_floor(side, stairs).mdp(gamma=gamma)


def _maze(side: int, gamma: float) -> MDP:
    return models.maze(side).mdp(gamma=gamma)


TARGETS: Family = {
    **{f"floor {n}×{n}": partial(_floor, n, 0.02) for n in SIDES},
    **{f"floor {n}×{n}, no stairs": partial(_floor, n, 0.0) for n in SIDES[2:]},
    **{f"maze {n}×{n}": partial(_maze, n) for n in (11, 15, 31, 101)},
    **{f"sparse {s}×{a}×{k}": partial(models.random_sparse, s, a, k) for s, a, k in SPARSE},
}
OTHERS: Family = {
    "dense 300×5": partial(models.dense, 300, 5),
    "skewed 5000": partial(models.skewed, 5000),
    "chain 1000": partial(models.chain, 1000),
    "floor 100×100 as a table": lambda gamma: models.as_table(_floor(100, 0.02, gamma)),
    "FrozenLake 8×8": lambda gamma: MDP.from_gymnasium(gymnasium.make("FrozenLake8x8-v1"), gamma),
    "Taxi": lambda gamma: MDP.from_gymnasium(gymnasium.make("Taxi-v4"), gamma),
}


def race(family: Family, only: str, with_toolbox: bool) -> None:
    heading("Model", "γ", "States", "`solve`, ms", "QuantEcon, ms", "Ratio", "pymdptoolbox, ms")
    for name, build in family.items():
        for gamma in GAMMAS if only in name else ():
            mdp = build(gamma)
            exact = solve(mdp, TOL / 100).values
            method, rival = _best_of_quantecon(mdp, exact)
            ours, theirs = fastest(partial(solve, mdp, TOL), rival)
            small = with_toolbox and mdp.n_states <= MAX_TOOLBOX_STATES
            other = _best_of_toolbox(mdp, exact) if small else "–"
            times = ours, f"{theirs:.3g} ({method})", f"{theirs / ours:.1f}×", other
            row(name, gamma, f"{mdp.n_states:,}", *times)


def _accurate(values: Any, exact: Any) -> bool:
    return bool(np.abs(np.asarray(values)[: len(exact)] - exact).max() <= 1.01 * TOL)


def _best_of_quantecon(mdp: MDP, exact: Any) -> tuple[str, Callable[[], object]]:
    """Its fastest method that is accurate. Each is stopped once it has clearly lost."""
    # Its epsilon promises values within epsilon / 2.
    run = partial(to_quantecon(mdp).solve, epsilon=2 * TOL)
    reference = run("mpi", max_iter=10_000)
    if not _accurate(reference.v, exact):
        raise AssertionError("QuantEcon and mdp_core disagree")
    # A sweep of value iteration costs over a tenth of a round of mpi. Policy iteration can cycle
    # on ties, and its sparse LU takes minutes on a large model that is not a grid.
    limits = {"mpi": 10_000, "vi": 10 * reference.num_iter + 100}
    if mdp.n_states <= 1000 or (mdp.floor and mdp.n_states <= 10_000):
        limits["pi"] = min(60, reference.num_iter)
    methods = {method: partial(run, method, max_iter=limit) for method, limit in limits.items()}
    methods = {method: act for method, act in methods.items() if _accurate(act().v, exact)}
    times = fastest(*methods.values(), seconds=0.1) if len(methods) > 1 else [0.0]
    return list(methods.items())[int(np.argmin(times))]


def _best_of_toolbox(mdp: MDP, exact: Any) -> float | str:
    """The time of `run` alone, for its fastest solver whose values are accurate."""
    P, R = to_toolbox(mdp)
    times = []
    with warnings.catch_warnings(action="ignore"):
        for solver in (
            toolbox.PolicyIteration(P, R, mdp.gamma, max_iter=40),
            toolbox.ValueIteration(P, R, mdp.gamma, epsilon=TOL),
        ):
            time = once(solver.run)
            if _accurate(solver.V, exact):
                times.append(time)
    return min(times, default="missed tol")
