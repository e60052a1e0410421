"""A model in the form that each other library takes."""

from __future__ import annotations

from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP  # type: ignore[import-untyped]
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from mdp_core import MDP


def pair_matrix(mdp: MDP) -> tuple[Any, Any]:
    """Sparse P with a row per (s, a), and R[s, a].

    An ending that enters no terminal state goes to an extra one, placed last.
    """
    elsewhere = mdp.ends & ~mdp.terminal[mdp.next_state]
    extra = int(elsewhere.any())
    n, own = mdp.n_states + extra, np.arange(extra * mdp.n_actions)
    rows = np.r_[mdp.state * mdp.n_actions + mdp.action, mdp.counts.size + own]
    cols = np.r_[np.where(elsewhere, n - 1, mdp.next_state), np.full(len(own), n - 1)]
    P = csr_matrix((np.r_[mdp.chance, np.ones(len(own))], (rows, cols)), (n * mdp.n_actions, n))
    P.eliminate_zeros()
    return P, np.pad(mdp.expected_reward, ((0, extra), (0, 0)))


def to_quantecon(mdp: MDP) -> Any:
    """A `DiscreteDP` in its sparse form."""
    P, R = pair_matrix(mdp)
    available = np.isfinite(R)
    return DiscreteDP(R[available], P[available.ravel()], mdp.gamma, *np.nonzero(available))


def to_toolbox(mdp: MDP) -> tuple[list[Any], Any]:
    """pymdptoolbox's transitions, one sparse matrix per action, and rewards."""
    P, R = pair_matrix(mdp)
    return [P[action :: mdp.n_actions] for action in range(mdp.n_actions)], R
