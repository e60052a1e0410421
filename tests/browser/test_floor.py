"""Painting, pasting and taking away an experiment, in the real page."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.scripts import script

Lab = script("floor").kind
ROOM = "S.....\n......\n.....G"


@pytest.fixture(scope="module")
def reader(long_visit):
    clipboard = ["clipboard-read", "clipboard-write"]
    return long_visit("lab.html", width=360, height=640, has_touch=True, permissions=clipboard)


@pytest.fixture
def figure(reader):
    return reader.figure("floor").press("reset").set(map=ROOM)


def typed(figure):
    return figure.control("map").input_value()


def at(figure, row, col):
    return figure.point("board", *Lab(map=typed(figure)).draw().parts[0].centre_of(row, col))


def swipe(figure, first, last):
    """Move a finger, and return how far the page scrolled."""
    (x, y), (to_x, to_y) = at(figure, *first), at(figure, *last)
    scrolled = figure.reader.swipe(x, y, to_x - x, to_y - y)
    figure.settled()
    return scrolled


def test_a_fast_drag_paints_a_wall_that_one_undo_removes(figure):
    figure.set(tool="shelf")
    top, bottom = at(figure, 0, 2), at(figure, 2, 2)
    figure.page.mouse.move(*top)
    figure.page.mouse.down()
    figure.page.mouse.move(*bottom)
    figure.page.mouse.up()
    assert figure.settled().results()["never_probability"] == 1
    assert typed(figure) == "S.#...\n..#...\n..#..G"
    assert typed(figure.press("undo")) == ROOM
    assert figure.press("redo").results()["value_start"] == pytest.approx(-20)


def test_a_swipe_scrolls_the_page_unless_a_brush_is_chosen(figure):
    assert swipe(figure, (2, 3), (0, 3)) > 0
    assert typed(figure) == ROOM
    assert swipe(figure.set(tool="stairs"), (2, 3), (0, 3)) == 0
    assert typed(figure) == "S..X..\n...X..\n...X.G"


def test_keys_paint_and_the_address_carries_the_floor(figure):
    figure.set(tool="dock").keys("board", "ArrowDown", "ArrowRight", "Enter")
    figure.page.wait_for_url(lambda url: "%2F.G" in url)
    assert parse_qs(urlsplit(figure.page.url).query)["floor.map"] == ["S...../.G..../.....G"]


def test_a_bad_floor_keeps_the_typed_text_and_the_results(figure):
    before = figure.results()
    figure.set(map="S..\n.?G").set(view="q")
    assert (typed(figure), figure.results()) == ("S..\n.?G", before)
    notice = figure.element.locator(".controls:has(textarea) [data-slot=notice]")
    assert "Row 1, column 1" in notice.inner_text()


def test_typing_a_larger_size_loses_no_rows_on_the_way(figure):
    figure.control("rows").clear()
    figure.control("rows").press_sequentially("12", delay=50)
    assert typed(figure.settled()) == ROOM + "\n......" * 9


def test_a_puzzles_link_can_be_undone(figure):
    figure.page.locator("#task-floor-near_dock a.number:visible").first.click()
    assert figure.settled().settings()["stairs"] == "-30"
    assert typed(figure.press("undo")) == ROOM


@pytest.mark.parametrize("control", ["undo", "slip", "stairs", "lake"])
def test_on_a_phone_the_floor_is_in_view_with_each_control(figure, control):
    figure.control(control).evaluate("control => control.scrollIntoView({block: 'end'})")
    is_uncovered = """element => {
      const { left, top, width, height } = element.getBoundingClientRect();
      const isSeenAt = y => document.elementFromPoint(left + width / 2, y) === element;
      return isSeenAt(top + 2) && isSeenAt(top + height - 2);
    }"""
    assert figure.target("board").evaluate(is_uncovered)


def test_the_copied_script_prints_the_results(figure, capsys):
    figure.set(step=-0.04).element.locator("[data-do=copy-code]").click()
    exec(figure.page.evaluate("navigator.clipboard.readText()"), {})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert {k: float(v) for k, v in printed.items()} == pytest.approx(figure.results(), abs=1e-9)


def test_typing_a_size_that_is_too_large_leaves_the_floor_whole(figure):
    figure.control("cols").select_text()
    figure.control("cols").press_sequentially("52", delay=60)
    figure.control("cols").blur()
    assert figure.settled().settings()["map"] == ROOM
    assert "from 1 to 50" in figure.element.locator("[data-slot=notice]").inner_text()
