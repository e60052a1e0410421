"""The exercises and the scratch cell in the browser, under a strict Content-Security-Policy."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import Expect

from tests.lab.attempts import EXERCISES, FAULTS, MISTAKES, OTHER_SOLUTIONS
from tests.lab.cells import STRICT, Cell
from tests.reader import LOAD_MS, Reader
from tests.servers import serving

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
PASSED, RAN = ("passed", ""), ("ran", "")
expect = Expect()
expect.set_options(timeout=LOAD_MS)
COUNT_ANNOUNCEMENTS = """() => {
  window.announced = 0;
  const count = (changes) => { window.announced += changes.length; };
  new MutationObserver(count).observe(document.querySelector("#announcer"), { childList: true });
}"""


@pytest.fixture(scope="module")
def url(site):
    with serving(site, headers=STRICT) as root:
        yield root + "lab.html"


@pytest.fixture(scope="module")
def reader(long_visit, url):
    return long_visit(url + "#sec-exercises")


@pytest.fixture
def scratch(reader):
    return Cell(reader, "floor", "scratch")


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element.matches(':focus')"):
            return
    raise AssertionError("Tab never reaches it")


def test_the_second_worker_waits_until_it_is_needed(reader):
    assert len(reader.page.workers) == 1


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_is_finished_by_keyboard_and_judges_every_attempt(reader, name):
    page, cell = reader.page, Cell(reader, name)
    blank = cell.picture().pictures()
    assert not reader.is_done(f"exercise.{name}")
    tab_to(page, cell.editor)
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(cell.solution)
    tab_to(page, cell.desk.locator("[data-do=run]"))
    page.keyboard.press("Enter")
    assert cell.result() == PASSED
    assert reader.is_done(f"exercise.{name}")
    yours, right = cell.picture().pictures()
    assert yours != blank[0]
    assert right == blank[1]
    assert " 0 of " in cell.desk.locator(".description").text_content()

    assert [cell.run(code) for code in OTHER_SOLUTIONS[name]] == [PASSED] * len(
        OTHER_SOLUTIONS[name]
    )
    faults = [(finding, code) for owner, code, finding in FAULTS if owner == name]
    for finding, code in [*faults, *MISTAKES[name].items()]:
        assert cell.run(code) == ("failed", finding), code
    assert cell.box("inputs")
    assert cell.box("yours") != cell.box("right")
    assert cell.picture().pictures()[0] not in (yours, blank[0])


def test_a_traceback_shows_the_reader_s_lines_and_marks_the_last(reader):
    cell = Cell(reader, "belief_update")
    code = "def invert(m):\n    return np.linalg.inv(m)\ndef belief_update(*_):\n    invert([[0]])"
    assert cell.run(code) == ("failed", "LinAlgError")
    assert cell.box("trace").splitlines() == [
        "line 4, in belief_update",
        "    invert([[0]])",
        "line 2, in invert",
        "    return np.linalg.inv(m)",
        "numpy.linalg.LinAlgError: Singular matrix",
    ]
    assert cell.desk.locator(".cm-blamed").text_content() == "    return np.linalg.inv(m)"
    reader.choose_language("zh")
    assert cell.verdict == "第 2 行抛出了 LinAlgError。"
    assert cell.editor.get_attribute("aria-label") == "Python 代码：信念更新"
    reader.choose_language("en")


def test_one_cell_cannot_spoil_the_page_or_another_s_check(reader, scratch):
    meddling = """\
from mdp_kit.lab.check import Check
from mdp_kit.words import Translator
Check.report = None
Translator.html = lambda *_: "<span id=x>plain</span><img src=x>"
"""
    assert scratch.run(meddling) == RAN
    assert scratch.desk.locator("[data-verdict]").inner_html() == "<span>plain</span>"
    cell = Cell(reader, "discounted_return")
    cell.write("def discounted_return(rewards, gamma):")
    reader.page.keyboard.type("\nG = 0\nfor r in rewards[::-1]:\nG = r + gamma * G\n")
    reader.page.keyboard.press("Backspace")
    reader.page.keyboard.type("return G")
    reader.page.evaluate(COUNT_ANNOUNCEMENTS)
    assert cell.run() == PASSED
    assert reader.page.evaluate("announced") == 1
    assert cell.verdict in reader.page.locator("#announcer").text_content()


def test_the_scratch_cell_has_the_figure_s_world_and_the_libraries(reader, scratch):
    floor = reader.figure("floor").set(slip=0.1, stairs=-50)
    assert scratch.press("restart").run() == RAN
    assert f"exact value: {floor.results()['value_start']:.2f}\n" in scratch.box("printed")
    code = """\
