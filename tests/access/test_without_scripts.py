"""With scripts off, or in a browser too old for them, the book can still be read."""

import pytest
from playwright.sync_api import expect

from tests.catalogue import PAGES
from tests.servers import serving

NO_HAS = "CSS.supports = (query) => !query.includes(':has')"


def assert_is_a_plain_book(page, figures):
    expect(page.locator(".unscripted")).to_be_visible()
    assert page.locator("button:visible, canvas:visible, form input:visible").count() == 0
    assert page.locator("#book > .pair > .t:visible").count() > 10
    for name in figures:
        for language in "en", "zh":
            description = page.locator(f"#fig-{name} .description [lang={language}]")
            assert description.bounding_box()["width"] > 100
            assert len(description.inner_text()) > 20
    contents, title = (page.locator(each).bounding_box() for each in ("#contents", "h1"))
    is_above = contents["y"] + contents["height"] <= title["y"]
    assert is_above or contents["x"] + contents["width"] <= title["x"]


@pytest.mark.parametrize("name", PAGES)
def test_with_scripts_off_the_text_and_descriptions_remain(visit, name):
    page = visit(f"{name}.html", width=320, wait=False, java_script_enabled=False).page
    assert_is_a_plain_book(page, PAGES[name])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for quiz in page.locator("[data-quiz]").all()[:1]:
        for option in quiz.locator(".option").all():
            option.locator("input").check()
            assert quiz.locator(".why:visible").count() == 1
            assert len(option.locator(".why").inner_text()) > 40


@pytest.mark.parametrize("lack", ["delete Array.prototype.findLast", NO_HAS])
def test_a_browser_that_lacks_a_feature_gets_the_plain_book(visit, lack):
    page = visit("lab.html", wait=False, noisy=True, init=lack).page
    assert_is_a_plain_book(page, PAGES["lab"])
    assert page.locator("[contenteditable]").count() == 0
    expect(page.locator("code-editor > pre").first).to_be_visible()


def test_a_browser_that_can_parse_neither_script_nor_newer_css_gets_the_plain_book(visit, site):
    def age(reply):
        if reply.path.endswith(".js"):
            reply.body = b"syntax of the future;" + reply.body
        elif reply.path.endswith(".css"):
            for newer in b"@layer", b"(width", b"(height", b":has(", b"color-mix(", b"revert-layer":
                reply.body = reply.body.replace(newer, newer[:2] + b"-" + newer[2:])

    with serving(site, tamper=age) as url:
        page = visit(url + "index.html", wait=False, noisy=True).page
        assert_is_a_plain_book(page, PAGES["index"])
        expect(page.locator(".formula math").first).to_be_visible()
        expect(page.locator(".formula .katex-html").first).to_be_hidden()


def test_a_browser_that_cannot_run_python_keeps_the_pictures_and_says_why(visit):
    reader = visit("foundations.html?lang=en", wait=False, noisy=True, init="delete WebAssembly")
    for figure in reader.figures():
        expect(figure.element.locator(".failure")).to_contain_text("too old to run Python")
        expect(figure.element.locator("[data-do=retry]")).to_be_hidden()
        reader.page.wait_for_function(f"document.querySelector('#fig-{figure.name} canvas').labels")
        assert figure.labels()
