"""A model as the plain lists that readers' code works on."""

from itertools import pairwise
from random import Random

from mdp_core import MDP

Outcomes = list[tuple[float, int, float, bool]]
"""What an action can lead to, as (chance, next state, reward, whether the episode ends)."""

OutcomeTable = list[list[Outcomes]]
"""`P[s][a]`, laid out as in Gymnasium's toy-text environments."""


def outcome_table(mdp: MDP) -> OutcomeTable:
    columns = mdp.chance, mdp.next_state, mdp.reward, mdp.ends
    rows = list(zip(*(column.tolist() for column in columns), strict=True))
    pairs = [[row for row in rows[a:b] if row[0]] for a, b in pairwise(mdp.offsets.tolist())]
    return [pairs[first : first + mdp.n_actions] for first in range(0, len(pairs), mdp.n_actions)]


def random_chances(rng: Random, count: int) -> list[float]:
    """Up to ten chances in tenths, none of them zero, so that a problem can be worked by hand."""
    cuts = [0, *sorted(rng.sample(range(1, 10), count - 1)), 10]
    return [(high - low) / 10 for low, high in pairwise(cuts)]
