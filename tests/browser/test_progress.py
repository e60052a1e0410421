"""Progress in the browser's storage. None of this needs Python, so none of it waits for it."""

import json

import pytest
from playwright.sync_api import expect

from tests.reader import SAVE_DATA

KEY = "mdp-lesson:progress:mdp"
FORMAT_1 = {
    "format": 1,
    "course": "mdp",
    "done": ["returns.two_returns", "gone.task"],
    "answers": {},
    "code": {"backup": "def backup(): ...  # 备份"},
}
"""As the first release wrote it. Every later release must open this whole."""


@pytest.fixture
def page(visit):
    return visit(wait=False, init=SAVE_DATA).page


def answer(page, index):
    page.locator("[data-quiz]").nth(index).locator(".right input").check()


def stored(page):
    return page.evaluate("key => localStorage.getItem(key)", KEY)


def store(page, text):
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])
    page.reload()


def download(page, action):
    with page.expect_download() as saved:
        page.click(f"[data-do={action}]")
    return saved.value.path().read_text("utf-8")


def upload(page, text):
    file = {"name": "progress.json", "mimeType": "application/json", "buffer": text.encode()}
    page.set_input_files("#progress input[type=file]", file)


def test_two_tabs_add_up_and_a_reload_keeps_it(page):
    other = page.context.new_page()
    other.goto(page.url)
    answer(page, 0)
    expect(other.locator("[data-done]")).to_have_count(1)
    answer(other, 1)
    expect(page.locator("[data-done]")).to_have_count(2)
    page.reload()
    expect(page.locator("[data-done] .right input:checked")).to_have_count(2)


def test_export_clear_and_import(page):
    store(page, json.dumps(FORMAT_1))
    answer(page, 0)
    page.click("[data-do=progress]")
    exported = download(page, "export")
    assert json.loads(exported)["code"] == FORMAT_1["code"]
    assert set(FORMAT_1["done"]) < set(json.loads(exported)["done"])

    page.click("[data-do=clear]")
    page.click("[data-ask=clear] [value=no]")
    expect(page.locator("[data-done]")).to_have_count(2)
    page.click("[data-do=clear]")
    page.click("[data-ask=clear] [value=yes]")
    expect(page.locator("[data-done]")).to_have_count(0)
    assert stored(page) is None

    upload(page, "\ufeff" + exported.replace("\n", "\r\n"))
    expect(page.locator("[data-done]")).to_have_count(2)
    assert json.loads(stored(page)) == json.loads(exported)


def test_an_import_asks_before_replacing_code(page):
    store(page, json.dumps(FORMAT_1))
    page.click("[data-do=progress]")
    upload(page, json.dumps({**FORMAT_1, "code": {"backup": "other", "scratch": "new"}}))
    page.click("[data-ask=code] [value=no]")
    expect(page.locator("[data-outcome]")).to_contain_text("imported")
    assert json.loads(stored(page))["code"] == {**FORMAT_1["code"], "scratch": "new"}


def test_a_bad_file_changes_nothing(page):
    store(page, before := json.dumps(FORMAT_1))
    page.click("[data-do=progress]")
    for text, cause in [
        ("{oops", "not a progress file"),
        (json.dumps({**FORMAT_1, "format": 2}), "newer release"),
        (json.dumps({**FORMAT_1, "course": "other"}), "not a progress file"),
        (" " * 5_000_001, "larger than 5 MB"),
        (json.dumps({**FORMAT_1, "code": {"backup": 3}}), "not a progress file"),
    ]:
        upload(page, text)
        expect(page.locator("[data-outcome]")).to_contain_text(cause)
        assert stored(page) == before


@pytest.mark.parametrize("text", ['{"format":1,"do', json.dumps({**FORMAT_1, "format": 2})])
def test_unreadable_storage_is_reported_and_never_overwritten(page, text):
    store(page, text)
    answer(page, 0)
    expect(page.locator("[data-done]")).to_have_count(1)
    expect(page.locator("#toast")).to_contain_text("cannot be saved")
    assert stored(page) == text
    page.click("[data-do=progress]")
    assert download(page, "rescue") == text


def test_blocked_storage_and_history_leave_the_page_working(visit):
    refuse = "() => { throw new DOMException('Denied', 'SecurityError') }"
    init = f"Object.defineProperty(window, 'localStorage', {{get: {refuse}}});"
    reader = visit(init=f"{init} history.replaceState = {refuse};")
    reader.show_language("zh")
    reader.figure("belief").set(belief=0.5)
    assert reader.is_done("belief.band")
    expect(reader.page.locator("#toast")).to_contain_text("无法")
    reader.page.click("[data-do=progress]")
    expect(reader.page.locator("[data-health=blocked]")).to_be_visible()
    assert json.loads(download(reader.page, "export"))["done"] == ["belief.band"]
