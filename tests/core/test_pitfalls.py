"""The ways in which solvers are known to go wrong."""

from contextlib import suppress
from itertools import product

import numpy as np
import pytest
from hypothesis import given

from benchmarks.solver import models
from mdp_core import (
    MDP,
    UP,
    ConvergenceError,
    GridWorld,
    ModelError,
    NeverEndsError,
    add_potential,
    evaluate_policy,
    greedy_policy,
    improve_policy,
    iterative_evaluation,
    modified_policy_iteration,
    policy_iteration,
    q_values,
    solve,
    uniform_policy,
    value_iteration,
)
from tests.core.examples import (
    SOLVERS,
    UPGRADE,
    WAREHOUSE,
    optimal_values,
    quick,
    random_mdp,
    seeds,
    within,
)

every_solver = pytest.mark.parametrize("solver", SOLVERS)


def test_policy_iteration_stops_on_a_floor_full_of_ties():
    mdp = models.random_floor(20, stairs=0).mdp(gamma=0.5)
    result = policy_iteration(mdp)
    assert result.iterations < 40
    within(1e-8, result.values, optimal_values(mdp))


def test_only_improvement_keeps_a_tied_action():
    tied = UPGRADE.with_gamma(0.5)
    assert improve_policy(tied, [1, 0], [2, 4]).tolist() == [1, 0]
    assert greedy_policy(tied, [2, 4]).tolist() == [0, 0]


@every_solver
def test_no_future(solver):
    within(0, solver(UPGRADE.with_gamma(0)).values, [1, 2])


@every_solver
@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_no_rewards(solver, gamma):
    floor = models.random_floor(14).mdp(0.2, gamma, step=0, dock=0, stairs=0)
    for mdp in floor, models.as_table(floor), WAREHOUSE.mdp(0.2, gamma, 0, 0, 0):
        within(0, solver(mdp).values, 0)


@every_solver
def test_a_settled_policy_is_no_reason_to_stop(solver):
    within(1e-6, solver(MDP.from_arrays([[[1]]], [[1]], 0.995), tol=1e-6).values, 200)


@every_solver
def test_gains_that_look_like_ties_still_add_up(solver):
    mdp = MDP.from_table([[[(1, 0, 1, False)], [(1, 1, 1 - 1e-9)]], [[(1, 0, 1 + 5e-9)]]], 0.99)
    result = solver(mdp, tol=1e-8)
    within(1e-8, result.values, optimal_values(mdp))
    assert result.policy[0] == 1


@pytest.mark.parametrize("solver", [value_iteration, policy_iteration, modified_policy_iteration])
@pytest.mark.parametrize("gamma", [0.95, 1])
def test_the_iteration_cap_is_an_error(solver, gamma):
    with pytest.raises(ConvergenceError, match=r"tol=1e-06 .* state \d+"):
        solver(WAREHOUSE.mdp(gamma=gamma), max_iterations=1)


def test_the_sweep_cap_is_an_error():
    with pytest.raises(ConvergenceError, match="state 's"):
        iterative_evaluation(UPGRADE, [0, 0], max_iterations=3)


@every_solver
def test_a_tol_beyond_floating_point_is_an_error(solver):
    for mdp in WAREHOUSE.mdp(), models.random_floor(14).mdp(), models.skewed(150, 0.9):
        with pytest.raises(ConvergenceError, match=r"floating point.*state \d+"):
            solver(mdp, tol=1e-20)


@every_solver
@pytest.mark.parametrize("tol", [0, -1, np.nan])
def test_a_senseless_tol_is_an_error(solver, tol):
    with pytest.raises(ModelError, match="tol"):
        solver(UPGRADE, tol=tol)


@every_solver
@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize("gamma", [0.95, 1])
def test_the_unit_of_reward_makes_no_difference(solver, unit, gamma):
    for world in WAREHOUSE, models.random_floor(13):
        expected = policy_iteration(world.mdp(gamma=gamma))
        mdp = world.mdp(0.2, gamma, -unit, 10 * unit, -10 * unit)
        for result in solver(mdp), solver(mdp, tol=1e-6 * unit), solver(models.as_table(mdp)):
            within(1e-5, result.values / unit, expected.values)
            within(1e-5, evaluate_policy(mdp, result.policy) / unit, expected.values)


