"""The checker in CPython: its verdicts must not depend on which problems it draws."""

import io
import sys
from random import Random

import numpy as np
import pytest

from mdp_kit.book import load_class, open_course
from mdp_kit.lab import Exercise
from mdp_kit.lab.check import Check
from mdp_kit.lab.comparison import Comparison
from mdp_kit.lab.program import Program
from mdp_kit.words import Translator
from mdp_lesson.course import SHIPPED
from tests.lab.attempts import EXERCISES, FAULTS, MISTAKES, OTHER_SOLUTIONS, discounted

SEEDS = range(2)


@pytest.fixture(autouse=True, scope="module")
def shipped_course():
    open_course(SHIPPED)


def exercise(name):
    return load_class("exercises", name, Exercise)()


def check(name, code, seed=0):
    return Check(exercise(name), name, Program(code, io.StringIO(), 100), Random(seed)).report()


def verdict(report):
    return Translator({"en": {}}).plain(report.verdict)["en"]


@pytest.mark.parametrize("name", EXERCISES)
def test_every_foreseen_mistake_has_an_attempt(name):
    assert {mistake.name for mistake in exercise(name).mistakes} == MISTAKES[name].keys()


@pytest.mark.parametrize("name", EXERCISES)
def test_verdicts_hold_for_any_problems(name):
    for seed in SEEDS:
        assert {check(name, code, seed).outcome for code in OTHER_SOLUTIONS[name]} == {"passed"}
        found = [check(name, code, seed).finding for code in MISTAKES[name].values()]
        assert found == list(MISTAKES[name])


@pytest.mark.parametrize("name", EXERCISES)
def test_the_starter_is_accused_of_no_mistake(name):
    report = check(name, exercise(name).starter)
    assert (report.outcome, report.finding) == ("failed", "starter")


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "code", "finding"), FAULTS)
def test_faults_are_named(name, code, finding):
    report = check(name, code)
    assert (report.outcome, report.finding, report.answers) == ("failed", finding, None)


def test_the_smallest_failing_case_can_be_pasted_back():
    report = check("discounted_return", MISTAKES["discounted_return"]["forgot_gamma"])
    case = {}
    exec(report.texts["inputs"], case)
    first, second = case["rewards"]
    assert float(report.texts["yours"]) == first + second
    assert float(report.texts["right"]) == first + case["gamma"] * second


def test_only_the_failing_case_s_output_is_kept():
    code = "print('top')\n" + discounted("print(len(rewards)) or sum(rewards)")
    assert check("discounted_return", code).texts["printed"] == "top\n2\n"


def test_any_of_several_best_actions_is_right():
    improvement = exercise("policy_improvement")
    P = [[[(1, 0, reward, True)] for reward in (3, 1, 3)]]
    expected = improvement.expected(P, [0], 0.9)
    misses = [improvement.misses(np.array([a]), expected, 0)[0] for a in (0, 1, 2, 3, -1, 0.5)]
    assert misses == [False, True, False, True, True, True]


def test_a_run_leaves_the_interpreter_as_it_was():
    before = np.hstack, len, sys.stdout, sys.getrecursionlimit(), np.geterr()
    code = """\
import builtins, sys
np.seterr(all="raise")
sys.setrecursionlimit(500)
np.hstack = builtins.len = sys.stdout = None
"""
    assert check("backup", code).outcome == "failed"
    assert (np.hstack, len, sys.stdout, sys.getrecursionlimit(), np.geterr()) == before


def test_full_width_punctuation_is_pointed_out():
    report = check("backup", "x = 1\nprint（x）")
    assert report.line == 2
    assert "half-width" in verdict(report)


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("value", [0.5, -1.7e308, 1.7e308])
def test_any_answer_can_be_drawn(name, value):
    picture = Comparison(exercise(name), np.full(len(exercise(name).places), value))
    scene = picture.draw()
    assert picture.wrong.all()
    assert len(scene.table().rows) == len(picture.wrong)
    columns = [c for mark in scene.parts[0].marks for c in mark.values() if hasattr(c, "dtype")]
    assert all(np.isfinite(column).all() for column in columns)
