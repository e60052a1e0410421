"""Answers at the edge of floating point, against exact fractions."""

from fractions import Fraction

import pytest

from benchmarks.solver import models
from mdp_core import MDP, evaluate_policy, policy_iteration, solve
from tests.core.examples import optimal_values, random_mdp, within

EXACT_SOLVERS = [solve, policy_iteration]


@pytest.mark.parametrize("solver", EXACT_SOLVERS)
@pytest.mark.parametrize("gamma", [0.99999, 1 - 1e-7])
def test_a_gain_below_the_rounding_of_the_values_is_found_where_it_adds_up(solver, gamma):
    back = 1 + 1 / gamma + 2e-14 / (1 - gamma)  # a round trip beats staying by a hair
    mdp = MDP.from_table([[[(1, 0, 1)], [(1, 1, 0)]], [[(1, 0, back)]]], gamma)
    exact = Fraction(gamma) * Fraction(back) / (1 - Fraction(gamma) ** 2)
    result = solver(mdp, 1e-6)
    assert result.policy[0] == 1
    assert abs(Fraction(result.values[0]) - exact) <= 1e-6


@pytest.mark.parametrize("solver", EXACT_SOLVERS)
def test_machine_replacement_with_large_costs_and_a_long_horizon(solver):
    gamma, wear = Fraction(0.9999), Fraction(1, 4)
    table = {
        "good": {"run": [(1 - wear, "good", 0), (wear, "worn", 0)]},
        "worn": {"run": [(1, "worn", -4000)], "replace": [(1, "good", -9000)]},
    }
    good = -9000 * gamma * wear / (1 - gamma * (1 - wear) - gamma**2 * wear)
    values = solver(MDP.from_table(table, float(gamma)), 1e-6).values
    within(1e-6, values, [float(good), float(gamma * good - 9000)])


@pytest.mark.parametrize("solver", EXACT_SOLVERS)
@pytest.mark.parametrize("seed", range(6))
def test_huge_rewards_need_no_tol(solver, seed):
    for mdp in models.random_sparse(200, 1, 3, 0.99, seed), random_mdp(seed, 130, 0.999, 0.02):
        huge = mdp.with_rewards(1e9 * (mdp.reward + 1000))
        result, exact = solver(huge), optimal_values(huge)
        within(1e-11 * exact.max(), result.values, exact)
        within(1e-11 * exact.max(), evaluate_policy(huge, result.policy), exact)
