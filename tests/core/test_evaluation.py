"""Exact values, endings and visits, by each route through the linear algebra."""

import numpy as np
import pytest
from scipy.sparse import identity
from scipy.sparse.linalg import spsolve

from benchmarks.solver import models
from benchmarks.solver.peers import pair_matrix
from mdp_core import (
    MDP,
    UP,
    GridWorld,
    absorption,
    bellman_expectation,
    evaluate_policy,
    occupancy,
    uniform_policy,
)
from tests.core.examples import WAREHOUSE, within


@pytest.mark.parametrize(
    "mdp",
    [
        models.random_floor(40).mdp(),
        models.maze(41).mdp(),
        models.chain(900, 0.999),
        models.skewed(500, 0.99),
        models.dense(150, 2, 0.9),
    ],
    ids=["floor", "maze", "chain", "skewed", "dense"],
)
def test_values_and_visits_match_a_sparse_lu(mdp):
    policy = np.random.default_rng(0).integers(mdp.n_actions, size=mdp.n_states)
    pairs = np.arange(mdp.n_states) * mdp.n_actions + policy
    P, R = pair_matrix(mdp)
    system = (identity(mdp.n_states) - mdp.gamma * P[pairs]).tocsc()
    within(1e-9, evaluate_policy(mdp, policy), spsolve(system, R.ravel()[pairs]))
    start = np.full(mdp.n_states, 1 / mdp.n_states)
    within(1e-9, occupancy(mdp, policy, start), spsolve(system.T, start) * ~mdp.terminal)


@pytest.mark.parametrize("gamma", [0.9999, 1])
def test_a_large_model_with_no_thin_blocks(gamma):
    base = models.random_sparse(9000, 1, 4, gamma)
    ends = base.next_state < 5
    mdp = MDP.from_transitions(
        base.state, 0, base.chance, base.next_state, base.reward, gamma, ends
    )
    policy = np.zeros(9000, int)
    values = evaluate_policy(mdp, policy)
    within(1e-11, bellman_expectation(mdp, policy, values), values)
    within(1e-9, absorption(mdp, policy, 7).chances[:5].sum(), 1)


@pytest.mark.parametrize("length", [40, 300])
def test_endings_stay_exact_when_they_are_astronomically_rare(length):
    """A walk pulled to the middle from both sides, until one of two exits."""
    state = np.arange(1, length)
    left = np.where(state < length / 2, 0.1, np.where(state > length / 2, 0.9, 0.25))
    table = {
        s: [[(p, s - 1, 0), (1 - p, s + 1, float(s + 1 == length))]]
        for s, p in zip(state, left, strict=True)
    }
    mdp = MDP.from_table({0: [], length: []} | table, gamma=1)
    policy = np.zeros(length + 1, int)
    endings = absorption(mdp, policy, length // 2)
    within(1e-10, [*endings.chances[[0, length]], endings.never], [0.25, 0.75, 0])
    within(1e-10, evaluate_policy(mdp, policy)[length // 2], 0.75)


def test_a_floor_that_drifts_away_from_its_exits():
    world = GridWorld.from_text(
        "/".join(["S" + "." * 29] + ["." * 30] * 28 + ["X" + "." * 28 + "G"])
    )
    mostly_up = np.tile([0.94, 0.02, 0.02, 0.02], (900, 1))
    endings = absorption(world.mdp(), mostly_up, world.start)
    within(1e-9, endings.chances[[870, 899]], 0.5)


def test_some_episodes_end_and_some_are_trapped():
    table = {
        "start": [[(0.2, "start", 0), (0.2, "won", 1), (0.6, "ping", 0)]],
        "won": [],
        "ping": [[(1, "pong", 0)]],
        "pong": [[(1, "ping", 0)]],
        "elsewhere": [[(1, "elsewhere", 1)]],
    }
    mdp, policy = MDP.from_table(table, gamma=1), np.zeros(5, int)
    endings = absorption(mdp, policy, 0)
    within(1e-15, [*endings.chances, endings.never], [0, 0.25, 0, 0, 0, 0.75])
    within(1e-15, occupancy(mdp, policy, 0), [1.25, 0, np.inf, np.inf, 0])


def test_only_the_top_row_holds_a_robot_that_always_goes_up():
    visits = occupancy(WAREHOUSE.mdp(gamma=1), np.full(36, UP), WAREHOUSE.start)
    assert np.flatnonzero(np.isinf(visits)).tolist() == list(range(8))


def test_an_episode_that_starts_in_a_terminal_state_has_ended_there():
    mdp, dock = WAREHOUSE.mdp(), WAREHOUSE.state(2, 7)
    within(1e-15, absorption(mdp, uniform_policy(mdp), dock).chances, WAREHOUSE.docks * 1.0)
    assert not occupancy(mdp, uniform_policy(mdp), dock).any()
