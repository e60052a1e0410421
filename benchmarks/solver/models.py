"""Seeded families of models, shared by the benchmark and the tests."""

from __future__ import annotations

import random

import numpy as np

from mdp_core import MDP, MOVES, GridWorld
from mdp_core.graph import reachable


def random_floor(side: int, stairs: float = 0.02, seed: int = 0) -> GridWorld:
    """15% shelves, a share of stairs, and one dock in the corner opposite the start.

    Pockets cut off from the rest are filled in, and a floor whose start is in one is drawn again:
    they would slow down only the other solvers.
    """
    rng = np.random.default_rng(seed)
    while True:
        grid = rng.choice(list(".#X"), (side, side), p=[0.85 - stairs, 0.15, stairs])
        grid[:2, :2] = grid[-3:, -3:] = "."
        grid[0, 0], grid[-1, -1] = "S", "G"
        world = _world(grid)
        origins = np.repeat(np.arange(world.n_states), 4)
        connected = reachable(world.docks, origins, world.moves.ravel())
        if connected[world.start]:
            grid[tuple(world.cells[~connected].T)] = "#"
            return _world(grid)


def maze(side: int, seed: int = 0) -> GridWorld:
    """A depth-first maze, `side` odd, with one route between any two cells."""
    choose = random.Random(seed).choice
    grid = np.full((side, side), "#")
    grid[0, 0], path = "S", [(0, 0)]
    while path:
        row, col = path[-1]
        ahead = [(row + 2 * down, col + 2 * right) for down, right in MOVES]
        walled = [
            cell for cell in ahead if min(cell) >= 0 and max(cell) < side and grid[cell] == "#"
        ]
        if walled:
            r, c = choose(walled)
            grid[r, c] = grid[(r + row) // 2, (c + col) // 2] = "."
            path.append((r, c))
        else:
            path.pop()
    grid[-1, -1] = "G"
    return _world(grid)


def random_sparse(states: int, actions: int, fan: int, gamma: float, seed: int = 0) -> MDP:
    """Each action leads to `fan` states drawn at random, and pays a reward between 0 and 1."""
    rng = np.random.default_rng(seed)
    return MDP.from_transitions(
        state=np.arange(states)[:, None, None],
        action=np.arange(actions)[:, None],
        chance=rng.dirichlet(np.ones(fan), (states, actions)),
        next_state=rng.integers(states, size=(states, actions, fan)),
        reward=rng.random((states, actions, 1)),
        gamma=gamma,
    )


def skewed(states: int, gamma: float, seed: int = 0) -> MDP:
    """Three actions with mostly one or two successors, and now and then hundreds."""
    rng = np.random.default_rng(seed)
    fan = rng.zipf(2.0, 3 * states).clip(max=states)
    pair = np.repeat(np.arange(3 * states), fan)
    next_state, reward = rng.integers(states, size=len(pair)), rng.normal(size=len(pair))
    return MDP.from_transitions(pair // 3, pair % 3, 1 / fan[pair], next_state, reward, gamma)


def dense(states: int, actions: int, gamma: float, seed: int = 0) -> MDP:
    rng = np.random.default_rng(seed)
    P = rng.dirichlet(np.ones(states), (states, actions))
    return MDP.from_arrays(P, rng.normal(size=(states, actions)), gamma)


def chain(states: int, gamma: float) -> MDP:
    """A river: drifting down pays a little at its mouth, swimming up a lot at its source."""
    state = np.arange(states)[:, None, None]
    next_state = (state + np.array([[-1, -1], [1, -1]])).clip(0, states - 1)
    reward = 0.01 * (next_state == 0) + 1.0 * (next_state == states - 1)
    return MDP.from_transitions(state, [[0], [1]], [0.8, 0.2], next_state, reward, gamma)


def as_table(mdp: MDP) -> MDP:
    """The same model, with nothing to tell `solve` that it was a floor."""
    return mdp.with_rewards(mdp.reward)


def _world(grid: np.ndarray) -> GridWorld:
    return GridWorld.from_text("/".join(map("".join, grid.tolist())))
