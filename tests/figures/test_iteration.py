import json

import numpy as np
import pytest

from mdp_core import RIGHT, greedy_policy, solve
from mdp_kit import Gesture, load_floor
from tests.scripts import play, script

Iteration = script("iteration").kind
WAREHOUSE = load_floor("warehouse")
METHODS = ["policy", "modified", "value"]
TURN, UP = ("floor", Gesture("enter")), ("floor", Gesture("arrow", dy=-1))
ROUND = ["evaluate", "improve"]


def frame(steps, link=None):
    return json.loads(play("iteration", steps, link).reply(with_table=False))


def test_the_value_of_the_start_climbs_with_each_evaluation():
    figure = Iteration()
    climb = [figure.press(*ROUND).value_start for _ in range(7)]
    assert climb == pytest.approx([-20, -11.36, -11.33, -5.81, -5.68, -5.11, -5.07], abs=0.005)
    assert figure.next_act is None


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("gamma", [0.5, 0.95, 0.99])
def test_every_method_reaches_the_optimal_values_from_any_arrows(method, gamma):
    optimum = solve(WAREHOUSE.mdp(gamma=gamma), tol=1e-9).values
    scrambled = "".join(np.random.default_rng(0).choice(list("urdl"), WAREHOUSE.n_states))
    for arrows in "", scrambled:
        figure = Iteration(method=method, gamma=gamma, arrows=arrows).press("run")
        assert figure.history[-1].values == pytest.approx(optimum, abs=1.001e-6)


def test_value_iteration_has_the_optimal_arrows_long_before_the_values():
    figure, mdp = Iteration(method="value").press("run"), WAREHOUSE.mdp()
    best = greedy_policy(mdp, solve(mdp, tol=1e-10).values)
    wrong = [k for k, stage in enumerate(figure.history) if (stage.policy != best).any()]
    assert (wrong[-1] + 1, figure.evaluations, figure.sweeps_needed) == (9, 36, 36)


@pytest.mark.parametrize(
    ("steps", "enabled"),
    [
        ([], {"evaluate", "run"}),
        (["evaluate"], {"improve", "back", "run"}),
        (["run"], {"back"}),
        (["run", {"gamma": 0.9}], {"evaluate", "run"}),
        ([{"method": "value"}, "sweep"], {"sweep", "back", "run"}),
    ],
)
def test_only_the_buttons_that_apply_are_enabled(steps, enabled):
    assert set(script("iteration").buttons) - set(frame(steps)["disabled"]) == enabled


def test_back_undoes_one_step_even_from_a_link_past_the_end():
    assert frame([*ROUND, "evaluate", "back"])["results"] == frame(ROUND)["results"]
    assert (
        frame(["back"], {"step": 500})["link"] == frame(["run", "back"])["link"] == {"step": "13"}
    )


def test_turning_an_arrow_restarts_from_the_policy_on_show():
    expected = Iteration().press("run").history[-1].policy.copy()
    assert expected[WAREHOUSE.start] == RIGHT
    expected[WAREHOUSE.start] += 1
    figure = play("iteration", ["run", TURN]).figure
    assert (figure.evaluations, figure.value_start) == (0, None)
    assert Iteration(**figure.link()).history[0].policy.tolist() == expected.tolist()


def test_a_shelf_has_no_arrow_to_turn():
    assert frame(["evaluate", ("floor", Gesture("tap", 68, 68))])["link"] == {"step": "1"}


@pytest.mark.parametrize("arrows", ["urd", "x" * 36])
def test_a_link_with_bad_arrows_is_ignored_with_a_notice(arrows):
    opened = frame([], {"arrows": arrows})
    assert opened["link"] == {}
    assert "36 letters" in opened["slots"]["notice"]


@pytest.mark.parametrize("method", METHODS)
def test_a_run_shows_one_stage_at_a_time_and_rests_on_the_last(method):
    marks = frame([{"method": method}, "run"])["panels"][0]["marks"]
    windows = [(m["at"], m.get("until")) for m in marks if m.get("icon") == "arrow"]
    starts, ends = zip(*windows, strict=True)
    assert len(windows) > 10
    assert (starts[0], *ends) == (*starts, None)
    assert starts[0] == 0


NEAR_MISSES = [
    ("climb", ["run"]),
    ("climb", ["run", "back", "improve"]),
    ("climb", [*ROUND * 6, "evaluate"]),
    ("climb", [*ROUND * 6, "run"]),
    ("spoil", ["run", TURN, UP, TURN, "run"]),
    ("spoil", ["run", TURN, TURN, TURN, "run"]),
    ("spoil", ["run", TURN, UP, TURN, UP, TURN, "evaluate"]),
]
