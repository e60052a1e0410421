"""Sample many episodes at once."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from . import checks
from .arrays import ArrayLike, Bools, Floats, Ints, offsets_of
from .chain import Chain
from .model import MDP
from .policies import start_chances


class Episodes:
    """n episodes, the longest of T steps. Past its end an episode holds −1, or a reward of 0.

    Attributes:
        returns: (n,), G = Σ γᵗ Rₜ₊₁.
        lengths: (n,), the number of steps taken.
        terminated: (n,), whether the episode came to an end of its own.
        truncated: (n,), whether it was cut off instead, so that its return lacks the rest.
    """

    def __init__(
        self, mdp: MDP, first: Ints, steps: list[tuple[Ints, Ints]], truncated: Bools
    ) -> None:
        """`steps[t]` holds the episodes still running at time t and the table row each drew."""
        self._mdp, self._first, self._steps = mdp, first, steps
        self.truncated, self.terminated = truncated, ~truncated
        self.returns: Floats = np.zeros(len(first))
        self.lengths: Ints = np.zeros(len(first), dtype=np.intp)
        for t, (running, rows) in enumerate(steps):
            self.returns[running] += mdp.gamma**t * mdp.reward[rows]
            self.lengths[running] = t + 1

    def __len__(self) -> int:
        return len(self.returns)

    @cached_property
    def states(self) -> Ints:
        """(n, T + 1): S₀, S₁, …; episode i stops in `states[i, lengths[i]]`."""
        later = np.where(self._rows < 0, -1, self._mdp.next_state[self._rows])
        return np.column_stack([self._first, later])

    @cached_property
    def actions(self) -> Ints:
        """(n, T): A₀, A₁, …"""
        return np.where(self._rows < 0, -1, self._mdp.action[self._rows])

    @cached_property
    def rewards(self) -> Floats:
        """(n, T): R₁, R₂, …"""
        return np.where(self._rows < 0, 0.0, self._mdp.reward[self._rows])

    @cached_property
    def outcomes(self) -> Ints:
        """(n, T): which of the action's rows came up. On a floor, above 0 is a slip."""
        pair = self.states[:, :-1] * self._mdp.n_actions + self.actions
        return np.where(self._rows < 0, -1, self._rows - self._mdp.offsets[pair.clip(0)])

    @property
    def mean(self) -> float:
        """The sample mean of the returns."""
        return float(self.returns.mean())

    @property
    def standard_error(self) -> float:
        """The standard error of that mean; NaN for a single episode."""
        return float(self.returns.std(ddof=1) / len(self) ** 0.5) if len(self) > 1 else np.nan

    @cached_property
    def _rows(self) -> Ints:
        table = np.full((len(self), len(self._steps)), -1)
        for t, (running, rows) in enumerate(self._steps):
            table[running, t] = rows
        return table


def simulate(
    mdp: MDP,
    policy: ArrayLike,
    start: ArrayLike,
    episodes: int = 1,
    max_steps: int = 200,
    seed: int | list[int] | np.random.Generator | None = None,
) -> Episodes:
    """Follow `policy` from `start`, a state or a distribution, for at most `max_steps` steps.

    The same seed gives the same episodes, in CPython and in a browser.
    """
    episodes = checks.at_least(1, episodes, "episodes")
    max_steps = checks.at_least(0, max_steps, "max_steps")
    rng = np.random.default_rng(seed)
    chain = Chain.of(mdp, policy)
    # Each state's transitions share out the interval [s, s + 1), so one search draws them all.
    before = np.cumsum(chain.chance) - chain.chance
    first_row = offsets_of(np.bincount(chain.state))
    thresholds = chain.state + (before - before[first_row[chain.state]]).clip(0, 1)
    below_one = 1 - np.spacing(float(mdp.n_states))

    opening = np.cumsum(start_chances(mdp, start))
    first = opening.searchsorted(rng.random(episodes) * opening[-1], side="right")
    running = np.flatnonzero(~mdp.terminal[first])
    state = first[running]
    steps: list[tuple[Ints, Ints]] = []
    while running.size and len(steps) < max_steps:
        drawn = thresholds[1:].searchsorted(state + below_one * rng.random(state.size), "right")
        steps.append((running, chain.row[drawn]))
        goes_on = ~chain.ends[drawn]
        running, state = running[goes_on], chain.next_state[drawn[goes_on]]
    truncated = np.zeros(episodes, dtype=bool)
    truncated[running] = True
    return Episodes(mdp, first, steps, truncated)
