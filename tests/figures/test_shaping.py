import pytest

from tests.scripts import script

Shaping = script("shaping").kind

NEAR_MISSES = [
    ("park", [{"weight": 0.55}, {"reward": "closeness"}]),
    ("park", [{"weight": 1}, {"reward": "closeness"}]),
    ("potential", [{"reward": "potential"}]),
    ("potential", [{"weight": 1}]),
]


@pytest.mark.parametrize("weight", [0, 0.01, 0.56, 1.37, 2])
def test_a_potential_keeps_the_route_and_shifts_the_value(weight):
    plain, shaped = Shaping(), Shaping(reward="potential", weight=weight)
    assert shaped.route == plain.route
    assert shaped.value_start == pytest.approx(plain.value_start + shaped.offset)
