"""Theorems of the lesson, on random models."""

from itertools import islice, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mdp_core import (
    absorption,
    add_bonus,
    add_potential,
    bellman_expectation,
    bellman_optimality,
    evaluate_policy,
    evaluation_steps,
    induced_chain,
    iterative_evaluation,
    occupancy,
    policy_iteration_steps,
    q_values,
    simulate,
    solve,
    uniform_policy,
)
from tests.core.examples import SOLVERS, mdps, optimal_values, quick, random_mdp, seeds, within


@quick
@given(mdps(), seeds)
def test_both_operators_contract_and_keep_order(mdp, seed):
    u, v = np.random.default_rng(seed).normal(0, 10, (2, mdp.n_states))
    for T in (
        lambda x: bellman_optimality(mdp, x),
        lambda x: bellman_expectation(mdp, uniform_policy(mdp), x),
    ):
        assert np.abs(T(u) - T(v)).max() <= mdp.gamma * np.abs(u - v).max() + 1e-12
        assert (T(np.maximum(u, v)) >= T(u) - 1e-12).all()


@quick
@given(mdps())
def test_improvement_never_lowers_a_value(mdp):
    steps = list(policy_iteration_steps(mdp, mdp.available.argmax(axis=1)))
    assert all((b.values >= a.values - 1e-10).all() for a, b in pairwise(steps))
    within(1e-8, steps[-1].values, optimal_values(mdp))


@quick
@given(mdps(), st.sampled_from([1e-1, 1e-4, 1e-9]))
def test_every_solver_is_within_its_bound_and_tol(mdp, tol):
    for solver in SOLVERS:
        result = solver(mdp, tol=tol)
        assert result.error_bound <= tol
        within(result.error_bound + 1e-12, result.values, optimal_values(mdp))


@quick
@given(mdps())
def test_every_way_to_evaluate_agrees(mdp):
    policy = uniform_policy(mdp)
    exact = evaluate_policy(mdp, policy)
    P, r = induced_chain(mdp, policy)
    within(1e-11, r + mdp.gamma * P @ exact, exact)
    within(1e-11, bellman_expectation(mdp, policy, exact), exact)
    within(1e-5, iterative_evaluation(mdp, policy, tol=1e-5), exact)
    within(1e-10, occupancy(mdp, policy, 0) @ r, exact[0])
    for k, values in enumerate(islice(evaluation_steps(mdp, policy), 5), 1):
        within(mdp.gamma**k * np.abs(exact).max() + 1e-12, values, exact)


@quick
@given(mdps(), seeds)
def test_a_potential_shifts_q_by_itself(mdp, seed):
    phi = np.random.default_rng(seed).normal(0, 5, mdp.n_states)
    shaped = add_potential(mdp, phi)
    shifted = q_values(mdp, solve(mdp).values) - (phi * ~mdp.terminal)[:, None]
    within(1e-8, q_values(shaped, solve(shaped).values), shifted)


@quick
@given(seeds, st.floats(0.01, 100), st.floats(-10, 10))
def test_affine_rewards_keep_the_policy_of_a_continuing_task(seed, alpha, beta):
    mdp = random_mdp(seed, 8, gamma=0.9)
    before = solve(mdp)
    after = solve(add_bonus(mdp.with_rewards(alpha * mdp.reward), lambda *_: beta))
    within(1e-7, after.values, alpha * before.values + beta / (1 - 0.9))
    assert (after.policy == before.policy).all()


@quick
@given(mdps(gammas=(0, 0.5, 0.8)), seeds)
def test_sample_means_fit_exact_values(mdp, seed):
    policy = uniform_policy(mdp)
    episodes = simulate(mdp, policy, 0, episodes=1500, max_steps=60, seed=seed)
    within(5 * episodes.standard_error + 1e-3, episodes.mean, evaluate_policy(mdp, policy)[0])


@quick
@given(mdps(states=(3, 12, 150)))
def test_an_episode_ends_somewhere_or_never(mdp):
    endings = absorption(mdp, mdp.available.argmax(axis=1), 0)
    within(1e-10, endings.chances.sum() + endings.never, 1)
