"""The second page's running example: keep a small income, or give up one payment to double it."""

from functools import cache

import numpy as np

from mdp_core import MDP, policy_iteration
from mdp_core.arrays import Floats
from mdp_kit import Text

MODEL = MDP.from_table(
    {
        "s1": {"stay": [(1, "s1", 1)], "upgrade": [(1, "s2", 0)]},
        "s2": {"stay": [(1, "s2", 2)]},
    },
    gamma=0.9,
)
S1, S2 = 0, 1
STAY, UPGRADE = 0, 1

DISCOUNT = Text("Discount $γ$")
STAY_CHANCE = Text("$π$(stay | $s_1$)")


@cache
def optimal_values(gamma: float) -> Floats:
    return policy_iteration(MODEL.with_gamma(gamma)).values


def mixture(stay: float) -> Floats:
    """π[s, a] of the policy that stays in s1 with this chance."""
    return np.array([[stay, 1 - stay], [1.0, 0.0]])
