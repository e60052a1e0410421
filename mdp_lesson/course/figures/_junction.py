"""The T-junction: a parcel for one of two doors, and a sensor that is sometimes wrong."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import mdp_core
from mdp_core import MDP, POMDP, AlphaVectors

LEFT, RIGHT, LOOK = range(3)
"""The actions. The first two also name the hidden sides and the reports."""
PRIZE = 10


class Delivery(NamedTuple):
    """One simulated episode, with the belief before each decision."""

    side: int
    beliefs: list[float]
    reports: list[int]
    choice: int


class Junction:
    """Solved exactly. A belief is one number: the chance that the parcel belongs on the left."""

    def __init__(self, accuracy: float, cost: float, horizon: int) -> None:
        table = {
            side: {
                LEFT: [(1, side, PRIZE if side == LEFT else -PRIZE, True)],
                RIGHT: [(1, side, PRIZE if side == RIGHT else -PRIZE, True)],
                LOOK: [(1, side, -cost, False)],
            }
            for side in (LEFT, RIGHT)
        }
        sensor = [[accuracy, 1 - accuracy], [1 - accuracy, accuracy]]
        self.pomdp = POMDP(MDP.from_table(table, gamma=1), [sensor] * 3)
        self.values = mdp_core.alpha_vectors(self.pomdp, horizon, last_actions=[LEFT, RIGHT])
        """V₁, …, V_H."""
        self.outlines = [_outline(value) for value in self.values]
        self.band = self._band()

    def reports(self, b: float) -> list[tuple[float, float]]:
        """For each report, its chance and the belief after it. An impossible one leaves b as is."""
        chances = mdp_core.observation_chances(self.pomdp, [b, 1 - b], LOOK).tolist()
        return [(p, self._after(b, report) if p else b) for report, p in enumerate(chances)]

    def deliver(self, b: float, seed: int) -> Delivery:
        """Draw the true side from the belief, then act optimally until the parcel is gone."""
        rng = np.random.default_rng(seed)
        side, beliefs, reports = int(rng.random() >= b), [b], []
        for value in reversed(self.values):
            choice = value.action([beliefs[-1], 1 - beliefs[-1]])
            if choice != LOOK:
                break
            reports.append(int(rng.random() >= self.pomdp.observation[LOOK, side, LEFT]))
            beliefs.append(self._after(beliefs[-1], reports[-1]))
        return Delivery(side, beliefs, reports, choice)

    def _after(self, b: float, report: int) -> float:
        return float(mdp_core.update_belief(self.pomdp, [b, 1 - b], LOOK, report)[LEFT])

    def _band(self) -> tuple[float, float] | None:
        """The beliefs at which looking is strictly best."""
        corners = self.outlines[-1][0].tolist()
        middles = [(low + high) / 2 for low, high in pairwise(corners)]
        looks = [i for i, b in enumerate(middles) if self.values[-1].action([b, 1 - b]) == LOOK]
        return (corners[looks[0]], corners[looks[-1] + 1]) if looks else None


solved_junction = lru_cache(maxsize=4)(Junction)
"""Dragging the belief does not change the solution."""


def _outline(value: AlphaVectors) -> np.ndarray:
    """The corners of a piecewise linear V, as a row of beliefs and a row of values."""
    b = value.corners()
    return np.array([b, (value.vectors @ [b, 1 - b]).max(axis=0)])
