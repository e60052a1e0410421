"""Every figure, driven through the built site."""

import random
from functools import cache
from urllib.parse import urlencode

import pytest

from tests.catalogue import (
    EXPECTED,
    FIGURES,
    PAGE_OF,
    PAGES,
    close_to,
    in_cpython,
    near_misses,
    presses_for,
    random_step,
    solution,
)
from tests.scripts import script

COLOURS = """canvas => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
}"""


@pytest.fixture(scope="module")
def open_figure(long_visit):
    page = cache(lambda name: long_visit(f"{name}.html"))
    return lambda name: page(PAGE_OF[name]).figure(name).press("reset")


@pytest.mark.parametrize("name", FIGURES)
def test_controls_give_the_expected_results(open_figure, name):
    figure = open_figure(name)
    assert figure.results() == in_cpython(name, [])
    for case in (case for case in EXPECTED if case["figure"] == name):
        results = figure.press("reset").set(**case["controls"]).press(*presses_for(case)).results()
        assert {key: results[key] for key in case["outputs"]} == close_to(case["outputs"])


def test_readouts_follow_a_slider_even_after_a_translator_has_rewritten_them(open_figure):
    figure = open_figure("backup")
    equation = figure.element.locator(".live-equation")
    figure.set(gamma=0.9)
    expected = equation.inner_text()
    assert "0.90 ×" in expected

    equation.locator("[data-term=gamma]").first.evaluate("term => term.append('!')")
    figure.set(gamma=0.8)
    assert "0.80 ×" in equation.inner_text()
    figure.set(gamma=0.9)
    assert equation.inner_text() == expected


@pytest.mark.parametrize("page", PAGES)
def test_links_give_the_expected_results(visit, page):
    """Each visit carries one case for every figure of the page."""
    waiting = {name: [case for case in EXPECTED if case["figure"] == name] for name in PAGES[page]}
    while cases := [each.pop() for each in waiting.values() if each]:
        query = {f"{c['figure']}.{key}": v for c in cases for key, v in c["controls"].items()}
        reader = visit(f"{page}.html?{urlencode(query)}")
        for case in cases:
            results = reader.figure(case["figure"]).press(*presses_for(case)).results()
            assert {key: results[key] for key in case["outputs"]} == close_to(case["outputs"])
        assert reader.page.locator("[data-done]").count() == 0
        reader.page.close()


@pytest.mark.parametrize("name", FIGURES)
def test_a_random_walk_repaints_and_agrees_with_cpython(open_figure, name):
    figure, rng = open_figure(name), random.Random(name)
    seen, steps = [figure.pictures()], []
    assert all(canvas.evaluate(COLOURS) > 20 for canvas in figure.element.locator("canvas").all())
    for _ in range(14):
        step = random_step(name, rng)
        if isinstance(step, str) and figure.control(step).is_disabled():
            continue
        steps.append(step)
        assert figure.follow([step]).results() == in_cpython(name, steps), steps
        shown = " ".join([figure.element.inner_text(), *figure.labels()]).split()
        assert not {"NaN", "nan", "undefined", "None", "inf", "−inf"} & set(shown)
        seen.append(figure.pictures())
    assert all(len(set(canvas)) > 1 for canvas in zip(*seen, strict=True))


@pytest.mark.parametrize("page", PAGES)
def test_tasks_tick_for_solutions_and_not_for_near_misses(visit, page):
    reader = visit(f"{page}.html")
    assert reader.page.locator("[data-done]").count() == 0
    for name in PAGES[page]:
        figure = reader.figure(name)
        for task in script(name).tasks:
            reader.forget_progress()
            for steps in (steps for missed, steps in near_misses(name) if missed == task):
                figure.press("reset").follow(steps)
                assert not reader.is_done(f"{name}.{task}"), steps
            figure.press("reset").follow(solution(name, task))
            assert reader.is_done(f"{name}.{task}")
            assert reader.page.locator(f"#task-{name}-{task} .answer[open]").count() == 1
