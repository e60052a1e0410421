"""What an instructor may change, on the small course."""

import re
import shutil

import pytest

from mdp_lesson.cli import main
from mdp_lesson.errors import BuildError
from mdp_lesson.site import make_site
from tests.builder.courses import FORMAT_1, words

PAGES = 'pages = ["index", "more"]'


def links(html):
    return re.findall(r'<a [^>]*href="([^"]*)"', html.partition("<main")[2].partition("</main")[0])


def test_a_format_1_course_still_builds():
    site = make_site(FORMAT_1)
    assert site.stale == []
    pages = {name for name in site.files if name.endswith(".html")}
    assert pages == {"index.html", "more.html", "fig-room.html", "licences.html"}
    page = site.files["index.html"].decode()
    # One step at −1, then the dock's 10 discounted by the course's own default of a half.
    assert "The value of the start is 4.00. See Theorem 1 and more." in words(page)
    assert "再看图 1和价值。" in words(page)
    assert {"more.html#thm-bound", "more.html", "#fig-room"} <= set(links(page))


def test_numbers_follow_the_floor_and_what_no_longer_holds_is_named(draft):
    draft.write("floors/room.txt", "S...G\n.....\n")
    site = draft.build()
    text = words(site.files["index.html"].decode())
    assert "is 5 cells wide" in text and "the start is −0.50" in text
    assert [line.removeprefix(f"{draft.folder}/") for line in site.stale] == [
        "en/index.md:3: the claim `is_small` no longer holds",
        "en/index.md:11: the task `room.rich` is no longer met by its solution",
        "en/index.md:30: the quiz answer `has_stairs` no longer holds",
        "zh/index.md:3: the claim `is_small` no longer holds",
        "zh/index.md:30: the quiz answer `has_stairs` no longer holds",
    ]


def test_a_number_or_link_that_the_course_has_outgrown_is_named(draft):
    draft.edit("en/index.md", "Count the", "It is @{ROOM.state(4, 4)}. [Count](?room.slip=0.9) the")
    site = draft.build()
    assert "It is ?. Count the cells." in words(site.files["index.html"].decode())
    number, link = site.stale
    assert "index.md:37: the number" in number and "(4, 4) is outside the floor" in number
    assert "index.md:37: this link cannot set `room.slip`" in link


@pytest.mark.parametrize(("kept", "gone", "line"), [("en", "zh", "中文"), ("zh", "en", "English")])
def test_one_language_is_enough(draft, kept, gone, line):
    draft.edit("course.toml", f'{gone} = "{line}"\n', "")
    shutil.rmtree(draft.folder / gone)
    page = draft.page()
    assert f'<html lang="{kept}" data-lang="{kept}">' in page
    assert f'lang="{gone}"' not in page and "data-language" not in page
    assert ("目录" in page, "Contents" in page) == (kept == "zh", kept == "en")


def test_a_third_language_takes_one_list_of_labels(draft, capsys):
    draft.edit("course.toml", 'zh = "中文"', 'zh = "中文"\nfr = "Français"')
    draft.edit("course.toml", 'zh = "小房间"', 'zh = "小房间"\nfr = "Une pièce"')
    shutil.copytree(draft.folder / "en", draft.folder / "fr")
    draft.write("fr/labels/room.toml", '# Mine.\n"Mop" = "Essuyer"')
    with pytest.raises(BuildError, match="mdp-lesson labels"):
        draft.build()

    for _ in range(2):
        assert main(["labels", str(draft.folder)]) == 0
    assert "room.toml: 5 to translate" in capsys.readouterr().out
    assert draft.read("fr/labels/room.toml").startswith('# Mine.\n"Mop" = "Essuyer"\n"The room"')
    for name in ("fr/labels/room.toml", "fr/labels/interface.toml"):
        draft.write(name, re.sub(r'(?m)^"(.*)" = ""$', r'"\1" = "«\1»"', draft.read(name)))
    page = draft.page()
    for label in ("Essuyer", "«Discount»", "«Contents»", "«dock»", "«Full screen»"):
        assert f'<span class="t" lang="fr">{label}</span>' in page


def test_links_into_a_dropped_page_become_words(draft):
    draft.edit("course.toml", PAGES, 'pages = ["index"]')
    (draft.folder / "zh/more.md").unlink()
    page = draft.page()
    assert "See A bound and more." in words(page)
    assert "more.html" not in page and "thm-bound" not in page


def test_without_index_the_site_opens_at_its_first_page(draft):
    draft.edit("course.toml", PAGES, 'pages = ["more"]')
    files = draft.build().files
    assert files["index.html"] == files["more.html"]
    assert "Try it." in words(page := files["more.html"].decode()) and links(page) == []


def test_an_omitted_section_takes_its_figure_and_leaves_no_link(draft):
    draft.edit("course.toml", PAGES, f'{PAGES}\nomit = ["sec-value", "quiz-stairs", "glossary"]')
    files = draft.build().files
    page = files["index.html"].decode()
    assert "Look at a figure not included here again, and at Value." in words(page)
    assert "fig-room.html" not in files and links(page) == ["more.html"]
    assert not re.search("<figure|data-task|data-quiz|Glossary", page)
    assert "Count the cells." in page


def test_an_omitted_figure_takes_its_tasks(draft):
    draft.edit("course.toml", PAGES, f'{PAGES}\nomit = ["fig-room"]')
    page = draft.page()
    assert "data-task" not in page and 'id="sec-value"' in page
