"""Value iteration: repeat the backup until the values rest."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import mdp_core
from mdp_kit import Floor, Text
from mdp_kit.lab import Exercise, Mistake, OutcomeTable, Problem

from ._models import CELLS, FLOOR, FLOOR_TABLE, model, random_models, slow_model, value_floor
from ._slips import (
    BEST_FROM_ZERO,
    MEAN_OVER_ACTIONS,
    STOPPING,
    ActionValue,
    Values,
    action_value,
    mean,
    settle,
    slips,
)


def value_iteration(P: OutcomeTable, gamma: float) -> list[float]:
    V = [0.0] * len(P)
    while True:
        old = V.copy()
        for s in range(len(P)):
            Q = [0.0] * len(P[s])
            for a, outcomes in enumerate(P[s]):
                for chance, s_next, reward, done in outcomes:
                    future = 0.0 if done else old[s_next]
                    Q[a] += chance * (reward + gamma * future)
            V[s] = max(Q)
        if max(abs(V[s] - old[s]) for s in range(len(P))) < 1e-6:
            return V


STARTER = """\
def value_iteration(P, gamma):
    V = [0.0] * len(P)
    ...
    return V
"""


def _iteration(q: ActionValue, choose: Callable[..., float] = max) -> Callable[..., Values]:
    return lambda P, gamma: settle(lambda V, s: choose([q(o, V, gamma) for o in P[s]]), len(P))


class ValueIteration(Exercise):
    title = Text("Value iteration")
    starter = STARTER
    tolerance = 0.01
    caption = Text("The optimal values of the wet warehouse.")
    pictured = ({"P": FLOOR_TABLE, "gamma": FLOOR.gamma},)
    places = CELLS

    mistakes = (
        *slips(_iteration),
        Mistake("mean_over_actions", MEAN_OVER_ACTIONS, _iteration(action_value, mean)),
        Mistake("best_from_zero", BEST_FROM_ZERO, _iteration(action_value, lambda Q: max(0, *Q))),
        *STOPPING,
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for P, gamma in [*random_models(rng), slow_model(rng)]:
            yield {"P": P, "gamma": gamma}

    def expected(self, P: OutcomeTable, gamma: float) -> Any:
        return mdp_core.policy_iteration(model(P, gamma)).values

    def draw(self, answers: Any, right: Any, wrong: Any) -> Floor:
        return value_floor(answers, right, wrong)
