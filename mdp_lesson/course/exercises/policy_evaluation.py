"""Policy evaluation: what every state is worth under a given policy."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import mdp_core
from mdp_kit import Floor, Text
from mdp_kit.lab import Exercise, Mistake, OutcomeTable, Problem, random_chances

from ._models import CELLS, FLOOR, FLOOR_TABLE, model, random_models, slow_model, value_floor
from ._slips import STOPPING, ActionValue, Values, action_value, mean, settle, slips

Policy = list[list[float]]


def policy_evaluation(P: OutcomeTable, policy: Policy, gamma: float) -> list[float]:
    V = [0.0] * len(P)
    while True:
        change = 0.0
        for s in range(len(P)):
            v = 0.0
            for a, outcomes in enumerate(P[s]):
                q = 0.0
                for chance, s_next, reward, done in outcomes:
                    future = 0.0 if done else V[s_next]
                    q += chance * (reward + gamma * future)
                v += policy[s][a] * q
            change = max(change, abs(v - V[s]))
            V[s] = v
        if change < 1e-6:
            return V


STARTER = """\
def policy_evaluation(P, policy, gamma):
    V = [0.0] * len(P)
    ...
    return V
"""

RIGHTWARDS = [[0.1, 0.7, 0.1, 0.1] for _ in CELLS]


def _weighted(chances: list[float], Q: list[float]) -> float:
    return sum(chance * q for chance, q in zip(chances, Q, strict=True))


def _evaluation(q: ActionValue, combine: Callable[..., float] = _weighted) -> Callable[..., Values]:
    def evaluate(P: OutcomeTable, policy: Policy, gamma: float) -> Values:
        return settle(lambda V, s: combine(policy[s], [q(o, V, gamma) for o in P[s]]), len(P))

    return evaluate


class PolicyEvaluation(Exercise):
    title = Text("Policy evaluation")
    starter = STARTER
    tolerance = 0.01
    caption = Text(
        "The values of a policy that heads right 70% of the time, and each other way 10%."
    )
    pictured = ({"P": FLOOR_TABLE, "policy": RIGHTWARDS, "gamma": FLOOR.gamma},)
    places = CELLS

    mistakes = (
        *slips(_evaluation),
        Mistake(
            "max_over_actions",
            Text(
                "You take the best action, which gives the optimal values. To evaluate a policy, "
                "weight each action by policy[s][a]."
            ),
            _evaluation(action_value, lambda chances, Q: max(Q)),
        ),
        Mistake(
            "ignored_policy",
            Text("Every action gets the same weight. Weight each one by policy[s][a]."),
            _evaluation(action_value, lambda chances, Q: mean(Q)),
        ),
        *STOPPING,
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for P, gamma in [*random_models(rng), slow_model(rng)]:
            policy = [random_chances(rng, len(actions)) for actions in P]
            yield {"P": P, "policy": policy, "gamma": gamma}

    def expected(self, P: OutcomeTable, policy: Policy, gamma: float) -> Any:
        return mdp_core.evaluate_policy(model(P, gamma), policy)

    def draw(self, answers: Any, right: Any, wrong: Any) -> Floor:
        return value_floor(answers, right, wrong)
