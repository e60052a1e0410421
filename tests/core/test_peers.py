"""The same problems solved by QuantEcon, from tables that Gymnasium wrote."""

import gymnasium
import numpy as np
import pytest
from quantecon.markov import DiscreteDP

from benchmarks.solver.models import random_floor
from mdp_core import MDP, GridWorld, ModelError, evaluate_policy, solve
from tests.core.examples import SOLVERS, within


def quantecon_values(env, gamma):
    table = env.unwrapped.P
    ended = len(table)
    P, R = np.zeros((ended + 1, len(table[0]), ended + 1)), np.zeros((ended + 1, len(table[0])))
    P[ended, :, ended] = 1
    for s, actions in table.items():
        for a, outcomes in actions.items():
            for chance, target, reward, done in outcomes:
                P[s, a, ended if done else target] += chance
                R[s, a] += chance * reward
    return DiscreteDP(R, P, gamma).solve("mpi", epsilon=1e-9, max_iter=10_000).v[:-1]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake-v1", {}),
        ("FrozenLake8x8-v1", {}),
        ("CliffWalking-v1", {}),
        ("CliffWalking-v1", {"is_slippery": True}),
        ("Taxi-v4", {}),
        ("Taxi-v4", {"is_rainy": True}),
    ],
)
def test_toy_text(name, options):
    env = gymnasium.make(name, **options)
    mdp, expected = MDP.from_gymnasium(env, 0.97), quantecon_values(env, 0.97)
    for solver in SOLVERS:
        result = solver(mdp, tol=1e-7)
        within(1e-7, result.values, expected)
        within(1e-6, evaluate_policy(mdp, result.policy), expected)


@pytest.mark.parametrize(
    ("name", "start", "value"),
    [("FrozenLake-v1", 0, 14 / 17), ("FrozenLake8x8-v1", 0, 1), ("CliffWalking-v1", 36, -13)],
)
def test_toy_text_without_a_discount(name, start, value):
    mdp = MDP.from_gymnasium(gymnasium.make(name), gamma=1)
    for solver in SOLVERS:
        result = solver(mdp, tol=1e-6)
        within(1e-6, [result.values[start], evaluate_policy(mdp, result.policy)[start]], value)


@pytest.mark.parametrize(("side", "slip"), [(4, 0.2), (7, 0.5), (12, 0), (12, 0.3), (15, 0.9)])
def test_frozen_lake_has_the_same_slip_model(side, slip):
    text = random_floor(side, stairs=0.1, seed=side).text.replace("#", "X")
    lake = text.replace("X", "H").replace(".", "F").split()
    rewards = {"success_rate": 1 - slip, "reward_schedule": (10, -10, -1)}
    env = gymnasium.make("FrozenLake-v1", desc=lake, **rewards)
    within(1e-6, solve(GridWorld.from_text(text).mdp(slip)).values, quantecon_values(env, 0.95))


def test_an_environment_without_a_table_is_refused():
    with pytest.raises(ModelError, match="no table"):
        MDP.from_gymnasium(gymnasium.make("Blackjack-v1"), 0.9)
