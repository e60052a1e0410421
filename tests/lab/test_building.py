"""What an instructor meets when adding or changing an exercise."""

import re
from pathlib import Path

import pytest

from mdp_lesson.book import Book
from mdp_lesson.course import Course
from mdp_lesson.errors import BuildError
from mdp_lesson.exercises import Lab
from mdp_lesson.site import make_site
from tests.lab.cells import Cell

GUIDE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
SCRIPT, BLOCK = (
    re.search(rf"```{kind}\n(.*?)```", GUIDE, re.S)[1] for kind in ("python", "markdown")
)


@pytest.fixture
def small_course(tmp_path):
    """A course of one page, which holds the guide's example."""
    settings = 'format = 1\nid = "small"\npages = ["index"]\n'
    files = {
        "course.toml": settings + '[languages]\nen = "English"\n[title]\nen = "Small"\n',
        "en/index.md": "# Small\n\n" + BLOCK,
        "exercises/horizon.py": SCRIPT,
    }
    return written(tmp_path / "course", {name: text.encode() for name, text in files.items()})


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_guide_s_example_runs_from_a_file(small_course, tmp_path, visit):
    site = written(tmp_path / "site", make_site(small_course, offline=True).files)
    cell = Cell(visit((site / "index.html").as_uri()), "horizon")
    assert cell.run("import decimal\n" + cell.solution) == ("passed", "")
    assert cell.run("def horizon(gamma): return 1 / gamma") == ("failed", "inverse")


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        (
            "en/index.md",
            "exercise horizon",
            "exercise horizn",
            r"index.md:3: there is no exercises/",
        ),
        ("exercises/horizon.py", "def horizon(", "def other(", "as a function `horizon`"),
        (
            "exercises/horizon.py",
            "    return 1 / (1 -",
            "    return 2 / (1 -",
            "fails its own check",
        ),
        ("exercises/horizon.py", "return 0.0", "return 1 / (1 - gamma)", "starter already passes"),
        (
            "exercises/horizon.py",
            "plot.x(GAMMAS)",
            "plot.z(GAMMAS)",
            r"horizon.py:\d+: AttributeError",
        ),
    ],
)
def test_a_broken_exercise_fails_the_build(small_course, file, old, new, complaint):
    edit(small_course / file, old, new)
    with pytest.raises(BuildError, match=complaint):
        Lab(Book(Course.open(small_course)))


def test_an_untranslated_label_fails_the_build(course):
    edit(course / "course.toml", '"index", "foundations", ', "")
    edit(course / "exercises" / "discounted_return.py", "The discounted return", "Returns")
    with pytest.raises(BuildError, match=r"no `zh` translation in .*exercises.discounted_return"):
        Lab(Book(Course.open(course)))


def test_other_pages_load_nothing_of_the_lab(site):
    assert "lab-runtime" not in (site / "index.html").read_text(encoding="utf-8")
    assert "assets/editor." not in (site / "index.html").read_text(encoding="utf-8")
