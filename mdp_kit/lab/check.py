"""Puts a reader's function through an exercise's problems, and names what is wrong with it."""

from collections.abc import Callable
from copy import deepcopy
from inspect import signature
from random import Random
from typing import Any

import numpy as np

from ..words import Text, sentences
from .answers import read_answer, write_answer, write_anything, write_problem
from .exercise import Exercise, Mistake, Problem, Symptom, Trial
from .faults import Fault
from .program import Program
from .report import Report

SLACK = 5
"""Code is matched with a mistake within this many tolerances, since both may stop short."""


class Check:
    """One run of `program`, which should define the function `name`."""

    def __init__(self, exercise: Exercise, name: str, program: Program, rng: Random) -> None:
        self.exercise, self.name, self.program = exercise, name, program
        self.fresh = list(exercise.problems(rng))
        self.trials: list[Trial] = []
        self._opening = ""
        """What the code printed outside the function."""
        self._case: dict[str, str] = {}
        """The call under way, in case it ends in a fault."""

    def report(self) -> Report:
        problems = [*self.fresh, *self.exercise.pictured]
        expected = [np.asarray(self.exercise.expected(**problem)) for problem in problems]
        try:
            with self.program.running():
                function = self._define(problems[0])
                for problem, reference in zip(problems, expected, strict=True):
                    self.trials.append(self._try(function, problem, reference))
        except Fault as fault:
            # Values that blow up on a large problem may have shown why on the small ones.
            if fault.name == "not_finite" and (report := self._judge()).finding:
                return report
            inputs = {"inputs": write_problem(problems[len(self.trials)])} if self._case else {}
            printed = self._opening + self.program.console.take()
            return Report.of(fault, printed=printed, **inputs, **self._case)
        report = self._judge()
        report.answers = np.hstack([trial.answer for trial in self.trials[len(self.fresh) :]])
        return report

    def _define(self, problem: Problem) -> Callable[..., Any]:
        self.program.execute()
        self._opening = self.program.console.take()
        function: Any = self.program.names.get(self.name)
        try:
            signature(function).bind(*problem)
        except (TypeError, ValueError):
            words = Text("The code must define the function {call}.")
            call = f"{self.name}({', '.join(problem)})"
            raise Fault("undefined", words.format(call=call)) from None
        return function  # type: ignore[no-any-return]

    def _try(self, function: Callable[..., Any], problem: Problem, expected: Any) -> Trial:
        example = self.exercise.example(expected)
        self._case = {"right": write_answer(example)}
        arguments = deepcopy(problem)
        returned = function(*arguments.values())
        self._case["yours"] = write_anything(returned)
        answer = read_answer(returned, np.shape(example))
        for name, given in problem.items():
            if repr(arguments[name]) != repr(given):
                words = Text(
                    "Your function changed its argument {name}, which the caller still needs. "
                    "Work on a copy."
                )
                raise Fault("mutated", words.format(name=name))
        wrong = self.exercise.misses(answer, expected, self.exercise.tolerance)
        return Trial(problem, answer, expected, wrong, self.program.console.take())

    def _judge(self) -> Report:
        failed = [trial for trial in self.trials if trial.wrong.any()]
        printed = [trial.printed for trial in (failed or self.trials)[:1]]
        texts = {"printed": "".join([self._opening, *printed])}
        if not failed:
            verdict = Text("Right on all {total} problems.").format(total=len(self.trials))
            return Report("passed", verdict, texts=texts)

        texts["inputs"] = write_problem(failed[0].problem)
        texts["yours"] = write_answer(failed[0].answer)
        texts["right"] = write_answer(self.exercise.example(failed[0].expected))
        verdict = Text("Wrong on {failed} of {total} problems.")
        verdict = verdict.format(failed=len(failed), total=len(self.trials))
        finding, advice = self._diagnose()
        return Report("failed", sentences(verdict, advice), finding, texts=texts)

    def _diagnose(self) -> tuple[str, Text]:
        if self.program.code.split() == self.exercise.starter.split():
            return "starter", Text("This is still the starter. Your code goes where the dots are.")
        for mistake in self.exercise.mistakes:
            if self._made(mistake):
                return mistake.name, mistake.advice
        return "", Text("Work the one below by hand, and compare each step with your code.")

    def _made(self, mistake: Mistake | Symptom) -> bool:
        trials = self.trials[: len(self.fresh)]
        if not any(trial.wrong.any() for trial in trials):
            return False
        if isinstance(mistake, Symptom):
            return mistake.shows(trials)
        tolerance = SLACK * self.exercise.tolerance
        with np.errstate(all="ignore"):
            return not any(
                self.exercise.misses(
                    answer, np.asarray(mistake.expected(**problem)), tolerance
                ).any()
                for problem, answer, *_ in trials
            )