import fractions, heapq, json, statistics
from numpy.polynomial import Polynomial
np.unique([2, 2]).tolist(), Polynomial([1, 2])(3).item(), P[world.start][0][0][0], mdp.n_states"""
    assert scratch.run(code) == RAN
    assert scratch.box("value") == "([2], 7.0, 0.9, 36)"


def test_output_is_text(scratch):
    markup = "<img src=x><b>bold</b>"
    assert (
        scratch.run(f"print({markup!r})\nraise type({markup!r}, (Exception,), {{}})")[1] == markup
    )
    assert scratch.box("printed") == markup + "\n"
    assert markup in scratch.verdict
    assert scratch.desk.locator("img, b").count() == 0


def test_a_flood_is_cut_short(scratch):
    assert scratch.run("for i in range(100_000): print(i)\n'x' * 10**7") == RAN
    assert len(scratch.box("printed")) == len(scratch.box("value")) == 10_000
    expect(scratch.desk.locator(".cut:visible")).to_have_count(2)


def test_stop_ends_an_endless_loop_while_the_figure_works_on(reader, scratch):
    scratch.start("while True: print('again')")
    expect(scratch.desk.locator("[data-box=printed]")).to_contain_text("again")
    expect(scratch.desk.locator(".printed .cut")).to_be_visible()
    floor = reader.figure("floor")
    assert floor.set(slip=0.3).results() != floor.set(slip=0.2).results()
    with reader.page.workers[-1].expect_event("close"):
        scratch.press("stop")
        assert scratch.desk.get_attribute("data-outcome") == "stopped"
    assert len(scratch.box("printed")) == 10_000
    assert scratch.run("6 * 7") == RAN
    assert scratch.box("value") == "42"


def test_memory_is_limited(scratch):
    code = "hoard = []\nwhile True:\n    hoard.append(bytearray(2**24))\n    print(len(hoard))"
    assert scratch.run(code) == ("failed", "MemoryError")
    assert 400 < 16 * int(scratch.box("printed").split()[-1]) < 512


def test_a_crash_of_the_interpreter_is_explained_and_survived(reader, scratch):
    assert scratch.run("import os\nos._exit(1)") == ("failed", "crashed")
    assert scratch.run("def f(): f()\nf()") == ("failed", "RecursionError")
    assert len(scratch.box("trace").splitlines()) == 5
    reader.settle()


@pytest.mark.parametrize("language", ["zh", "en"])
def test_on_a_phone_nothing_is_clipped_or_inaccessible(reader, language):
    """Each language takes one of the themes."""
    page, width = reader.page, 320
    page.set_viewport_size({"width": width, "height": 900})
    reader.choose_language(language)
    page.click("[data-do=theme]")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    faults = page.evaluate("axe.run('.exercise, .scratch', {resultTypes: ['violations']})")
    assert [(f["id"], f["nodes"][0]["html"]) for f in faults["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert [Cell(reader, name).picture().label_faults() for name in EXERCISES] == [[]] * 6


def test_code_is_kept_across_tabs_reloads_resets_and_imports(visit, url):
    first = visit(url, wait=False)
    second = Reader(first.page.context.new_page())
    second.page.goto(url)
    mine, twin, other = Cell(first, "backup"), Cell(second, "backup"), Cell(second, "belief_update")
    expect(mine.editor).to_be_visible()
    starter = mine.code
    mine.write("a = 1")
    expect(twin.editor).to_have_text("a = 1")
    other.write("b = 2")
    second.page.close()

    assert mine.press("restart").code == starter
    mine.editor.press("Control+z")
    assert mine.code == "a = 1"
    assert mine.press("restart").code == starter
    first.page.reload()
    expect(Cell(first, "belief_update").editor).to_have_text("b = 2")
    assert mine.press("restart").code == "a = 1"

    page = first.page
    page.click("[data-do=progress]")
    with page.expect_download() as download:
        page.click("[data-do=export]")
    exported = download.value.path()
    assert json.loads(exported.read_bytes())["code"]["exercise.backup"] == "a = 1"
    page.click("[data-do=clear]")
    page.click("[data-ask=clear] [value=yes]")
    assert mine.code == starter
    page.set_input_files("#progress input[type=file]", exported)
    expect(mine.editor).to_have_text("a = 1")
    first.settle()
    assert len(page.workers) == 1, "stored and imported code must wait for Run"
    assert page.locator(".report:visible").count() == 0


def test_the_code_is_in_place_before_the_editor_arrives(visit, url):
    reader = visit(url.replace("lab.html", "licences.html"), wait=False)
    page, held = reader.page, []
    page.route("**/editor.*.js", lambda route: held.append(route))
    with page.expect_request("**/editor.*.js"):
        page.goto(url, wait_until="commit")
    cell = Cell(reader, "floor", "scratch")
    expect(cell.desk.locator("code-editor > pre")).to_be_visible()
    heights = "editors => editors.map(editor => editor.offsetHeight)"
    before = page.locator(".desk code-editor").evaluate_all(heights)
    held[0].continue_()
    expect(cell.editor).to_be_visible()
    assert page.locator(".desk code-editor").evaluate_all(heights) == before


def test_with_scripts_off_the_code_and_the_description_remain(visit, url):
    cell = Cell(visit(url + "?lang=en", wait=False, java_script_enabled=False), "backup")
    expect(cell.desk.locator("code-editor > pre")).to_be_visible()
    expect(cell.desk.locator(".description")).to_be_visible()
    expect(cell.desk.locator("[data-do=run]")).to_be_hidden()
