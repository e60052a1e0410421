"""Change the rewards of a model and leave its dynamics alone."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from . import checks
from .arrays import ArrayLike, Ints
from .model import MDP


def add_bonus(mdp: MDP, bonus: Callable[[Ints, Ints, Ints], ArrayLike]) -> MDP:
    """r' = r + bonus(s, a, s'), which may change the optimal policy. Terminal states earn nothing.

    `bonus` is called once, with arrays that hold s, a and s' for every transition.
    """
    extra = checks.numbers(bonus(mdp.state, mdp.action, mdp.next_state), "bonus")
    return mdp.with_rewards(mdp.reward + np.where(mdp.terminal[mdp.state], 0.0, extra))


def add_potential(mdp: MDP, potential: ArrayLike) -> MDP:
    """r' = r + γ Φ(s') − Φ(s), with Φ taken as 0 once the episode has ended.

    Then Q'(s, a) = Q(s, a) − Φ(s), so the optimal policies stay (Ng, Harada and Russell, 1999).
    """
    phi = checks.finite(potential, "potential", (mdp.n_states,))
    return add_bonus(mdp, lambda s, _, s_next: mdp.gamma * phi[s_next] * ~mdp.ends - phi[s])
