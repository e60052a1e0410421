"""What a policy is worth, where it ends, and where it spends its time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from . import checks
from .arrays import ArrayLike, Bools, Floats, max_norm, sum_by
from .chain import Chain
from .errors import ConvergenceError, NeverEndsError
from .linear import Walk
from .model import MDP
from .policies import start_chances


class Absorption(NamedTuple):
    """`chances[s]` that the episode ends by entering s, and the chance that it `never` ends."""

    chances: Floats
    never: float


def evaluate_policy(mdp: MDP, policy: ArrayLike) -> Floats:
    """V^π, exact up to rounding: the solution of V = r_π + γ P_π V.

    With γ = 1, raises `NeverEndsError` if the policy collects rewards for ever from some state.
    """
    walk, reward = policy_equation(mdp, policy)
    return walk.values(reward)


def evaluation_steps(
    mdp: MDP, policy: ArrayLike, values: ArrayLike | None = None
) -> Iterator[Floats]:
    """V₁, V₂, … without end, where Vₖ₊₁ = 𝒯^π Vₖ and V₀ is `values` or zero."""
    chain = Chain.of(mdp, policy)
    walk, reward = chain.walk(mdp.gamma), chain.mean(chain.reward)
    v = initial_values(mdp, values)
    while True:
        v = reward + walk.step(v)
        yield v


def iterative_evaluation(
    mdp: MDP, policy: ArrayLike, tol: float = 1e-6, max_iterations: int = 1_000_000
) -> Floats:
    """V^π to within `tol`, by sweeps from zero.

    After k sweeps the error is (γ P_π)ᵏ V^π. If no episode outlives k steps with discounted chance
    above c, that is at most c ‖Vₖ‖ / (1 − c), which holds for γ = 1 too.
    """
    walk, reward = policy_equation(mdp, policy)
    values, alive = np.zeros(mdp.n_states), np.ones(mdp.n_states)
    for _ in range(max_iterations):
        values, alive = reward + walk.step(values), walk.step(alive)
        c = alive.max()
        if c < 1 and c * max_norm(values) <= tol * (1 - c):
            return values
    raise ConvergenceError(
        f"tol={tol} is not met after {max_iterations} sweeps; "
        f"the slowest is {mdp.describe(int(alive.argmax()))}"
    )


def absorption(mdp: MDP, policy: ArrayLike, start: ArrayLike) -> Absorption:
    """Exactly how an episode from `start`, a state or a distribution, ends. γ plays no part.

    On a floor, `absorption(…).chances[world.stairs].sum()` is the chance of a fall.
    """
    chain, first, _ = _chain_from(mdp, policy, start)
    can_end = chain.leads_to(chain.mean(chain.ends) > 0)
    visits = chain.walk(1.0, can_end).visits(first * can_end)
    flow = visits[chain.state] * chain.chance
    trapped = ~chain.ends & ~can_end[chain.next_state]
    chances = sum_by(mdp.next_state[chain.row], flow * chain.ends, mdp.n_states)
    never = first[~can_end].sum() + flow[trapped].sum()
    return Absorption(chances.clip(0, 1), float(never.clip(0, 1)))


def occupancy(mdp: MDP, policy: ArrayLike, start: ArrayLike) -> Floats:
    """Discounted visits d(s) = Σ γᵗ Pr(a decision is made in s at time t), so V^π(start) = d · r_π.

    Terminal states get 0. With γ = 1, a state that is visited for ever gets inf.
    """
    chain, first, reached = _chain_from(mdp, policy, start)
    visits = np.zeros(mdp.n_states)
    if mdp.gamma < 1:
        visits[reached] = chain.walk(mdp.gamma).visits(first)
    else:
        recurrent = chain.recurrent()
        visits[reached] = np.where(recurrent, np.inf, chain.walk(1.0, ~recurrent).visits(first))
    return np.where(mdp.terminal, 0.0, visits.clip(0))


def policy_equation(mdp: MDP, policy: ArrayLike) -> tuple[Walk, Floats]:
    """γ P_π and r_π, such that V = r_π + γ P_π V has exactly one solution."""
    chain = Chain.of(mdp, policy)
    reward = chain.mean(chain.reward)
    return chain.walk(mdp.gamma, _earning(mdp, chain, reward) if mdp.gamma == 1 else None), reward


def initial_values(mdp: MDP, values: ArrayLike | None) -> Floats:
    if values is None:
        return np.zeros(mdp.n_states)
    return checks.finite(values, "values", (mdp.n_states,))


def _chain_from(mdp: MDP, policy: ArrayLike, start: ArrayLike) -> tuple[Chain, Floats, Bools]:
    """The chain on the states that can be reached, the start among them, and which they are."""
    first = start_chances(mdp, start)
    chain, reached = Chain.of(mdp, policy).reached_from(first > 0)
    return chain, first[reached], reached


def _earning(mdp: MDP, chain: Chain, reward: Floats) -> Bools:
    """The states with a reward still ahead. Without a discount, the chain must leave them."""
    earning = chain.leads_to(reward != 0)
    settles = chain.leads_to(~earning | (chain.mean(chain.ends) > 0))
    if not settles.all():
        state = int((~settles & (reward != 0)).argmax())
        raise NeverEndsError(
            f"{mdp.describe(state)} never ends under this policy and keeps collecting rewards, "
            "so with gamma = 1 it has no finite value",
            state,
        )
    return earning
