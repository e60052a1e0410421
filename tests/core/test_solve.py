"""Each path behind `solve` keeps its promise, on models that it was and was not tuned for."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.solver import models
from benchmarks.solver.peers import to_quantecon
from mdp_core import (
    MDP,
    GridWorld,
    absorption,
    evaluate_policy,
    greedy_policy,
    occupancy,
    simulate,
    solve,
)
from tests.core.examples import mdps, optimal_values, quick, random_mdp, seeds, within


def ring(gamma):
    """Periodic, so it never mixes."""
    state = np.arange(200)[:, None]
    return MDP.from_transitions(
        state, [0, 1], 1, (state + np.array([1, 3])) % 200, np.sin(state), gamma
    )


def islands(gamma):
    """Two parts that never meet and earn at different rates."""
    part = models.random_sparse(100, 3, 3, gamma)
    shift = np.array([[0], [100]])
    columns = part.state + shift, part.action, part.chance, part.next_state + shift
    return MDP.from_transitions(*columns, part.reward + shift / 50, gamma)


FAMILIES = {
    "sparse": partial(models.random_sparse, 300, 4, 3),
    "wide": partial(models.random_sparse, 300, 3, 12),
    "deterministic": partial(models.random_sparse, 300, 3, 1),
    "one action": partial(models.random_sparse, 300, 1, 2),
    "300 actions": partial(models.random_sparse, 130, 300, 2),
    "dense": partial(models.dense, 150, 3),
    "half dense": partial(models.random_sparse, 130, 2, 60),
    "skewed": partial(models.skewed, 300),
    "chain": partial(models.chain, 150),
    "ring": ring,
    "islands": islands,
    "rare endings": partial(random_mdp, 0, 200, ending=0.01),
    "maze": lambda gamma: models.maze(21).mdp(gamma=gamma),
    "floor as a table": lambda gamma: models.as_table(models.random_floor(15).mdp(gamma=gamma)),
}


def check(mdp, tol, exact):
    result = solve(mdp, tol)
    assert result.error_bound <= tol
    within(result.error_bound + 1e-12 * np.abs(exact).max(), result.values, exact)
    within(2 * tol / (1 - mdp.gamma), evaluate_policy(mdp, result.policy), exact)
    assert not result.values[mdp.terminal].any()


@pytest.mark.parametrize("gamma", [0, 0.5, 0.95, 0.999])
@pytest.mark.parametrize("family", FAMILIES)
def test_families(family, gamma):
    mdp = FAMILIES[family](gamma)
    exact = optimal_values(mdp)
    for tol in 1e-1, 1e-6:
        check(mdp, tol, exact)


@quick
@given(mdps(gammas=(0.1, 0.9, 0.99), states=(130,)), st.sampled_from([1, 1e-3, 1e-8]))
def test_random_tables(mdp, tol):
    check(mdp, tol, optimal_values(mdp))


@quick
@given(
    seeds,
    st.sampled_from([0, 0.01, 0.2, 2 / 3, 0.9, 1]),
    st.sampled_from([1e-9, 0.5, 0.99, 0.9999]),
    st.tuples(*[st.integers(-20, 20)] * 3),
)
def test_floors_with_any_slip_and_rewards(seed, slip, gamma, rewards):
    mdp = models.random_floor(12, stairs=0.1, seed=seed).mdp(slip, gamma, *rewards)
    check(mdp, 1e-4, optimal_values(mdp))


@pytest.mark.parametrize(
    "build",
    [
        lambda: models.random_floor(150).mdp(stairs=-50),
        lambda: models.random_floor(150, stairs=0).mdp(gamma=0.8),
        lambda: GridWorld.from_text("S" + "." * 20_000).mdp(gamma=0.8),
        lambda: models.random_sparse(30_000, 3, 3, 0.99),
        lambda: models.random_sparse(10_000, 3, 9, 0.99),
    ],
    ids=["floor", "floor beyond the horizon", "no dock", "sparse", "wide"],
)
def test_large_models_agree_with_quantecon(build):
    mdp = build()
    expected = to_quantecon(mdp).solve("mpi", epsilon=1e-9).v
    within(1e-6, solve(mdp, 1e-6).values, expected)


@pytest.mark.parametrize("side", [5, 20])
def test_ties_go_to_the_first_action(side):
    rows = ["S" + "." * (side - 1)] + ["." * side] * (side - 2) + ["." * (side - 1) + "G"]
    floor = GridWorld.from_text("/".join(rows)).mdp(slip=0)
    for mdp in floor, models.as_table(floor):
        assert (solve(mdp).policy == greedy_policy(mdp, optimal_values(mdp))).all()


@pytest.mark.parametrize(
    "build", [lambda: models.random_floor(100).mdp(), partial(models.skewed, 10_000, 0.9)]
)
def test_memory_is_linear_in_the_transitions(build):
    tracemalloc.start()
    try:
        mdp = build()
        policy = solve(mdp).policy
        evaluate_policy(mdp, policy)
        for follow in absorption, occupancy, simulate:
            follow(mdp, policy, 0)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 300 * len(mdp.chance) < mdp.n_states**2


@pytest.mark.parametrize("slip", [0, 0.6, 0.9, 1])
@pytest.mark.parametrize("dock", [10, -200])
def test_slippery_corridors(slip, dock):
    mdp = models.maze(31).mdp(slip, 0.99, dock=dock)
    check(mdp, 1e-8, to_quantecon(mdp).solve("vi", epsilon=1e-11, max_iter=10_000).v)


@pytest.mark.parametrize("ending", [0, 0.01])
def test_skipping_hopeless_actions_misses_no_best_one_and_no_tie(ending):
    rng = np.random.default_rng(0)
    half = models.random_sparse(400, 15, 4, 0.99)
    kept = (half.action == 0) | (rng.random((400, 15)) < 0.8)[half.state, half.action]
    twice = half.action[kept] + np.array([[0], [15]])
    rows = half.chance[kept], half.next_state[kept], half.reward[kept]
    ends = rng.random(kept.sum()) < ending
    mdp = MDP.from_transitions(half.state[kept], twice, *rows, 0.99, ends)
    check(mdp, 1e-6, optimal_values(mdp))
    assert solve(mdp).policy.max() < 15


def test_values_that_swing_to_and_fro_do_not_stall_the_fast_route():
    assert solve(models.random_sparse(900, 2, 2, 0.99, seed=3), 1e-6).iterations < 16


def test_benchmark_floors_can_be_crossed():
    mdp = models.random_floor(30, stairs=0).mdp(gamma=1)
    assert np.isfinite(solve(mdp).values).all()
