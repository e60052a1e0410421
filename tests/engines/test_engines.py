"""The same site, with the same results, in Chromium, Firefox and WebKit."""

import json
import subprocess
import sys

import pytest

from tests.catalogue import EXPECTED, PAGES, close_to, in_cpython, presses_for
from tests.conftest import ROOT
from tests.engines import browsers
from tests.reader import PUT

EXERCISE = '[data-task="exercise.value_iteration"]'

RESULTS = """figure => Object.fromEntries(
  [...document.querySelectorAll(`${figure} output`)].map(o => [o.name, o.dataset.value]))"""
FEWEST_COLOURS = """() => Math.min(...[...document.querySelectorAll("figure canvas")].map(c => {
  const { data } = c.getContext("2d").getImageData(0, 0, c.width, c.height);
  return new Set(new Uint32Array(data.buffer)).size;
}))"""
STRETCHED = """() => [...document.querySelectorAll("figure canvas")].filter(canvas => {
  const { width, height } = canvas.getBoundingClientRect();
  const differ = (shown, drawn) => Math.abs(shown * devicePixelRatio - drawn) > 0.02;
  return differ(width, canvas.width) || differ(height, canvas.height);
}).length"""
COPY_SOLUTION = """exercise => {
  const editor = document.querySelector(`${exercise} .desk code-editor`);
  const code = document.querySelector(`${exercise} .answer pre`).textContent;
  editor.replace(code);
  editor.dispatchEvent(new CustomEvent("edit", { detail: code }));
}"""


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def tab(request, browser, tmp_path_factory):
    engine = request.param
    given = browser if engine == "chromium" else tmp_path_factory.mktemp(engine)
    with getattr(browsers, engine)(given) as tab:
        yield tab


@pytest.fixture(scope="session")
def offline_url(tmp_path_factory):
    out = tmp_path_factory.mktemp("offline")
    command = [sys.executable, ROOT / "build.py", "build", "--offline", "--out", out]
    subprocess.run(command, check=True)
    return f"{out.as_uri()}/"


@pytest.fixture(params=["site_url", "offline_url"])
def address(request):
    return request.getfixturevalue(request.param)


def settle(tab):
    tab.wait_for("figure[data-status=preview], figure[data-status=busy]", present=False)
    failures = "s => [...document.querySelectorAll(s)].map(notice => notice.innerText)"
    assert tab.evaluate(failures, "figure[data-status=failed] .failure") == []


def results(tab, name):
    settle(tab)
    return {key: json.loads(value) for key, value in tab.evaluate(RESULTS, f"#fig-{name}").items()}


@pytest.mark.parametrize("page", PAGES)
def test_every_figure_goes_live_with_the_expected_results(tab, address, page):
    tab.open(f"{address}{page}.html?lang=en")
    settle(tab)
    live = "s => [...document.querySelectorAll(s)].map(figure => figure.dataset.figure)"
    assert sorted(tab.evaluate(live, "figure[data-status=live]")) == sorted(PAGES[page])
    assert tab.evaluate(FEWEST_COLOURS) > 20
    assert tab.evaluate(STRETCHED) == 0
    assert tab.evaluate("() => document.documentElement.scrollWidth <= innerWidth")

    for case in (case for case in EXPECTED if case["figure"] in PAGES[page]):
        figure = f"#fig-{case['figure']}"
        tab.click(f"{figure} [name=reset]")
        settle(tab)
        tab.evaluate(PUT, [figure, case["controls"]])
        for button in presses_for(case):
            tab.click(f"{figure} [name={button}]")
        shown = results(tab, case["figure"])
        assert {key: shown[key] for key in case["outputs"]} == close_to(case["outputs"])


def test_clicks_and_keys_reach_a_canvas_and_seeded_episodes_agree(tab, site_url):
    tab.open(f"{site_url}index.html?lang=zh")
    tab.click("#fig-returns [name=run_many]")
    tab.click("#fig-discount [data-target=corridor]")  # Its middle is cell 5.
    settle(tab)
    tab.press_right("#fig-discount [data-target=robot]")
    assert results(tab, "returns") == in_cpython("returns", ["run_many"])
    assert results(tab, "discount") == in_cpython("discount", [{"cell": 6}])


def test_an_exercise_runs_and_is_judged(tab, address):
    tab.open(f"{address}lab.html?lang=en")
    tab.wait_for(f"{EXERCISE} .desk code-editor:defined")
    for outcome in "failed", "passed":
        tab.click(f"{EXERCISE} [data-do=run]")
        tab.wait_for(f"{EXERCISE} [data-run=idle][data-outcome]")
        verdict = "s => document.querySelector(s).dataset.outcome"
        assert tab.evaluate(verdict, f"{EXERCISE} .desk") == outcome
        tab.evaluate(COPY_SOLUTION, EXERCISE)
    tab.wait_for(f"{EXERCISE}[data-done]")
