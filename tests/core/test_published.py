"""Problems whose answers are in print or in closed form."""

import numpy as np
import pytest
from scipy.stats import poisson

from mdp_core import (
    MDP,
    MOVES,
    POMDP,
    alpha_vectors,
    evaluate_policy,
    iterative_evaluation,
    solve,
    uniform_policy,
)
from tests.core.examples import SOLVERS, within


def square_world(side, outcome, gamma):
    cells = [divmod(state, side) for state in range(side * side)]
    table = {
        cell: [[outcome(cell, (cell[0] + r, cell[1] + c))] for r, c in MOVES] for cell in cells
    }
    return MDP.from_table(table, gamma)


def with_jumps(cell, ahead):
    """Sutton and Barto, example 3.5."""
    jumps = {(0, 1): (1, (4, 1), 10), (0, 3): (1, (2, 3), 5)}
    return jumps.get(cell, (1, ahead, 0) if min(ahead) >= 0 and max(ahead) < 5 else (1, cell, -1))


def with_two_exits(cell, ahead):
    """Sutton and Barto, example 4.1."""
    if cell in ((0, 0), (3, 3)):
        return 1, cell, 0
    return 1, ahead if min(ahead) >= 0 and max(ahead) < 4 else cell, -1


@pytest.mark.parametrize("evaluate", [evaluate_policy, iterative_evaluation])
def test_random_policy_in_sutton_and_bartos_worlds(evaluate):
    jumps, exits = square_world(5, with_jumps, 0.9), square_world(4, with_two_exits, 1)
    within(0.05, evaluate(jumps, uniform_policy(jumps))[:5], [3.3, 8.8, 4.4, 5.3, 1.5])
    within(1e-6, evaluate(exits, uniform_policy(exits))[:8], [0, -14, -20, -22, -14, -18, -20, -20])


@pytest.mark.parametrize("solver", SOLVERS)
def test_optimum_in_sutton_and_bartos_worlds(solver):
    within(0.05, solver(square_world(5, with_jumps, 0.9)).values[:5], [22, 24.4, 22, 19.4, 17.5])
    within(
        1e-6, solver(square_world(4, with_two_exits, 1)).values[:8], [0, -1, -2, -3, -1, -2, -3, -2]
    )


@pytest.mark.parametrize("solver", SOLVERS)
def test_forest(solver):
    wait, cut = [[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3
    result = solver(MDP.from_arrays(np.stack([wait, cut], axis=1), [[0, 0], [0, 1], [4, 2]], 0.9))
    within(1e-6, result.values, [26.244, 29.484, 33.484])
    assert result.policy.tolist() == [0, 0, 0]


@pytest.mark.parametrize("solver", SOLVERS)
def test_putermans_two_states_with_a_missing_action(solver):
    P, R = [[[0.5, 0.5], [0, 1]], [[0, 1], [0, 0]]], [[5, 10], [-1, -np.inf]]
    within(1e-6, solver(MDP.from_arrays(P, R, 0.95)).values, [-60 / 7, -20])


@pytest.mark.parametrize("solver", SOLVERS)
def test_gambler_plays_boldly_and_does_not_stake_nothing_for_ever(solver):
    table = [
        [
            [(0.4, s + bet, float(s + bet == 100)), (0.6, s - bet, 0)]
            for bet in range(min(s, 100 - s) + 1)
        ]
        for s in range(100)
    ]
    mdp = MDP.from_table([*table, []], gamma=1)
    result = solver(mdp)
    within(1e-6, result.values[[25, 50, 75]], [0.16, 0.4, 0.64])
    within(1e-6, evaluate_policy(mdp, result.policy), result.values)


@pytest.mark.parametrize("solver", SOLVERS)
def test_russell_and_norvigs_four_by_three(solver):
    cells = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]
    exits = {(0, 3): 1, (1, 3): -1}

    def outcomes(cell, action):
        if cell in exits:
            return [(1, cell, exits[cell], True)]
        ahead = [
            (cell[0] + MOVES[d][0], cell[1] + MOVES[d][1]) for d in (action, action - 1, action - 3)
        ]
        return [
            (p, to if to in cells else cell, -0.04)
            for p, to in zip((0.8, 0.1, 0.1), ahead, strict=True)
        ]

    mdp = MDP.from_table({cell: [outcomes(cell, a) for a in range(4)] for cell in cells}, gamma=1)
    printed = [0.812, 0.868, 0.918, 1, 0.762, 0.660, -1, 0.705, 0.655, 0.611, 0.388]
    within(5e-4, solver(mdp).values, printed)


@pytest.mark.parametrize(
    ("gamma", "horizon", "value"), [(0.75, 70, 1.933439), (0.95, 330, 19.371368)]
)
def test_tiger(gamma, horizon, value):
    reset = np.full((2, 2), 0.5)
    P = np.stack([np.eye(2), reset, reset], axis=1)
    hearing = [[[0.85, 0.15], [0.15, 0.85]], reset, reset]
    tiger = POMDP.from_arrays(P, [[-1, -100, 10], [-1, 10, -100]], hearing, gamma)
    final = alpha_vectors(tiger, horizon)[-1]
    within(2e-6, final.value([0.5, 0.5]), value)
    assert [final.action([b, 1 - b]) for b in (0, 0.5, 1)] == [1, 0, 2]


def test_tiger_with_an_unreachable_third_state_needs_the_general_pruning():
    P, sensor = np.zeros((3, 3, 3)), np.full((3, 3, 2), 0.5)
    P[:2, 0, :2], P[:2, 1:, :2], P[2, :, 2] = np.eye(2), 0.5, 1
    sensor[0, :2] = [[0.85, 0.15], [0.15, 0.85]]
    tiger = POMDP.from_arrays(P, [[-1, -100, 10], [-1, 10, -100], [0, 0, 0]], sensor, 0.75)
    within(1e-6, alpha_vectors(tiger, 60)[-1].value([0.5, 0.5, 0]), 1.933439)


def parking_lot(requests, returns):
    """From the cars there in the morning: the chances for the evening, and the mean income."""
    P, income = np.zeros((21, 21)), np.zeros(21)
    for cars in range(21):
        for rented, chance in enumerate(capped_poisson(requests, cars)):
            P[cars, cars - rented :] += chance * capped_poisson(returns, 20 - cars + rented)
            income[cars] += chance * 10 * rented
    return P, income


def capped_poisson(mean, cap):
    return np.append(poisson.pmf(np.arange(cap), mean), poisson.sf(cap - 1, mean))


def test_jacks_car_rental():
    (P1, income1), (P2, income2) = parking_lot(3, 3), parking_lot(4, 2)
    first, second = np.divmod(np.arange(441)[:, None], 21)
    moved = np.arange(-5, 6)
    a, b = (first - moved).clip(0, 20), (second + moved).clip(0, 20)
    P = (P1[a][..., None] * P2[b][..., None, :]).reshape(441, 11, 441)
    possible = (moved <= first) & (-moved <= second)
    R = np.where(possible, income1[a] + income2[b] - 2 * abs(moved), -np.inf)
    result = solve(MDP.from_arrays(P, R, 0.9))
    within(1e-5, result.values[[0, -1]], [421.414063, 636.989607])  # by QuantEcon
    assert moved[result.policy.reshape(21, 21)[[20, 0], [0, 20]]].tolist() == [5, -4]
