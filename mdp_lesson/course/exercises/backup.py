"""One Bellman backup: look one step ahead from a state, and take the best action."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from typing import Any

import mdp_core
from mdp_kit import Floor, Text
from mdp_kit.lab import Exercise, Mistake, OutcomeTable, Problem

from ._models import CELLS, FLOOR, FLOOR_TABLE, model, random_models, random_values, value_floor
from ._slips import BEST_FROM_ZERO, MEAN_OVER_ACTIONS, ActionValue, action_value, mean, slips


def backup(P: OutcomeTable, V: list[float], s: int, gamma: float) -> float:
    Q = []
    for outcomes in P[s]:
        q = 0.0
        for chance, s_next, reward, done in outcomes:
            future = 0.0 if done else V[s_next]
            q += chance * (reward + gamma * future)
        Q.append(q)
    return max(Q)


STARTER = """\
def backup(P, V, s, gamma):
    for outcomes in P[s]:
        for chance, s_next, reward, done in outcomes:
            ...
    return 0.0
"""

SWEEPS = 4
SO_FAR = next(islice(mdp_core.value_iteration_steps(FLOOR), SWEEPS - 1, None)).values.tolist()


def _backup(q: ActionValue, choose: Callable[[list[float]], float] = max) -> Callable[..., float]:
    return lambda P, V, s, gamma: choose([q(outcomes, V, gamma) for outcomes in P[s]])


class Backup(Exercise):
    title = Text("One Bellman backup")
    starter = STARTER
    caption = Text(
        "Every cell of the warehouse, backed up once from the values that {n} sweeps have reached."
    ).format(n=SWEEPS)
    pictured = tuple(
        {"P": FLOOR_TABLE, "V": SO_FAR, "s": s, "gamma": FLOOR.gamma} for s in range(len(CELLS))
    )
    places = CELLS

    mistakes = (
        *slips(_backup),
        Mistake("mean_over_actions", MEAN_OVER_ACTIONS, _backup(action_value, mean)),
        Mistake("best_from_zero", BEST_FROM_ZERO, _backup(action_value, lambda Q: max(0, *Q))),
        Mistake(
            "returned_action",
            Text("You return the best action. A backup returns that action’s value."),
            _backup(action_value, lambda Q: Q.index(max(Q))),
        ),
        Mistake(
            "own_value",
            Text("You look ahead with V[s], the value of the state being left. Use V[s_next]."),
            lambda P, V, s, gamma: backup(P, [V[s]] * len(V), s, gamma),
        ),
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for P, gamma in random_models(rng):
            yield {"P": P, "V": random_values(rng, P), "s": rng.randrange(len(P)), "gamma": gamma}

    def expected(self, P: OutcomeTable, V: list[float], s: int, gamma: float) -> float:
        return float(mdp_core.bellman_optimality(model(P, gamma), V)[s])

    def draw(self, answers: Any, right: Any, wrong: Any) -> Floor:
        return value_floor(answers, right, wrong)
