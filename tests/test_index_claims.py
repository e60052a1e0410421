"""The first page's facts: right on the shipped floors, and never in the way of editing them."""

import re

import pytest

from mdp_lesson.course import SHIPPED, Course
from mdp_lesson.errors import Place
from mdp_lesson.facts import Facts
from mdp_lesson.figures import Scripts

HERE = Place(SHIPPED)
PAGES = {lang: (SHIPPED / lang / "index.md").read_text(encoding="utf-8") for lang in ("en", "zh")}


def quotes(page):
    return set(re.findall(r"@\{([^{}]*)\}", page))


def claims(page):
    return set(re.findall(r"\(claim:(\w+)\)", page))


def facts_in(folder):
    return Facts("index", Scripts(Course.open(folder)))


def test_both_languages_quote_the_same_numbers_and_make_the_same_claims():
    assert quotes(PAGES["en"]) == quotes(PAGES["zh"])
    assert claims(PAGES["en"]) == claims(PAGES["zh"])


@pytest.mark.parametrize("lang", PAGES)
def test_every_right_answer_is_checked(lang):
    answers = re.findall(r"(?ms)^- \[x\] (.*?)^  >", PAGES[lang])
    assert len(answers) == 5 and all(map(claims, answers))


def test_facts_agree_with_independent_calculation():
    expected = {
        "states": "36",
        "decisions": "31",
        "dry_steps": "8",
        "gap": "0.14",
        "gap_error": "0.24",
        "indifference(3):.3f": "0.740",
        "indifference(1):.4f": "0.8603",
        "weight_beyond(0.99):.0%": "37%",
        "first_optimal_sweep()": "9",
        "break_even": "0.55",
        "parking_value:.1f": "17.9",
        "parking_weight": "0.56",
        "quiz_q": "1.88",
        "posterior": "0.63",
    }
    facts = facts_in(SHIPPED)
    assert {source: facts.quote(source, HERE).text for source in expected} == expected


def test_the_exact_standard_error_fits_a_sampled_one():
    facts = facts_in(SHIPPED)
    sampled = facts.quote('returns().press("run_many").standard_error:.4f', HERE)
    assert facts.names["mean_error"] == pytest.approx(float(sampled.text), rel=0.05)


def test_facts_follow_the_courses_defaults(course):
    with (course / "course.toml").open("a", encoding="utf-8") as settings:
        settings.write("\n[defaults.returns]\nslip = 0\n")
    facts = facts_in(course)
    assert facts.names["gap"] == pytest.approx(0)
    assert facts.objection("optimum_risks_the_stairs", HERE)


@pytest.mark.parametrize("name", ["warehouse", "walled"])
@pytest.mark.parametrize("plan", ["SG", "S#G", "G.X./.#.S/X..G", "..../..../S..#/...G"])
def test_another_floor_makes_claims_stale_and_breaks_nothing(course, name, plan):
    (course / "floors" / f"{name}.txt").write_text(plan)
    facts = facts_in(course)
    assert all(facts.quote(source, HERE).text for source in quotes(PAGES["en"]))
    objections = {facts.objection(claim, HERE) for claim in claims(PAGES["en"])}
    assert objections <= {"", "no longer holds"}
    if name == "warehouse":
        assert "no longer holds" in objections
