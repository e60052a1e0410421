"""Read the usual ways of writing an MDP down into one table of successors."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import checks
from .arrays import ArrayLike, Bools, Floats, Ints
from .errors import ModelError

Nested: TypeAlias = Mapping[Any, Any] | Sequence[Any]

MAX_INDEX = 2**31 - 1


class Floor(NamedTuple):
    """What a table was made from, if it is a floor. `solve` uses this to save work."""

    cells: Ints
    moves: Ints
    final: Bools
    on_arrival: Floats
    step: float
    slip: float


class Table(NamedTuple):
    """One row per transition, sorted by state and action; (s, a) has `counts[s, a]` rows."""

    counts: Ints
    chance: Floats
    next_state: Ints
    reward: Floats
    ends: Bools
    state_names: Sequence[Hashable] = ()
    action_names: Sequence[Hashable] = ()
    floor: Floor | None = None


def from_arrays(P: ArrayLike, R: ArrayLike) -> Table:
    P, R = checks.numbers(P, "P"), checks.numbers(R, "R")
    if P.ndim != 3 or P.shape[0] != P.shape[2] or P.size == 0:
        raise ModelError(f"P has shape {P.shape}; expected (states, actions, states)")
    if R.shape not in (P.shape, P.shape[:2]):
        raise ModelError(f"R has shape {R.shape}; expected {P.shape[:2]} or {P.shape}")
    R = R.reshape(*P.shape[:2], -1)
    available = ~np.asarray(np.isneginf(R).all(axis=2))

    # An available action keeps a row even if all its chances are 0, so that its sum is checked.
    listed = (P != 0) | np.isnan(R) if R.shape == P.shape else P != 0
    listed[:, :, 0] |= ~listed.any(axis=2)
    listed &= available[:, :, None]
    next_state = np.broadcast_to(np.arange(len(P)), P.shape)[listed]
    reward = np.broadcast_to(R, P.shape)[listed]
    return Table(listed.sum(axis=2), P[listed], next_state, reward, np.zeros(len(reward), bool))


def from_columns(*columns: ArrayLike) -> Table:
    """From the columns state, action, chance, next state, reward and ends."""
    try:
        state, action, chance, next_state, reward, ends = np.broadcast_arrays(*columns)
    except ValueError as error:
        raise ModelError(f"the arrays of transitions do not fit together: {error}") from None
    if state.size == 0:
        raise ModelError("there are no transitions")
    # Every state needs a transition of its own, which bounds the number of states.
    state = checks.indices(state, "state", state.size).ravel()
    action = checks.indices(action, "action", MAX_INDEX).ravel()
    n_states, n_actions = int(state.max()) + 1, int(action.max()) + 1
    pair = state * n_actions + action
    order = np.argsort(pair, kind="stable")
    return Table(
        np.bincount(pair, minlength=n_states * n_actions).reshape(n_states, n_actions),
        checks.numbers(chance, "chance").ravel()[order],
        checks.indices(next_state, "next_state", n_states).ravel()[order],
        checks.numbers(reward, "reward").ravel()[order],
        ends.astype(bool).ravel()[order],
    )


def from_nested(table: Nested) -> Table:
    choices = {state: dict(_items(actions)) for state, actions in _items(table)}
    if not choices:
        raise ModelError("the table has no states")
    states = _numbered(choices)
    actions = _numbered(action for options in choices.values() for action in options) or {0: 0}

    rows = []
    for state, s in states.items():
        if state not in choices:
            raise ModelError(f"state {state!r} is missing from the table")
        options = choices[state] or {action: [(1, state, 0)] for action in actions}
        for action, outcomes in options.items():
            where = f"state {state!r}, action {action!r}"
            for chance, target, reward, ends in _read_outcomes(outcomes, where):
                if target not in states:
                    raise ModelError(f"{where} leads to {target!r}, which is not in the table")
                rows.append((s, actions[action], chance, states[target], reward, ends))
    columns = from_columns(*zip(*rows, strict=True))
    return columns._replace(state_names=tuple(states), action_names=tuple(actions))


def _items(entries: Nested) -> Iterable[tuple[Any, Any]]:
    return entries.items() if isinstance(entries, Mapping) else enumerate(entries)


def _numbered(names: Iterable[Any]) -> dict[Any, int]:
    distinct = list(dict.fromkeys(names))
    if distinct and all(isinstance(name, int | np.integer) and name >= 0 for name in distinct):
        distinct = list(range(max(distinct) + 1))
    return {name: number for number, name in enumerate(distinct)}


def _read_outcomes(outcomes: Any, where: str) -> list[tuple[float, Hashable, float, bool]]:
    def read(
        chance: float, target: Hashable, reward: float, ends: bool = False
    ) -> tuple[float, Hashable, float, bool]:
        return float(chance), target, float(reward), bool(ends)

    try:
        if rows := [read(*outcome) for outcome in outcomes]:
            return rows
    except (TypeError, ValueError):
        pass
    raise ModelError(f"{where}: expected [(chance, next state, reward), …], not {outcomes!r}")
