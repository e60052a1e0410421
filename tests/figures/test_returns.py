import pytest

from tests.scripts import play, script

Returns = script("returns").kind


@pytest.mark.parametrize("policy", ["optimal", "shortest", "random"])
def test_sample_means_fit_the_exact_value(policy):
    for seed in range(3):
        figure = Returns(policy=policy, seed=seed).press("run_many")
        assert abs(figure.sample_mean - figure.value_start) < 4 * figure.standard_error


def test_a_link_reproduces_the_episode_on_show():
    figure = play("returns", [{"seed": 7}, "run_one", "run_one", "run_many"]).figure
    again = Returns(**figure.link())
    assert (again.episode_return, again.sample_mean) == (figure.episode_return, figure.sample_mean)


def test_samples_are_dropped_when_the_controls_change():
    figure = play("returns", ["run_one", "run_many", {"slip": 0.3}]).figure
    assert (figure.episode_return, figure.sample_mean, figure.standard_error) == (None, None, None)


def test_a_dry_floor_gives_one_return():
    figure = Returns(slip=0).press("run_one", "run_many")
    assert figure.episode_return == pytest.approx(figure.value_start)
    assert figure.standard_error == pytest.approx(0, abs=1e-12)


NEAR_MISSES = [
    ("two_returns", [{"slip": 0}, "run_one", "run_one"]),
    ("two_returns", ["run_one", {"policy": "random"}, "run_one"]),
    ("compare", ["run_many", "run_many"]),
    ("compare", ["run_many", {"policy": "shortest", "slip": 0.3}, "run_many"]),
]
"""Scripts that come close to a task without doing it. The browser tests replay them too."""
