import re

import pytest

CHINESE = re.compile("[\u4e00-\u9fff]")
TOP = "element => element.getBoundingClientRect().top"


def test_switching_keeps_place_and_state_and_covers_everything(visit):
    reader = visit()
    page, returns = reader.page, reader.figure("returns")
    results = returns.set(slip=0.3).press("run_one").results()
    heading = page.locator("#sec-hidden")
    heading.evaluate("element => element.scrollIntoView()")
    top = heading.evaluate(TOP)
    assert not CHINESE.search(
        page.title() + returns.element.inner_text() + "".join(returns.labels())
    )

    reader.choose_language("zh")
    reader.settle()
    assert returns.status == "live"
    assert returns.results() == results
    assert heading.evaluate(TOP) == pytest.approx(top, abs=4)
    assert page.locator("html").get_attribute("lang") == "zh"
    assert CHINESE.search(page.title())
    returns.element.scroll_into_view_if_needed()
    assert CHINESE.search("".join(returns.labels()))
    assert page.locator(".t[lang=en]:visible").count() == 0

    heading.evaluate("element => element.scrollIntoView()")
    reader.choose_language("both")
    reader.settle()
    assert heading.evaluate(TOP) == pytest.approx(top, abs=4)
    english, chinese = (t.bounding_box() for t in page.locator("#sec-hidden + .pair > .t").all())
    assert english["y"] == chinese["y"]
    assert english["x"] + english["width"] < chinese["x"]
    assert "lang=both" in page.url


@pytest.mark.parametrize(
    ("locale", "address", "shown"),
    [
        ("zh-CN", "", "zh"),
        ("zh-TW", "", "zh"),
        ("fr-FR", "?lang=xx", "en"),
        ("zh-CN", "?lang=en", "en"),
    ],
)
def test_a_first_visit_follows_the_address_and_then_the_browser(visit, locale, address, shown):
    page = visit(f"foundations.html{address}", locale=locale, wait=False).page
    assert page.locator("html").get_attribute("data-lang") == shown


def test_the_language_and_theme_carry_to_the_next_page(visit):
    page = visit("index.html?lang=zh", wait=False).page
    page.click("[data-do=theme]")
    page.click(".next-page")
    page.wait_for_url("**/foundations.html*")
    assert page.locator("html[data-lang=zh][data-theme=dark]").count() == 1