@every_solver
def test_terminal_states_earn_nothing(solver):
    mdp = add_potential(WAREHOUSE.mdp(step=1), np.arange(36))
    assert mdp.terminal.sum() == 5
    within(0, solver(mdp).values[mdp.terminal], 0)


@every_solver
def test_the_callers_arrays_are_neither_changed_nor_kept(solver):
    P, R = np.full((2, 2, 2), 0.5), np.arange(8.0).reshape(2, 2, 2)
    policy, values = np.array([[0.5, 0.5], [1, 0]]), np.ones(2)
    originals = [array.copy() for array in (P, R, policy, values)]
    mdp = MDP.from_arrays(P, R, 0.9)
    first = solver(mdp).values
    evaluate_policy(mdp, policy), q_values(mdp, values)
    np.testing.assert_equal([P, R, policy, values], originals)
    P[:], R[:] = 0, 0
    within(0, solver(mdp).values, first)


class TestWithoutDiscount:
    @every_solver
    def test_the_first_action_never_ends(self, solver):
        mdp = GridWorld.from_text("S..G").mdp(slip=0, gamma=1)
        within(1e-6, solver(mdp).values, [8, 9, 10, 0])

    @every_solver
    def test_resting_for_ever_can_be_best(self, solver):
        mdp = MDP.from_table([[[(1, 1, -1)], [(1, 0, 0)]], []], gamma=1)
        result = solver(mdp)
        assert (result.values[0], result.policy[0]) == (0, 1)

    @every_solver
    def test_a_cost_cannot_be_put_off_past_the_last_sweep(self, solver):
        mdp = MDP.from_table([[[(1, 0, 0)], [(1, 1, 1)]], [[(1, 2, -2)]], []], gamma=1)
        within(1e-6, solver(mdp).values, [0, -2, 0])

    @every_solver
    def test_a_state_with_no_way_out_is_named(self, solver):
        with pytest.raises(NeverEndsError, match="state 0 never ends") as caught:
            solver(GridWorld.from_text("S#.G").mdp(gamma=1))
        assert caught.value.state == 0

    @every_solver
    def test_a_loop_that_pays_for_ever_is_named(self, solver):
        table = {"end": {}, "mine": {"leave": [(1, "end", 5)], "dig": [(1, "mine", 1)]}}
        with pytest.raises(NeverEndsError, match="state 'mine' never ends"):
            solver(MDP.from_table(table, gamma=1))

    @pytest.mark.parametrize("evaluate", [evaluate_policy, iterative_evaluation])
    def test_a_policy_that_never_ends_is_no_singular_solve(self, evaluate):
        with pytest.raises(NeverEndsError, match="state 0 never ends"):
            evaluate(WAREHOUSE.mdp(gamma=1), np.full(36, UP))

    def test_a_discount_just_below_one_is_like_one(self):
        for world in WAREHOUSE, models.random_floor(14):
            mdp = world.mdp(gamma=1 - 1e-12, step=0)
            result = solve(mdp, 1e-6)
            within(1e-5, result.values, solve(mdp.with_gamma(1)).values)
            within(1e-6, evaluate_policy(mdp, result.policy), result.values)

    def test_a_long_random_walk(self):
        mdp = GridWorld.from_text("G" + "." * 999 + "S").mdp(0, 1, step=-1, dock=-1)
        within(1e-3, evaluate_policy(mdp, uniform_policy(mdp))[-1], -2 * 1000 * 1001)

    @quick
    @given(seeds)
    def test_the_optimum_is_the_best_of_all_policies(self, seed):
        mdp = random_mdp(seed, 4, gamma=1, ending=0.3, whole_rewards=True)
        mdp = mdp.with_rewards(np.where(mdp.ends, mdp.reward, np.minimum(mdp.reward, 0)))
        finite = []
        for policy in product(*map(np.flatnonzero, mdp.available)):
            with suppress(NeverEndsError):
                finite.append(evaluate_policy(mdp, policy))
        if finite:
            for solver in SOLVERS:
                within(1e-6, solver(mdp).values, np.max(finite, axis=0))
        else:
            with pytest.raises(NeverEndsError):
                solve(mdp)
