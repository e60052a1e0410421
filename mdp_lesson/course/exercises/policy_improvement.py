"""Policy improvement: in every state, the action that looks best one step ahead."""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import numpy as np

import mdp_core
from mdp_kit import ARROWS, Floor, Key, Label, Text, text
from mdp_kit.lab import Exercise, Mistake, OutcomeTable, Problem, Symptom, Trial

from ._models import CELLS, FLOOR, FLOOR_TABLE, WORLD, frames, model, random_models, random_values
from ._slips import BEST_FROM_ZERO, ActionValue, action_value, slips


def policy_improvement(P: OutcomeTable, V: list[float], gamma: float) -> list[int]:
    policy = []
    for s in range(len(P)):
        Q = [0.0] * len(P[s])
        for a, outcomes in enumerate(P[s]):
            for chance, s_next, reward, done in outcomes:
                future = 0.0 if done else V[s_next]
                Q[a] += chance * (reward + gamma * future)
        policy.append(Q.index(max(Q)))
    return policy


STARTER = """\
def policy_improvement(P, V, gamma):
    policy = [0] * len(P)
    ...
    return policy
"""

WANDERING = mdp_core.evaluate_policy(FLOOR, mdp_core.uniform_policy(FLOOR))


def _greedy(q: ActionValue, score: Callable[[Any], Any] = lambda Q: Q) -> Callable[..., Any]:
    def best(P: OutcomeTable, V: list[float], gamma: float) -> Any:
        Q = np.array([[q(outcomes, V, gamma) for outcomes in actions] for actions in P])
        return mdp_core.best_actions(score(Q), tie=1e-9)

    return best


def _not_actions(trials: list[Trial]) -> bool:
    return any(not set(t.answer) <= set(range(t.expected.shape[1])) for t in trials)


class PolicyImprovement(Exercise):
    title = Text("Policy improvement")
    starter = STARTER
    caption = Text("One improvement of the random policy. The shading is that policy’s value.")
    pictured = ({"P": FLOOR_TABLE, "V": WANDERING.tolist(), "gamma": FLOOR.gamma},)
    places = CELLS

    mistakes = (
        Symptom(
            "not_actions",
            Text(
                "Some entries are not action numbers. Keep the argmax, counted from 0, not the max."
            ),
            _not_actions,
        ),
        *slips(_greedy),
        Mistake(
            "worst_action",
            Text("You pick the worst action. Rewards are to be maximised."),
            _greedy(action_value, np.negative),
        ),
        Mistake("best_from_zero", BEST_FROM_ZERO, _greedy(action_value, lambda Q: Q.clip(0))),
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for P, gamma in random_models(rng):
            if len(P[0]) > 1:
                yield {"P": P, "V": random_values(rng, P), "gamma": gamma}

    def expected(self, P: OutcomeTable, V: list[float], gamma: float) -> Any:
        """Which actions are among the best in each state: any of them is right."""
        return mdp_core.best_actions(mdp_core.q_values(model(P, gamma), V))

    def example(self, expected: Any) -> Any:
        return expected.argmax(axis=1)

    def misses(self, answer: Any, expected: Any, tolerance: float) -> Any:
        chosen = answer[:, None] == np.arange(expected.shape[1])
        return ~(chosen & expected).any(axis=1)

    def show(self, entry: float) -> Label:
        return ARROWS[int(entry)] if entry in range(len(ARROWS)) else super().show(entry)

    def draw(self, answers: Any, right: Any, wrong: Any) -> Floor:
        floor = Floor(WORLD)
        floor.tint(WANDERING, Text("value $V$"))
        floor.legend.insert(1, Key("arrow", "agent", Text("policy")))
        if answers is not None:
            is_move = np.isin(answers, range(len(ARROWS)))
            arrows = floor.arrows(
                np.where(is_move, answers, 0), alpha=1.0 * is_move[floor.deciding]
            )
            puzzling = floor.deciding[~is_move[floor.deciding]]
            floor.add(arrows, text(*floor.centre(puzzling), "?"), frames(floor, wrong))
        return floor
