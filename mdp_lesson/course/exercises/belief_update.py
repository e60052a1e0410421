"""The belief update: predict where the move leads, then weigh by what is seen."""

from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

import mdp_core
from mdp_kit import Key, Label, Panel, Text, icon, line, rect, text
from mdp_kit.lab import Exercise, Mistake, Problem, Symptom, Trial, random_chances

Matrix = list[list[float]]


def belief_update(belief: list[float], move: Matrix, sensor: Matrix, seen: int) -> list[float]:
    states = range(len(belief))
    weights = []
    for s_next in states:
        predicted = sum(belief[s] * move[s][s_next] for s in states)
        weights.append(predicted * sensor[s_next][seen])
    total = sum(weights)
    return [weight / total for weight in weights]


STARTER = """\
def belief_update(belief, move, sensor, seen):
    ...
    return belief
"""

# A ring-shaped aisle. The robot drives right, and a sensor says whether a shelf is beside it.
AISLE = "#.##...#.."
SHELVES = np.array([cell == "#" for cell in AISLE])
MOVE = 0.1 * np.eye(len(AISLE)) + 0.9 * np.roll(np.eye(len(AISLE)), 1, axis=1)
SENSOR = np.where(SHELVES[:, None], [0.1, 0.9], [0.9, 0.1])
SIGHTINGS = [1, 1, 0, 0]


def _bayes(belief: Any, move: Any, sensor: Any, seen: int) -> Any:
    P = np.array(move)[:, None]
    # A reward of 1 keeps a state that only leads to itself from counting as terminal.
    pomdp = mdp_core.POMDP.from_arrays(P, np.ones(P.shape[:2]), [sensor], gamma=0.5)
    return mdp_core.update_belief(pomdp, belief, 0, seen)


def _drive() -> Iterator[Problem]:
    belief = [1 / len(AISLE)] * len(AISLE)
    for seen in SIGHTINGS:
        yield {"belief": belief, "move": MOVE.tolist(), "sensor": SENSOR.tolist(), "seen": seen}
        belief = _bayes(belief, MOVE, SENSOR, seen).tolist()


def _normalised(weights: Any) -> Any:
    return weights / weights.sum()


def _likelihood(sensor: Matrix, seen: int) -> Any:
    return np.array(sensor)[:, seen]


def _only_unnormalised(trials: list[Trial]) -> bool:
    return all(
        t.answer.sum() > 0 and np.allclose(_normalised(t.answer), t.expected) for t in trials
    )


class BeliefUpdate(Exercise):
    title = Text("The belief update")
    starter = STARTER
    caption = Text(
        "A lost robot drives to the right around a circular aisle, sensing whether a shelf is "
        "beside it. Each row is its belief after one more step."
    )
    pictured = tuple(_drive())
    places = tuple(f"t = {t + 1}, s = {s}" for t, s in np.ndindex(len(SIGHTINGS), len(AISLE)))

    mistakes = (
        Symptom(
            "not_normalised",
            Text("The belief is not normalised. The proportions are right; divide by their sum."),
            _only_unnormalised,
        ),
        Mistake(
            "forgot_move",
            Text("The move is missing. Predict the next state first, then weigh by the sensor."),
            lambda belief, move, sensor, seen: _normalised(belief * _likelihood(sensor, seen)),
        ),
        Mistake(
            "forgot_sensor",
            Text("What was seen is ignored. Weigh each next state by sensor[s_next][seen]."),
            lambda belief, move, sensor, seen: np.dot(belief, move),
        ),
        Mistake(
            "forgot_belief",
            Text("The old belief is ignored: only the latest observation counts."),
            lambda belief, move, sensor, seen: _normalised(_likelihood(sensor, seen)),
        ),
        Mistake(
            "transposed",
            Text("The move runs backwards. The chance from s to s_next is move[s][s_next]."),
            lambda belief, move, sensor, seen: _normalised(
                np.dot(move, belief) * _likelihood(sensor, seen)
            ),
        ),
        Mistake(
            "sensed_before_moving",
            Text("You apply the sensor to the old state. It reports on the state after the move."),
            lambda belief, move, sensor, seen: _normalised(
                np.dot(belief * _likelihood(sensor, seen), move)
            ),
        ),
    )

    def problems(self, rng: Random) -> Iterator[Problem]:
        for states, observations in [(2, 2), (3, 2), (3, 4), (5, 3)]:
            for _ in range(6):
                yield {
                    "belief": random_chances(rng, states),
                    "move": [random_chances(rng, states) for _ in range(states)],
                    "sensor": [random_chances(rng, observations) for _ in range(states)],
                    "seen": rng.randrange(observations),
                }

    def expected(self, belief: list[float], move: Matrix, sensor: Matrix, seen: int) -> Any:
        return _bayes(belief, move, sensor, seen)

    def draw(self, answers: Any, right: Any, wrong: Any) -> Panel:
        left, top, row = 72, 32, 44
        panel = Panel(top + row * len(SIGHTINGS) + 4)
        side = (panel.width - left - 2) / len(AISLE)
        step, cell = np.divmod(np.arange(len(right)), len(AISLE))
        x, base = left + side * cell, top + row * (step + 1)
        ground = base[:: len(AISLE)]
        sighted: list[Label] = [Text("a shelf") if seen else Text("no shelf") for seen in SIGHTINGS]
        panel.add(
            rect(x[: len(AISLE)] + 1, 2, side - 2, side - 2, 3, fill="tile"),
            icon("shelf", left + side * (np.flatnonzero(SHELVES) + 0.5), side / 2 + 1, side - 6),
            text(2, side / 2 + 1, Text("It sees"), align="left", fill="muted"),
            text(2, ground - 10, sighted, align="left"),
            line([2, panel.width - 2], ground[:, None], stroke="rule"),
        )
        panel.legend.append(Key("bars", "robot", Text("belief $b$")))
        if answers is not None:
            height = (answers / right.max()).clip(0, 1.05) * (row - 9)
            panel.add(
                rect(x + 4, base - height, side - 8, height, 1.5, fill="robot", key="bars"),
                rect(x[wrong] + 1.5, base[wrong] - row + 5, side - 3, row - 4, 3, stroke="failure"),
            )
        return panel
