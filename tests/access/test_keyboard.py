"""Everything can be done with keys alone. tests/lab does the same for the exercises."""

import pytest
from playwright.sync_api import expect

from tests.access.keyboard import MOST_STOPS, Keyboard
from tests.catalogue import solution

DEVICE = {"width": 1200, "height": 600}

START_WALK = """([start, within]) => {
  document.querySelector(start).focus();
  window.walk = [];
  window.onkeyup = ({ key }) => {
    const here = document.activeElement;
    if (key !== "Tab") return;
    if (here.closest(within) && here !== document.body && !here.matches(start))
      walk.push({ here, fault: probes.focusFault() });
    else window.onkeyup = null;
  };
}"""
FAULTS = "walk.filter(stop => stop.fault).map(s => `${probes.sketch(s.here)} ${s.fault}`)"
MISSED = """() => {
  const visited = new Set(walk.map(stop => stop.here));
  const usable = "a[href]:not(.skip), button, summary, .target, code-editor, textarea, input";
  const groups = new Set([...visited].map(here => here.closest("[role=radiogroup]")));
  groups.delete(null);
  return probes.shown(usable)
    .filter(each => !visited.has(each) && !groups.has(each.closest("[role=radiogroup]")))
    .map(probes.sketch);
}"""
NEEDLESS = """() => walk.map(stop => stop.here).filter(here =>
  here.matches(".formula, .scrolls, pre")
    ? here.scrollWidth <= here.clientWidth && here.scrollHeight <= here.clientHeight
    : here.matches(".term-chips > span + span")
).map(probes.sketch)"""


def walk(page, start, key="Tab", within="body"):
    """Press `key` until the focus leaves `within`, and return the faults seen on the way."""
    page.evaluate(START_WALK, [start, within])
    for count in range(1, MOST_STOPS):
        page.keyboard.press(key)
        if count % 3 == 0 and page.evaluate("window.onkeyup === null"):
            return page.evaluate(FAULTS)
    raise AssertionError("the focus is trapped")


def test_every_task_puzzle_and_quiz_is_finished_with_keys(reader):
    keys = Keyboard(reader)
    items = "[data-quiz], [data-task]:not(.exercise)"
    read = "s => probes.everything(s).map(item => [item.id, item.dataset.task])"
    for id, task in reader.page.evaluate(read, items):
        if task:
            name, _, goal = task.partition(".")
            reader.forget_progress()
            keys.follow(name, ["reset", *solution(name, goal)])
        else:
            keys.choose(f"#{id} input", ".right > input")
        assert reader.page.evaluate("id => 'done' in document.getElementById(id).dataset", id), id


def test_tab_visits_everything_in_plain_sight_and_is_never_trapped(reader):
    reader.page.evaluate("probes.unfold().then(probes.settled).then(probes.nextFrame)")
    assert walk(reader.page, ".skip") == []
    assert reader.page.evaluate(MISSED) == []
    assert reader.page.evaluate(NEEDLESS) == []


@pytest.mark.parametrize(("width", "height"), [(320, 568), (360, 640), (640, 400)])
def test_no_sticky_bar_hides_the_focus(reader, width, height):
    reader.page.set_viewport_size({"width": width, "height": height})
    faults = []
    for id in reader.page.evaluate("probes.everything('figure').map(({ id }) => `#${id}`)"):
        faults += walk(reader.page, f"{id} [data-do=project]", "Tab", f"{id} .stage")
        faults += walk(reader.page, f"{id} [name=reset]", "Shift+Tab", f"{id} .stage")
    assert faults == []


@pytest.mark.parametrize(
    ("name", "grid"), [("backup", "floor"), ("iteration", "floor"), ("floor", "board")]
)
def test_arrow_keys_move_through_a_grid_and_say_where_they_are(open_figure, name, grid):
    figure = open_figure(name)
    keys = Keyboard(figure.reader)
    figure.target(grid).focus()
    places = []
    for key in "ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft", "ArrowUp":
        keys.press(key)
        said = figure.settled().element.locator(".description").text_content()
        places.append((said, figure.pictures()[0]))
    for seen in zip(*places, strict=True):
        assert len(set(seen)) == 4
        assert seen[0] == seen[-1]


def test_arrow_keys_go_round_the_terms_of_an_equation(open_page):
    page = open_page("index").page
    chips = page.locator("#eq-bellman-optimality .term-chips").first.locator("[data-lights]")
    chips.first.focus()
    for key, chip in ("Right", chips.nth(1)), ("Left", chips.first), ("Left", chips.last):
        page.keyboard.press(f"Arrow{key}")
        expect(chip).to_be_focused()
        expect(chip).to_have_class("lit")


@pytest.mark.parametrize(
    ("opener", "opened"),
    [("progress", "#progress"), ("contents", "#contents"), ("project", ".projected")],
)
def test_escape_closes_what_enter_opened_and_gives_the_focus_back(open_page, opener, opened):
    page = open_page("index").page
    page.set_viewport_size({"width": 800, "height": 900})
    button = page.locator(f"[data-do={opener}]").first
    button.press("Enter")
    expect(page.locator(f"{opened} :focus-visible")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(opened)).to_be_hidden()
    expect(button).to_be_focused()
