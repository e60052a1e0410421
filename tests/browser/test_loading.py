"""What readers see before Python arrives, and when it or a figure fails."""

import json
import re
import threading

import pytest
from playwright.sync_api import expect

from mdp_lesson.output import write_site
from mdp_lesson.site import make_site
from tests.catalogue import PAGES
from tests.reader import LOAD_MS, SAVE_DATA
from tests.servers import compress, serving


@pytest.fixture
def wasm(site):
    settings = re.search(r'id="settings">(.*?)</script>', (site / "index.html").read_text("utf-8"))
    return json.loads(settings[1])["runtime"]["wasm"]["address"]


def test_the_page_works_while_python_loads_and_nothing_is_lost(visit, site, wasm):
    arrived = threading.Event()
    with serving(site, tamper=lambda reply: reply.path == wasm and arrived.wait(60)) as url:
        reader = visit(url + "index.html?discount.gamma=0.74&belief.cost=99", wait=False)
        returns, discount = reader.figure("returns"), reader.figure("discount")
        reader.page.wait_for_function("document.querySelectorAll('canvas')[1].labels?.length")
        assert returns.status == "preview"
        assert returns.results()["value_start"] == pytest.approx(-5.07440588)
        assert "Loading Python" in returns.element.inner_text()

        assert discount.status == "busy"
        assert discount.element.locator("output[data-value]").count() == 0
        assert discount.element.locator("output").all_inner_texts() == ["…"] * 3

        returns.control("slip").fill("0.4")
        returns.control("slip").fill("0")
        returns.control("run_one").click(click_count=3)
        assert returns.status == "busy"
        assert returns.element.locator("output[data-value]").count() == 0

        quiz = reader.page.locator("[data-quiz]").first
        quiz.locator(".right input").check()
        assert quiz.locator(".right .why").is_visible()

        discount.element.locator(".as-numbers summary").click()
        reader.figure("belief").control("horizon").fill("2")

        arrived.set()
        reader.settle()
        assert "1.64" in discount.element.locator("[data-slot=table]").inner_text()
        assert "cost=99" in reader.figure("belief").element.locator(".notice").first.inner_text()
        assert returns.settings()["walks"] == "3"
        assert returns.results()["episode_return"] == pytest.approx(0.95011888)
        assert discount.results()["direction"] == "left"


def test_a_failed_load_names_the_file_and_retry_keeps_what_the_reader_did(visit, site, wasm):
    is_down = True

    def lose_the_runtime(reply):
        if is_down and reply.path == wasm:
            reply.status = 503

    with serving(site, tamper=lose_the_runtime) as url:
        reader = visit(url + "index.html?lang=zh", wait=False, noisy=True)
        returns = reader.figure("returns")
        returns.element.locator(".failure").wait_for()
        assert {figure.status for figure in reader.figures()} == {"failed"}
        assert wasm in returns.element.locator(".failure").inner_text()
        assert "加载失败" in returns.element.locator(".failure").inner_text()

        returns.control("slip").fill("0")
        assert returns.element.locator("output[data-value]").count() == 0
        is_down = False
        returns.element.locator("[data-do=retry]").click()
        reader.settle()
        assert returns.results()["value_start"] == pytest.approx(0.95011888)


def test_the_labs_editors_arrive_although_python_does_not(visit, site, wasm):
    def lose_the_runtime(reply):
        if reply.path == wasm:
            reply.status = 503

    with serving(site, tamper=lose_the_runtime) as url:
        page = visit(url + "lab.html", wait=False, noisy=True).page
        expect(page.locator("[data-world] .cm-content")).to_be_editable(timeout=LOAD_MS)
        assert page.locator("#fig-floor").get_attribute("data-status") == "failed"


def test_a_reader_who_reaches_a_cell_gets_its_editor_out_of_turn(visit, site):
    """A font that never comes holds up everything that is queued behind the text's layout."""
    over = threading.Event()
    with serving(site, tamper=lambda reply: "KaTeX_AMS" in reply.path and over.wait(60)) as url:
        page = visit(url + "lab.html", wait=False).page
        page.locator("[data-world] code-editor").evaluate("editor => editor.scrollIntoView()")
        expect(page.locator("[data-world] .cm-content")).to_be_editable(timeout=LOAD_MS / 2)
        assert page.locator("html.starting").count() == 1
        over.set()


def test_an_exception_stops_only_its_own_figure(visit, course, tmp_path):
    script = course / "figures" / "shaping.py"
    trap = "    def draw(self) -> Scene:\n"
    script.write_text(
        script.read_text("utf-8").replace(trap, trap + "        1 / (self.weight - 1.11)\n"),
        "utf-8",
    )
    write_site(make_site(course).files, tmp_path / "site")
    with serving(tmp_path / "site") as url:
        reader = visit(url + "index.html")
        shaping = reader.figure("shaping")
        shaping.control("weight").fill("1.11")
        shaping.element.locator(".failure", has_text="ZeroDivisionError").wait_for()
        assert shaping.status == "failed"
        assert shaping.element.locator("output[data-value]").count() == 0

        reader.figure("discount").control("gamma").fill("0.5")
        reader.page.locator("#fig-discount[data-status=live]").wait_for()
        assert reader.figure("discount").results()["horizon"] == 2
        assert shaping.set(weight=1).status == "live"


def test_with_save_data_python_waits_for_the_first_touch(visit, site, wasm):
    log = []
    with serving(site, log=log) as url:
        reader = visit(url + "index.html", wait=False, init=SAVE_DATA)
        reader.page.wait_for_load_state("networkidle")
        assert wasm not in [reply.path for reply in log]
        assert "Touch to start" in reader.figure("returns").element.inner_text()
        assert reader.figure("returns").press("run_one").results()["episode_return"] is not None


@pytest.mark.parametrize("page", PAGES)
def test_text_fonts_and_figures_weigh_at_most_350_kb(visit, site, page):
    log = []
    with serving(site, tamper=compress, log=log) as url:
        reader = visit(f"{url}{page}.html?lang=en", wait=False, init=SAVE_DATA)
        reader.page.wait_for_load_state("networkidle")
    assert sum(len(reply.body) for reply in log) <= 350_000


def test_bad_settings_fall_back_with_a_notice_and_the_address_follows_the_controls(visit):
    reader = visit("index.html?returns.slip=<b>wet</b>&returns.policy=shortest&belief.horizon=99")
    returns = reader.figure("returns")
    assert (returns.settings()["slip"], returns.settings()["policy"]) == ("0.2", "shortest")
    assert returns.results()["value_start"] == pytest.approx(-5.21158595)
    assert "slip=<b>wet</b>" in returns.element.locator("[data-slot=notice]").inner_text()
    assert reader.figure("belief").settings()["horizon"] == "4"

    results = returns.set(slip=0.3).press("run_many").results()
    reader.page.wait_for_url("**/*returns.batches=1*")
    reader.page.reload()
    assert returns.settled().results() == results


def test_with_save_data_the_scratch_cell_waits_for_its_world(visit):
    page = visit("lab.html?floor.map=S.G", wait=False, init=SAVE_DATA).page
    page.locator("[data-world] .cm-content").wait_for()
    page.locator("[data-world] [data-do=run]").click()
    page.locator("#fig-floor[data-status=live]").wait_for()
