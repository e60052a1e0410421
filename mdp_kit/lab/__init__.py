"""Coding exercises: runs a reader's code, checks it, and draws its answer beside the right one.

Only the lab's worker imports this package. See docs/exercises.md.
"""

from .exercise import Exercise, Mistake, Problem, Symptom, Trial
from .outcomes import Outcomes, OutcomeTable, outcome_table, random_chances

__all__ = [
    "Exercise",
    "Mistake",
    "OutcomeTable",
    "Outcomes",
    "Problem",
    "Symptom",
    "Trial",
    "outcome_table",
    "random_chances",
]
