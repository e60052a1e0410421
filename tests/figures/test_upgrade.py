import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_kit import Gesture
from tests.scripts import play, script

Upgrade = script("upgrade").kind
gammas, chances = (st.integers(0, top).map(lambda n: n / 100) for top in (99, 100))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(gammas, chances)
def test_results_match_the_closed_forms(gamma, stay):
    figure = Upgrade(gamma=gamma, stay=stay)
    upgrading = 2 * gamma / (1 - gamma)
    value = (stay + (1 - stay) * upgrading) / (1 - gamma * stay)
    assert (figure.value, figure.q_stay, figure.q_upgrade) == pytest.approx(
        (value, 1 + gamma * value, upgrading)
    )
    assert figure.value_optimal == pytest.approx(max(1 / (1 - gamma), upgrading))


@pytest.mark.parametrize(("gamma", "stay"), [(0, 0), (0.3, 1), (0.9, 0.5), (0.99, 0.8)])
def test_the_dot_lies_on_the_curve(gamma, stay):
    marks = {m.get("key"): m for m in Upgrade(gamma=gamma, stay=stay).draw().parts[1].marks}
    curve, dot = marks["π"], marks["value"]
    assert np.interp(dot["x"], curve["xs"][0], curve["ys"][0]) == pytest.approx(dot["y"], abs=0.3)


def test_the_dot_stops_at_the_ends_of_the_slider():
    beyond = [("discount", Gesture("up", x=999)), ("discount", Gesture("arrow", dx=1))]
    assert play("upgrade", beyond).figure.gamma == 0.99
    assert play("upgrade", [("discount", Gesture("up", x=-50))]).figure.gamma == 0


NEAR_MISSES = [
    ("indifferent", [{"gamma": 0.5}]),
    ("indifferent", [{"stay": 0.2}, {"gamma": 0.5}]),
    ("indifferent", [{"gamma": 0.51}, {"stay": 0.9}]),
    ("best_stay", [{"stay": 1}]),
    ("best_stay", [{"stay": 0.01}]),
    ("best_stay", [{"gamma": 0.4}, {"stay": 0}]),
]
