"""What can go wrong. Every message names the place."""

from __future__ import annotations


class ModelError(ValueError):
    """A model, policy, value vector or belief is malformed."""


class NeverEndsError(ValueError):
    """With γ = 1, `state` has no finite value: it collects rewards for ever."""

    def __init__(self, message: str, state: int = 0) -> None:
        super().__init__(message)
        self.state = state


class ConvergenceError(RuntimeError):
    """A solver could not vouch for the accuracy asked of it."""


class FloorError(ValueError):
    """The text of a floor cannot be read.

    `kind` is "empty", "ragged", "unknown_symbol", "no_start", "two_starts" or "too_large".
    `row` and `col` count cells from 0 and `symbol` is the character as typed; each is None where
    it does not apply. In a ragged row, `col` is the first cell that is missing or extra.
    """

    def __init__(
        self,
        message: str,
        kind: str = "",
        row: int | None = None,
        col: int | None = None,
        symbol: str | None = None,
    ) -> None:
        super().__init__(message)
        self.kind, self.row, self.col, self.symbol = kind, row, col, symbol
