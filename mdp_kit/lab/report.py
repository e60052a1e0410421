"""What a run has to tell the reader."""

from dataclasses import dataclass, field
from typing import Any, Literal

from ..words import Text
from .faults import Fault


@dataclass
class Report:
    outcome: Literal["passed", "failed", "ran"]
    verdict: Text
    finding: str = ""
    """The name of the fault or mistake, if it is known."""
    line: int | None = None
    texts: dict[str, str] = field(default_factory=dict)
    """Plain text for the page's boxes: trace, inputs, yours, right, printed and value."""
    answers: Any = None
    """The reader's answers to the pictured problems."""

    @classmethod
    def of(cls, fault: Fault, **texts: str) -> "Report":
        return cls("failed", fault.words, fault.name, fault.line, {"trace": fault.trace, **texts})
