import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.solver.models import chain
from mdp_core import (
    MDP,
    ModelError,
    Outcome,
    evaluate_policy,
    induced_chain,
    q_values,
    simulate,
    solve,
)
from tests.core.examples import UPGRADE, WAREHOUSE, within

P, R = np.full((2, 3, 2), 0.5), np.zeros((2, 3))


def changed(array, index, value):
    copy = array.copy()
    copy[index] = value
    return copy


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: MDP.from_arrays(changed(P, (1, 2, 0), 0.4), R, 0.9),
            "state 1, action 2: chances sum to 0.9",
        ),
        (
            lambda: MDP.from_arrays(changed(P, (1, 2), 0), R, 0.9),
            "state 1, action 2: chances sum to 0,",
        ),
        (
            lambda: MDP.from_arrays(changed(P, (0, 1), [1.5, -0.5]), R, 0.9),
            "state 0, action 1: the chance of going to state 1 is -0.5",
        ),
        (
            lambda: MDP.from_arrays(changed(P, (0, 1, 1), np.nan), R, 0.9),
            "state 0, action 1: the chance of going to state 1 is nan",
        ),
        (
            lambda: MDP.from_arrays(P, changed(R, (1, 0), np.nan), 0.9),
            "state 1, action 0: the reward",
        ),
        (
            lambda: MDP.from_arrays(P, changed(R, (1, 0), np.inf), 0.9),
            "state 1, action 0: the reward",
        ),
        (
            lambda: MDP.from_arrays(P, changed(R, 1, -np.inf), 0.9),
            "state 1 has no available action",
        ),
        (lambda: MDP.from_arrays(P.transpose(1, 0, 2), R, 0.9), "P has shape (3, 2, 2)"),
        (lambda: MDP.from_arrays(P, R.T, 0.9), "R has shape (3, 2)"),
        (lambda: MDP.from_arrays([[[1], [1, 0]]], R, 0.9), "P must be a rectangular array"),
        (lambda: MDP.from_arrays(P, R, 1.01), "gamma is 1.01"),
        (lambda: MDP.from_arrays(P, R, np.nan), "gamma is nan"),
        (lambda: MDP.from_table({}, 0.9), "no states"),
        (
            lambda: MDP.from_table({"a": {"go": [(1, "b", 0)]}}, 0.9),
            "state 'a', action 'go' leads to 'b'",
        ),
        (
            lambda: MDP.from_table({"a": {"go": (1, "a", 0)}}, 0.9),
            "state 'a', action 'go': expected",
        ),
        (lambda: MDP.from_table({1: {0: [(1, 1, 0)]}}, 0.9), "state 0 is missing"),
        (lambda: MDP.from_transitions([0, 1], 0, 1, [1, 2], 0, 0.9), "next_state[1] is 2"),
        (lambda: MDP.from_transitions([0, 1], 0, 1, [0, 0, 0], 0, 0.9), "do not fit together"),
        (lambda: evaluate_policy(UPGRADE, [0]), "policy has shape (1,)"),
        (lambda: evaluate_policy(UPGRADE, [0, -1]), "policy[1] is -1"),
        (lambda: evaluate_policy(UPGRADE, [0.5, 0]), "policy[0] is 0.5"),
        (lambda: evaluate_policy(UPGRADE, [0, 1]), "state 's2', action 'upgrade'"),
        (lambda: evaluate_policy(UPGRADE, np.full((2, 2), 0.5)), "state 's2', action 'upgrade'"),
        (lambda: evaluate_policy(UPGRADE, [[0.5, 0.4], [1, 0]]), "policy[0] sums to 0.9"),
        (lambda: q_values(UPGRADE, [0, np.nan]), "values[1] is nan"),
        (lambda: simulate(UPGRADE, [0, 0], start=2), "start is 2"),
        (lambda: simulate(UPGRADE, [0, 0], 0, episodes=0), "episodes is 0"),
        (lambda: UPGRADE.outcomes(1, 1), "not available"),
        (lambda: WAREHOUSE.mdp(slip=1.2), "slip is 1.2"),
        (lambda: WAREHOUSE.mdp(dock=np.nan), "dock is nan"),
        (lambda: WAREHOUSE.state(1, 1), "(1, 1) is a shelf"),
        (lambda: WAREHOUSE.state(-1, 0), "outside"),
        (lambda: induced_chain(chain(4000, 0.9), np.zeros(4000)), "too many for a dense matrix"),
    ],
)
def test_errors_name_the_place(call, message):
    with pytest.raises(ModelError, match=re.escape(message)):
        call()


def test_the_upgrade_example():
    coin = [[0.5, 0.5], [1, 0]]
    values = evaluate_policy(UPGRADE, coin)
    within(1e-12, values, [190 / 11, 20])
    within(1e-12, q_values(UPGRADE, values), [[182 / 11, 18], [20, -np.inf]])
    within(1e-12, solve(UPGRADE).values, [18, 20])


def test_outcomes_merge_bumps_into_walls_and_omit_the_impossible():
    assert WAREHOUSE.mdp().outcomes(0, 0) == [
        Outcome(0.9, 0, -1, False),
        Outcome(0.1, 1, -1, False),
    ]
    above, stairs = WAREHOUSE.state(3, 3), WAREHOUSE.state(4, 3)
    assert WAREHOUSE.mdp(slip=0).outcomes(above, 2) == [Outcome(1, stairs, -10, True)]


def test_a_state_kept_in_place_for_nothing_is_terminal():
    mdp = MDP.from_arrays(np.eye(3)[[[1, 2], [1, 1], [2, 2]]], [[0, 0], [0, 0], [0, 1]], 0.9)
    assert mdp.terminal.tolist() == [False, True, False]
    assert [mdp.outcomes(0, a)[0].ends for a in (0, 1)] == [True, False]


def test_chances_in_single_precision_are_made_to_sum_to_one():
    mdp = MDP.from_arrays(np.full((3, 1, 3), 1 / 3, dtype=np.float32), np.ones((3, 1)), 0.999)
    within(1e-8, solve(mdp).values, 1000)


def test_a_model_cannot_change():
    with pytest.raises(AttributeError, match="with_gamma"):
        UPGRADE.gamma = 0.5
    with pytest.raises(ValueError, match="read-only"):
        UPGRADE.reward[0] = 5
    assert (UPGRADE.with_gamma(0.5).gamma, UPGRADE.gamma) == (0.5, 0.9)


def test_a_model_survives_pickling():
    mdp = WAREHOUSE.mdp()
    within(0, solve(pickle.loads(pickle.dumps(mdp))).values, solve(mdp).values)


def test_solving_needs_only_the_core_of_numpy():
    script = """
import sys, numpy
before = set(sys.modules)
from mdp_core import *
world = GridWorld.from_text("S" + "." * 200 + "G")
occupancy(world.mdp(gamma=1), solve(world.mdp()).policy, 0)
print(*set(sys.modules) - before)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"mdp_core"}
