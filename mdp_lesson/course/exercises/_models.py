"""The problems that the exercises on Bellman backups share, and the floor that pictures them."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from mdp_core import MDP
from mdp_kit import Floor, Text, load_floor
from mdp_kit.lab import Outcomes, OutcomeTable, outcome_table, random_chances

WORLD = load_floor("warehouse")
FLOOR = WORLD.mdp()
CELLS = [str(WORLD.cell(state)) for state in range(WORLD.n_states)]

# As in a simulator that resets itself, an ending leads to the start. Counting on past it shows.
FLOOR_TABLE: OutcomeTable = [
    [[(p, WORLD.start if done else s, r, done) for p, s, r, done in each] for each in actions]
    for actions in outcome_table(FLOOR)
]

SIZES = [(1, 1), (1, 2), (2, 2), (3, 2), (4, 3), (6, 4)]
"""States and actions."""
GAINS, COSTS = range(1, 10), range(-9, 0)


def random_models(rng: Random) -> Iterator[tuple[OutcomeTable, float]]:
    """Tables and discounts. Some only pay and some only cost, which catches slips of sign."""
    for states, actions in SIZES:
        # At 0.5, values whose chances were forgotten would creep up for ever, not blow up.
        for gamma in (0.4, 0.9):
            for rewards in (GAINS, COSTS, [*GAINS, *COSTS]):
                table = [
                    [_random_outcomes(rng, states, list(rewards)) for _ in range(actions)]
                    for _ in range(states)
                ]
                yield table, gamma
    yield table, 0.0


def slow_model(rng: Random) -> tuple[OutcomeTable, float]:
    """One state whose value takes hundreds of sweeps to settle."""
    reward = rng.choice(GAINS)
    return [[[(0.99, 0, reward, False), (0.01, 0, reward, True)]]], 0.99


def random_values(rng: Random, P: OutcomeTable) -> list[float]:
    return [2.0 * rng.choice([*GAINS, *COSTS]) for _ in P]


def model(P: OutcomeTable, gamma: float) -> MDP:
    return FLOOR.with_gamma(gamma) if P is FLOOR_TABLE else MDP.from_table(P, gamma)


def value_floor(values: Any, right: Any, wrong: Any) -> Floor:
    """The floor with a value in each cell."""
    floor = Floor(WORLD)
    if values is not None:
        scale = right[floor.deciding]
        floor.tint(values, Text("value $V$"), scale.min(), scale.max())
        floor.add(floor.numbers(values.clip(-999, 999)), frames(floor, wrong))
    return floor


def frames(floor: Floor, wrong: Any) -> Any:
    return floor.tiles(np.flatnonzero(wrong), stroke="failure", width=1.5)


def _random_outcomes(rng: Random, states: int, rewards: list[int]) -> Outcomes:
    """One outcome always ends the episode, so that sweeps settle even if γ is forgotten."""
    count = 2 if states < 3 else 3
    chances = enumerate(random_chances(rng, count))
    ending = rng.randrange(count)
    return [(p, rng.randrange(states), rng.choice(rewards), i == ending) for i, p in chances]
