"""A figure embedded, projected and saved, and the page printed."""

import re
import subprocess
from base64 import b64encode
from pathlib import Path
from unicodedata import normalize

import pytest
from playwright.sync_api import expect

from mdp_lesson.output import write_site
from mdp_lesson.site import make_site
from tests.builder.courses import FORMAT_1
from tests.reader import Reader
from tests.servers import serving

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
CLIPBOARD = ["clipboard-read", "clipboard-write"]
SURVEY = """async (png) => {
  const image = Object.assign(new Image(), {src: `data:image/png;base64,${png}`});
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
  const has = (bgr, from, to) =>
    pixels.subarray(from * pixels.length, to * pixels.length).includes(0xff000000 + bgr);
  return {
    width: image.width, isOpaque: pixels.every((pixel) => pixel >>> 24 === 255),
    title: has(0x30231e, 0, 0.1), robot: has(0x23a8f7, 0.1, 0.8), setting: has(0x0054a3, 0.9, 1),
  };
}"""


def tool(figure, name):
    return figure.element.locator(f"[data-do={name}]")


@pytest.fixture(scope="module")
def lesson(long_visit):
    return long_visit("index.html?lang=zh", width=1280, height=720, permissions=CLIPBOARD)


def test_embed_code_shows_the_figure_alone_in_its_state_and_language(lesson, site_url, visit):
    returns = lesson.figure("returns").set(policy="shortest", slip=0.3).press("run_many")
    tool(returns, "embed").press("Enter")
    expect(lesson.page.locator("#toast")).to_contain_text("嵌入代码已复制")
    code = lesson.page.evaluate("navigator.clipboard.readText()")

    lms = visit(f"{site_url}licences.html", width=1000).page
    lms.set_content(code)
    frame = Reader(lms.frames[1])
    expect(frame.page.locator("html")).to_have_attribute("lang", "zh")
    [alone] = frame.figures()
    assert alone.settled().results() == returns.results()
    assert frame.page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_a_figure_alone_is_light_and_accessible_on_a_phone(visit, site):
    assert max(page.stat().st_size for page in site.glob("fig-*.html")) < 150_000
    reader = visit("fig-backup.html?backup.slip=0.3&lang=both", width=320, height=640)
    backup = reader.figure("backup")
    assert backup.settings()["slip"] == "0.3"
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 320
    for name in ("copy-link", "embed", "picture", "project"):
        box = tool(backup, name).bounding_box()
        assert min(box["width"], box["height"]) >= 24 and box["x"] + box["width"] <= 320
    reader.page.evaluate(AXE.read_text("utf-8"))
    assert reader.page.evaluate("axe.run({preload: false})")["violations"] == []


def test_full_screen_fits_every_figure_in_larger_type_and_returns_to_the_place(lesson):
    page = lesson.page
    for figure in lesson.figures():
        tool(figure, "project").focus()
        before = figure.element.bounding_box()
        page.keyboard.press("Enter")
        page.wait_for_function("document.fullscreenElement")
        box = figure.element.bounding_box()
        assert box["y"] >= 0 and box["y"] + box["height"] <= 720.5 and box["width"] == 1280
        assert page.evaluate("parseFloat(document.documentElement.style.fontSize)") > 16
        assert figure.label_faults() == []
        expect(page.locator(".masthead")).to_be_hidden()
        page.keyboard.press("Escape")
        expect(tool(figure, "project")).to_be_focused()
        assert figure.element.bounding_box() == pytest.approx(before, abs=1)


def test_a_slide_gets_the_projector_view_from_its_address(visit):
    reader = visit("fig-returns.html?view=projector", width=1920, height=1080)
    plot = reader.page.locator("figure canvas").last
    sizes = plot.evaluate("canvas => canvas.labels.map(label => label.size)")
    assert min(sizes) >= 24
    assert reader.page.evaluate("document.documentElement.scrollHeight") == 1080


def test_the_workbench_fits_a_projector_too(visit):
    page = visit("fig-floor.html?view=projector", width=1280, height=720).page
    assert page.evaluate("parseFloat(document.documentElement.style.fontSize)") > 16
    for name in ("slip", "run", "reset"):
        expect(page.locator(f"form [name={name}]")).to_be_in_viewport(ratio=1)


def test_the_picture_is_sharp_opaque_and_whole(lesson):
    returns = lesson.figure("returns").press("reset")
    returns.element.scroll_into_view_if_needed()
    before = returns.pictures()
    with lesson.page.expect_download() as saved:
        tool(returns, "picture").press("Enter")
    assert saved.value.suggested_filename == "returns.png"
    found = lesson.page.evaluate(SURVEY, b64encode(saved.value.path().read_bytes()).decode())
    assert found.pop("width") >= 3 * returns.element.bounding_box()["width"]
    assert found == dict.fromkeys(["isOpaque", "title", "robot", "setting"], True)
    assert returns.pictures() == before
    expect(tool(returns, "picture")).to_be_focused()


def poppler(*command, pdf):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def test_a_handout_has_proofs_and_figures_and_answers_only_if_asked(tmp_path, visit):
    write_site(make_site(FORMAT_1).files, tmp_path)
    with serving(tmp_path) as url:
        # A headless browser has no print dialog: `pdf` stands for pressing its Print button.
        page = visit(f"{url}?lang=en", color_scheme="dark", init="print = () => {}").page
    page.check(".option.right input")
    page.click("[data-print=answers]")
    key, blank = page.pdf(print_background=True), page.pdf(print_background=True)

    with_answers, without = (poppler("pdftotext", "-", "-", pdf=p).decode() for p in (key, blank))
    for answer in ("They are red.", "Look again.", "The dock is one step away."):
        assert answer in with_answers and answer not in without
    for words in ("Count the cells.", "Are there stairs?", "Discount 0.50", "The mean return."):
        assert words in without
    for words in ("Contents", "Reset", "Mop", "Done", "房间"):
        assert words not in without
    greys = poppler("pdftoppm", "-gray", "-r", "20", "-l", "1", "-", pdf=blank)
    assert sum(greys) / len(greys) > 235
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator(".proof")).not_to_have_attribute("open", "")


def test_canvases_reach_the_paper_as_sharp_text_even_from_off_screen(lesson):
    text = poppler("pdftotext", "-raw", "-", "-", pdf=lesson.page.pdf()).decode()
    printed = re.sub(r"\s", "", normalize("NFKC", text))
    for figure in lesson.figures():
        labels = [re.sub(r"\s", "", normalize("NFKC", label)) for label in figure.labels()]
        assert max(labels, key=len) in printed
