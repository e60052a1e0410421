import pytest


def test_policy_iteration_is_stepped_run_and_spoilt(visit):
    iteration = visit().figure("iteration")
    height = iteration.element.bounding_box()["height"]
    assert iteration.control("improve").is_disabled()

    iteration.press("evaluate", "improve", "evaluate", "back")
    assert iteration.results()["value_start"] == pytest.approx(-20, abs=0.005)

    iteration.press("run")
    solved = iteration.results()
    assert solved["evaluations"] == 7
    assert "No arrow turns: the policy is optimal." in iteration.labels()
    assert iteration.element.bounding_box()["height"] == height

    iteration.tap("floor", 24, 158)
    iteration.keys("floor", "ArrowRight", "Enter")
    assert iteration.results()["value_start"] is None
    assert iteration.press("evaluate").results()["value_start"] < solved["value_start"] - 1
    assert iteration.press("run").results()["value_start"] == pytest.approx(solved["value_start"])
