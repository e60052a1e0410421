import pytest

from mdp_kit import Gesture
from tests.scripts import play, script

Discount = script("discount").kind


@pytest.mark.parametrize("gamma", [0, 0.01, 0.3, 0.74, 0.75, 0.86, 0.87, 0.99])
def test_a_cell_is_worth_the_better_of_the_two_straight_drives(gamma):
    for cell in range(1, 10):
        left, right = 3 * gamma ** (cell - 1), 10 * gamma ** (9 - cell)
        figure = Discount(gamma=gamma, cell=cell)
        assert figure.value == pytest.approx(max(left, right))
        assert figure.direction == ("tie" if left == right else "left" if left > right else "right")


@pytest.mark.parametrize(
    ("task", "cell", "answers"), [("flip", 3, [74, 75]), ("hold_out", 1, [87])]
)
def test_only_the_turning_point_does_the_task(task, cell, answers):
    figures = {notch: Discount(gamma=notch / 100, cell=cell) for notch in range(100)}
    assert [notch for notch, figure in figures.items() if getattr(figure, task)([])] == answers


@pytest.mark.parametrize(("x", "cell"), [(-30, 1), (20, 1), (180, 5), (215, 6), (500, 9)])
def test_the_robot_is_dropped_on_the_nearest_cell_between_the_chargers(x, cell):
    assert play("discount", [("robot", Gesture("up", x, 100))]).figure.cell == cell


@pytest.mark.parametrize(("gamma", "label"), [(0.9, "horizon 10.0"), (0.99, "horizon 100.0 →")])
def test_a_horizon_beyond_the_axis_says_so(gamma, label):
    assert f'"{label}"' in play("discount", [], {"gamma": gamma}).reply(with_table=False)


NEAR_MISSES = [
    ("flip", [{"gamma": 0.73}, {"gamma": 0.76}]),
    ("flip", [{"gamma": 0.01}, {"gamma": 0}]),
    ("flip", [{"cell": 2}, {"gamma": 0.74}]),
    ("hold_out", [{"cell": 1}, {"gamma": 0.86}, {"gamma": 0.88}]),
    ("hold_out", [{"gamma": 0.87}]),
]
