from itertools import islice

import numpy as np
import pytest

from mdp_core import (
    DOWN,
    UP,
    FloorError,
    GridWorld,
    absorption,
    add_bonus,
    add_potential,
    evaluate_policy,
    modified_policy_iteration_steps,
    policy_iteration_steps,
    q_values,
    simulate,
    solve,
    uniform_policy,
    value_iteration_steps,
)
from tests.core.examples import WALLED, WAREHOUSE, within


@pytest.mark.parametrize(
    "typed",
    [
        "S.#/X.G",
        "s.#\nx.g",
        "\n\n    S . #\n\tX . G  \n\n",
        "\ufeffS.#\r\nX.G\r\n",
        "S\u3000.\u00a0#/X\u200b.G/",
        "Ｓ。＃／ｘ．Ｇ",
    ],
)
def test_a_floor_as_people_type_it(typed):
    assert GridWorld.from_text(typed).text == "S.#\nX.G"


@pytest.mark.parametrize(
    ("text", "kind", "row", "col", "symbol"),
    [
        (" \n/", "empty", None, None, None),
        ("S../../...", "ragged", 1, 2, None),
        ("S.../.../...", "ragged", 0, 3, None),
        ("\nS . .\n. . q", "unknown_symbol", 1, 2, "q"),
        ("S.ß", "unknown_symbol", 0, 2, "ß"),
        ("..G", "no_start", None, None, None),
        ("S../..s", "two_starts", 1, 2, "S"),
        ("S" + "." * 50, "too_large", None, None, None),
    ],
)
def test_a_bad_floor_says_where(text, kind, row, col, symbol):
    with pytest.raises(FloorError) as caught:
        GridWorld.from_text(text, max_side=50)
    error = caught.value
    assert (error.kind, error.row, error.col, error.symbol) == (kind, row, col, symbol)
    assert row is None or f"row {row}, column {col}" in str(error)


def test_the_warehouse_layout():
    assert (WAREHOUSE.shape, WAREHOUSE.n_states) == ((5, 8), 36)
    assert (WAREHOUSE.mdp().terminal == WAREHOUSE.docks | WAREHOUSE.stairs).all()
    moves = [WAREHOUSE.cell(state) for state in WAREHOUSE.moves[WAREHOUSE.start]]
    assert moves == [(2, 0), (3, 1), (4, 0), (3, 0)]
    np.testing.assert_equal(WAREHOUSE.to_grid(np.arange(36))[1, :4], [8, np.nan, np.nan, 9])


@pytest.mark.parametrize(
    ("text", "value", "never"), [("G.SG", 10, 0), ("S..", -20, 1), ("S#G", -20, 1), ("S", -20, 1)]
)
def test_odd_floors(text, value, never):
    world = GridWorld.from_text(text)
    mdp = world.mdp(slip=0)
    result = solve(mdp)
    within(1e-9, result.values[world.start], value)
    assert absorption(mdp, result.policy, world.start).never == never


def test_the_numbers_of_the_lesson():
    mdp, start = WAREHOUSE.mdp(), WAREHOUSE.start
    optimal = solve(mdp)
    for policy, value, fall in (
        (optimal.policy, -5.07440588, 0.33109933),
        (solve(WAREHOUSE.mdp(slip=0)).policy, -5.21158595, 0.33956854),
        (uniform_policy(mdp), -15.97965252, 0.93620096),
    ):
        within(1e-8, evaluate_policy(mdp, policy)[start], value)
        within(1e-8, absorption(mdp, policy, start).chances[WAREHOUSE.stairs].sum(), fall)
    within(1e-8, q_values(mdp, optimal.values)[WAREHOUSE.state(3, 3), DOWN], -8.34583536)


def test_the_steps_of_the_three_solvers():
    mdp, all_up = WAREHOUSE.mdp(), np.full(36, UP)
    steps = list(policy_iteration_steps(mdp, all_up))
    at_start = [step.values[WAREHOUSE.start] for step in steps]
    within(0.005, at_start, [-20, -11.36, -11.33, -5.81, -5.68, -5.11, -5.07])

    sweeps = list(islice(value_iteration_steps(mdp), 36))
    errors = [np.abs(step.values - steps[-1].values).max() for step in sweeps]
    assert errors[-1] < 1e-6 <= errors[-2]

    one_sweep_each = modified_policy_iteration_steps(mdp, sweeps=1)
    for modified, plain in zip(one_sweep_each, sweeps, strict=False):
        within(1e-8, modified.values, plain.values)
    first = next(modified_policy_iteration_steps(mdp, all_up, sweeps=600))
    within(1e-9, first.values, steps[0].values)


def test_closeness_can_be_farmed_and_a_potential_cannot():
    mdp = WALLED.mdp(slip=0, step=0)
    d = np.hypot(*(WALLED.cells - [0, 8]).T) / 89**0.5
    closeness = add_bonus(mdp, lambda s, a, to: 0.56 * (1 - d[to]) * ~WALLED.docks[to])
    for shaped, value, true_return in (
        (closeness, 7.39741038, 0),
        (add_potential(mdp, -0.6 * d), 5.15737029, 4.6329123),
    ):
        result = solve(shaped)
        within(1e-8, result.values[WALLED.start], value)
        within(1e-8, evaluate_policy(mdp, result.policy)[WALLED.start], true_return)


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_a_walled_in_robot_never_ends_even_if_its_steps_are_free(gamma):
    world = GridWorld.from_text("S#.G")
    mdp = world.mdp(gamma=gamma, step=0)
    result = solve(mdp)
    assert result.values[world.start] == 0
    assert absorption(mdp, result.policy, world.start).never == 1
    assert simulate(mdp, result.policy, world.start).truncated.all()
