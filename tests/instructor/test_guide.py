"""The guide's changes, made to the real course."""

import re

import pytest

from mdp_lesson.course import SHIPPED
from mdp_lesson.output import write_site
from tests.builder.courses import Draft, words
from tests.instructor.guide import examples
from tests.reader import reading
from tests.servers import serving


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path / "course", SHIPPED)


def set_pages(draft, settings):
    text = re.sub(r"(?m)^omit = .*", "", draft.read("course.toml"))
    draft.write("course.toml", re.sub(r"(?m)^pages = .*", settings, text))


def test_the_guides_figure_passes_the_guides_check(draft, tmp_path, browser):
    figure, check = examples("instructors", "python")
    assert len(figure.splitlines()) <= 40
    draft.write("figures/wetness.py", figure)
    set_pages(draft, 'pages = ["index"]')
    for lang in ("en", "zh"):
        draft.write(f"{lang}/index.md", "# Mine\n\n![A caption](figure:wetness)\n")
    for path in draft.folder.glob("*/[gn]*.md"):
        path.write_text("# Closing\n")
    write_site(draft.build().files, tmp_path / "site")

    tests = {}
    exec(check, tests)
    with (
        serving(tmp_path / "site") as url,
        reading(browser, url, base_url=url, width=320) as reader,
    ):
        tests["test_a_dry_floor_is_worth_more"](reader.page)
        assert reader.figure("wetness").label_faults() == []


def test_a_smaller_warehouse_and_a_new_default_carry_through(draft, tmp_path, visit):
    draft.write("floors/warehouse.txt", "....\nS..G\n.XX.\n")
    draft.write("course.toml", draft.read("course.toml") + "\n[defaults.returns]\nslip = 0\n")
    site = draft.build()
    assert any("the claim" in line for line in site.stale)
    assert all(re.match(r".+\.md:\d+: ", line) for line in site.stale)
    dry = -1 - 0.95 + 10 * 0.95**2
    assert f'#fig-returns">{dry:.2f}</a>' in site.files["index.html"].decode()

    write_site(site.files, tmp_path / "site")
    with serving(tmp_path / "site") as url:
        assert visit(url).figure("returns").results()["value_start"] == pytest.approx(dry)


def test_one_page_in_chinese_without_a_section_has_no_dead_link(draft):
    section = re.findall(r"(?m)^## .*\{#(.+)\}", draft.read("zh/foundations.md"))[1]
    set_pages(draft, f'pages = ["foundations"]\nomit = ["{section}"]')
    draft.edit("course.toml", 'en = "English"\n', "")
    draft.edit("course.toml", "马尔可夫决策过程", "我的课程")
    site = draft.build()
    page = site.files["index.html"].decode()
    assert site.stale == [] and "我的课程" in words(page) and "Contents" not in words(page)
    ids = set(re.findall(r' id="([^"]+)"', page))
    assert section not in ids
    for address, id in re.findall(r' href="([^"#?:]*)(?:\?[^"#]*)?(?:#([^"]*))?"', page):
        assert (not address or address in site.files) and (not id or id in ids)
