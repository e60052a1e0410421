from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.scripts import script

Belief = script("belief").kind

NEAR_MISSES = [
    ("band", [{"belief": 0.85}]),
    ("band", [{"cost": 0}]),
    ("vanish", [{"accuracy": 0.56}]),
    ("vanish", [{"accuracy": 0.5}]),
    ("vanish", [{"horizon": 1}]),
]


def by_recursion(q, cost):
    @cache
    def value(b, h):
        deliver = 10 * abs(2 * b - 1)
        if h == 1:
            return deliver
        joints = [(q * b, (1 - q) * (1 - b)), ((1 - q) * b, q * (1 - b))]
        look = sum((x + y) * value(round(x / (x + y), 14), h - 1) for x, y in joints if x + y)
        return max(deliver, look - cost)

    return value


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.integers(0, 100), st.integers(50, 100), st.integers(0, 500), st.integers(1, 10))
def test_the_value_is_that_of_the_belief_tree(b, q, cost, horizon):
    figure = Belief(belief=b / 100, accuracy=q / 100, cost=cost / 100, horizon=horizon)
    assert figure.value == pytest.approx(by_recursion(q / 100, cost / 100)(b / 100, horizon))
    if figure.action == "look":
        assert figure.look_from < figure.belief < 1 - figure.look_from


def test_simulated_deliveries_average_to_the_value():
    runs = [Belief(belief=0.5, deliveries=n).delivery for n in range(1, 801)]
    returns = [(10 if run.choice == run.side else -10) - len(run.reports) for run in runs]
    assert sum(returns) / len(returns) == pytest.approx(Belief(belief=0.5).value, abs=0.7)
    assert max(len(run.beliefs) for run in runs) == 4
