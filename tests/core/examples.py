"""Models that several test files use, and an oracle that shares no code with the solvers."""

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from mdp_core import (
    MDP,
    POMDP,
    GridWorld,
    modified_policy_iteration,
    policy_iteration,
    solve,
    value_iteration,
)

SOLVERS = [solve, value_iteration, policy_iteration, modified_policy_iteration]
WAREHOUSE = GridWorld.from_text("......../.##..#../.....#.G/S......./..XXXX..")
WALLED = GridWorld.from_text("....#...G/....#..../S...#..../....#..../....#..../.........")
UPGRADE = MDP.from_table(
    {"s1": {"stay": [(1, "s1", 1)], "upgrade": [(1, "s2", 0)]}, "s2": {"stay": [(1, "s2", 2)]}},
    gamma=0.9,
)

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32 - 1)


def random_mdp(seed, states, gamma, ending=0.0, whole_rewards=False):
    """Uneven fan-out, some actions missing, and with whole rewards plenty of ties."""
    rng = np.random.default_rng(seed)

    def outcomes():
        chances = rng.dirichlet(np.ones(rng.integers(1, 4)))
        rewards = rng.normal(size=len(chances)).round(0 if whole_rewards else 9)
        return [
            (chance, rng.integers(states), reward, rng.random() < ending)
            for chance, reward in zip(chances, rewards, strict=True)
        ]

    table = [
        {a: outcomes() for a in rng.permutation(3)[: rng.integers(1, 4)]} for _ in range(states)
    ]
    return MDP.from_table(table, gamma)


def mdps(gammas=(0, 0.3, 0.9, 0.97), states=(1, 2, 5, 12)):
    ending = st.sampled_from([0, 0.2])
    sizes, discounts = st.sampled_from(states), st.sampled_from(gammas)
    return st.builds(random_mdp, seeds, sizes, discounts, ending, st.booleans())


def dense_arrays(mdp):
    """P[s, a, s'] without the endings, and R[s, a]."""
    P = np.zeros((mdp.n_states, mdp.n_actions, mdp.n_states))
    np.add.at(P, (mdp.state, mdp.action, mdp.next_state), mdp.chance * ~mdp.ends)
    return P, mdp.expected_reward


def optimal_values(mdp):
    """V* for γ < 1, by dense policy iteration."""
    P, R = dense_arrays(mdp)
    states, policy = np.arange(mdp.n_states), R.argmax(axis=1)
    while True:
        v = np.linalg.solve(np.eye(len(P)) - mdp.gamma * P[states, policy], R[states, policy])
        q = R + mdp.gamma * P @ v
        better = q.max(axis=1) > q[states, policy] + 1e-14 * np.abs(v).max()
        if not better.any():
            return v
        policy = np.where(better, q.argmax(axis=1), policy)


def within(tol, actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tol)


def junction(accuracy, cost):
    """Deliver left or right, or pay for a report of the side."""
    table = {
        side: {
            "left": [(1, side, 10 * sign, True)],
            "right": [(1, side, -10 * sign, True)],
            "look": [(1, side, -cost)],
        }
        for side, sign in (("L", 1), ("R", -1))
    }
    report = [[accuracy, 1 - accuracy], [1 - accuracy, accuracy]]
    return POMDP(MDP.from_table(table, gamma=1), [report] * 3)
