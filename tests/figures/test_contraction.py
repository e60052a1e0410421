import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdp_kit import Gesture
from tests.scripts import play, script

Contraction = script("contraction").kind
coordinates = st.integers(0, 250).map(lambda n: n / 10)
figures = st.builds(
    lambda **controls: Contraction(**controls),
    operator=st.sampled_from(["optimal", "policy"]),
    gamma=st.integers(0, 90).map(lambda n: n / 100),
    stay=st.integers(0, 100).map(lambda n: n / 100),
    steps=st.integers(0, 40),
    **dict.fromkeys(["u1", "u2", "v1", "v2"], coordinates),
)
quickly = settings(max_examples=60, derandomize=True, deadline=None)


def arrows(guess, dx=0, dy=0):
    """Move a guess right by `dx` and up by `dy`."""
    sideways = Gesture("arrow", dx=1 if dx > 0 else -1)
    upright = Gesture("arrow", dy=-1 if dy > 0 else 1)
    return [(f"move_{guess}", act) for act in [sideways] * abs(dx) + [upright] * abs(dy)]


@quickly
@given(figures)
def test_the_theorems_hold_at_every_step(figure):
    gamma = figure.gamma
    assert (figure.distances[1:] <= gamma * figure.distances[:-1] + 1e-9).all()
    assert (figure.errors <= figure.bounds + 1e-9).all()
    assert (figure.bounds <= figure.errors * (1 + gamma) / (1 - gamma) + 1e-9).all()


@quickly
@given(figures)
def test_the_box_is_a_square_on_the_plane_that_holds_both_guesses(figure):
    plane = figure.draw().parts[0]
    box = next(mark for mark in plane.marks if mark.get("key") == "box")
    guesses = figure.orbits[:, figure.steps]
    for positions, start, scale in [
        (plane.x(guesses[:, 0]), box["x"], plane.x),
        (plane.y(guesses[:, 1]), box["y"], plane.y),
    ]:
        edge, far_edge = sorted([scale.start, scale.end])
        in_order = [edge, start, *sorted(positions), start + box["w"], far_edge]
        assert (np.diff(in_order) > -1e-6).all()
        assert box["h"] == pytest.approx(abs(scale(figure.distance) - scale(0)))


def test_one_step_by_hand():
    start = {"u1": 10, "u2": 20, "v1": 10, "v2": 0, "steps": 1}
    assert Contraction(**start).orbits[:, 1] == pytest.approx(np.array([[18, 20], [10, 2]]))
    coin = Contraction(**start, operator="policy")
    assert coin.orbits[:, 1] == pytest.approx(np.array([[14, 20], [5, 2]]))
    assert coin.fixed_point == pytest.approx([190 / 11, 20])


def test_there_is_no_ratio_without_a_distance_before():
    assert Contraction(steps=0).ratio is None
    assert Contraction(u1=4, u2=1, v1=4, v2=1).ratio is None


def test_the_buttons_stop_at_the_ends():
    assert Contraction(steps=0).press("back").steps == 0
    assert Contraction().press("run", "step").steps == 40


def test_running_from_the_end_replays_from_the_start():
    plane = play("contraction", ["run", "run"]).figure.draw().parts[0]
    assert {len(mark["until"]) for mark in plane.marks if "until" in mark} == {40}


def test_the_policy_slider_selects_its_operator():
    assert play("contraction", [{"stay": 1}]).figure.fixed_point == pytest.approx([10, 20])


def test_a_link_reproduces_dragged_guesses():
    drags = [("move_u", Gesture("up", 100, 77)), ("move_v", Gesture("up", 999, 999)), "step"]
    figure = play("contraction", drags).figure
    assert (figure.v1, figure.v2) == (25, 0)
    assert Contraction(**figure.link()).distance == figure.distance


NEAR_MISSES = [
    ("merge", ["run"]),
    ("merge", [{"gamma": 0}]),
    ("merge", arrows("v", dy=10)),
    ("loose", ["run", {"gamma": 0.1}]),
    ("loose", ["back"] * 4 + arrows("u", dy=7) + arrows("u", dx=-7)),
]
