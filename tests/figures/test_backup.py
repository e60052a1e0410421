from itertools import product

import pytest

from mdp_core import ACTIONS
from mdp_kit import Floor, Gesture, load_floor
from tests.scripts import play, script

Backup = script("backup").kind
WAREHOUSE = load_floor("warehouse")
CELLS = list(product(range(5), range(8)))


@pytest.mark.parametrize("policy", ["optimal", "random"])
def test_the_terms_on_show_add_up_to_q_and_go_where_they_point(policy):
    for (row, col), action in product(CELLS, ACTIONS):
        figure = Backup(policy=policy, slip=0.3, row=row, col=col, action=action)
        if WAREHOUSE.symbols[row, col] in ".S":
            terms = figure.branches
            total = sum(b.chance * (b.reward + 0.95 * b.next_value) for b in terms)
            assert total == pytest.approx(figure.q)
            assert [b.chance for b in terms] == pytest.approx([0.7, 0.15, 0.15])
            assert all(WAREHOUSE.moves[figure.state, b.heading] == b.next_state for b in terms)


@pytest.mark.parametrize(
    ("policy", "combine"), [("optimal", max), ("random", lambda q: sum(q) / 4)]
)
def test_the_value_is_the_best_or_the_mean_of_the_four_actions(policy, combine):
    q = [Backup(policy=policy, action=action).q for action in ACTIONS]
    assert Backup(policy=policy).value == pytest.approx(combine(q))


@pytest.mark.parametrize(
    ("row", "col", "value", "reason"),
    [(1, 1, None, "not a state"), (2, 7, 0, "episode ends here"), (4, 3, 0, "episode ends here")],
)
def test_a_cell_with_nothing_to_decide_says_why(row, col, value, reason):
    session = play("backup", [{"row": row, "col": col}])
    assert (session.figure.value, session.figure.q) == (value, value)
    assert reason in session.reply(with_table=True)


@pytest.mark.parametrize(
    ("action", "dx", "dy"), [("up", 5, -12), ("right", 12, 5), ("down", -5, 12), ("left", -12, -5)]
)
def test_a_tap_picks_the_triangle_under_it(action, dx, dy):
    x, y = Floor(WAREHOUSE).centre_of(0, 6)
    figure = play("backup", [("floor", Gesture("tap", x + dx, y + dy))]).figure
    assert (figure.row, figure.col, figure.action) == (0, 6, action)


@pytest.mark.parametrize(
    ("task", "controls", "answers"),
    [
        ("sink", {"action": "down"}, [(3, 2), (3, 3), (3, 4), (3, 5)]),
        ("worst", {"policy": "random"}, [(0, 0)]),
        ("dive", {"slip": 0.45}, [(4, 1)]),
    ],
)
def test_only_the_right_cells_do_each_task(task, controls, answers):
    figures = {(row, col): Backup(row=row, col=col, **controls) for row, col in CELLS}
    assert [cell for cell, figure in figures.items() if getattr(figure, task)([])] == answers


NEAR_MISSES = [
    ("sink", [{"row": 2}, {"action": "down"}]),
    ("sink", [{"row": 4, "col": 1}, {"action": "down"}, {"col": 2}]),
    ("worst", [{"row": 0, "col": 0}]),
    ("worst", [{"policy": "random"}, {"row": 0, "col": 1}]),
    ("dive", [{"slip": 0.44}, {"row": 4, "col": 1}]),
    ("dive", [{"policy": "random", "slip": 0.45}, {"row": 4, "col": 1}]),
    ("dive", [{"slip": 0.45}, {"action": "down"}]),
]
