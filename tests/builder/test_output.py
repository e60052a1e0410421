"""A build touches only its own files, and a failed one leaves the last site whole."""

import errno
from itertools import count
from pathlib import Path

import pytest

from mdp_lesson.errors import BuildError
from mdp_lesson.output import RECORD, write_new, write_site
from tests.builder.courses import contents

OLD = {"index.html": b"a.1", "lab.html": b"a.1", "assets/a.1": b"1", "assets/same": b"same"}
NEW = {"index.html": b"a.2", "more.html": b"a.2", "assets/a.2": b"2", "assets/same": b"same"}


@pytest.fixture
def out(tmp_path):
    write_site(OLD, tmp_path / "out")
    return tmp_path / "out"


def failing(patch, method, at, error):
    """Make one call of a `Path` method raise."""
    real, calls = getattr(Path, method), count()

    def call(*arguments, **options):
        if next(calls) == at:
            raise error
        return real(*arguments, **options)

    patch.setattr(Path, method, call)


def test_a_rebuild_equals_a_fresh_build_plus_the_authors_files(out, tmp_path):
    own = {"CNAME": b"mine", "notes.html": b"mine", "assets/logo.0123456789.png": b"mine"}
    write_new(own, out)
    write_site(NEW, out)
    write_site(NEW, tmp_path / "fresh")
    assert contents(out) == contents(tmp_path / "fresh") | own


@pytest.mark.parametrize("name", ["index.html", "more.html"], ids=["edited", "never ours"])
def test_the_authors_file_is_never_overwritten(out, name):
    (out / name).write_text("mine")
    before = contents(out)
    with pytest.raises(BuildError, match=f"nothing was written.*{name}"):
        write_site(NEW, out)
    assert contents(out) == before


def test_an_edited_file_is_never_deleted(out):
    (out / "lab.html").write_text("mine")
    write_site(NEW, out)
    assert (out / "lab.html").read_text() == "mine"


def test_the_record_has_no_say_outside_the_folder(out):
    (out.parent / "lab.html").write_bytes(OLD["lab.html"])
    (out / RECORD).write_text((out / RECORD).read_text().replace("lab.html", "../lab.html"))
    write_site(NEW, out)
    assert (out.parent / "lab.html").exists()


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_failure_at_any_step_changes_nothing(out, monkeypatch, error, method, at):
    before = contents(out)
    failing(monkeypatch, method, at, error)
    with pytest.raises((KeyboardInterrupt, BuildError)):
        write_site(NEW, out)
    assert contents(out) == before


def test_if_the_power_fails_every_page_is_whole_and_the_next_build_tidies_up(
    out, tmp_path, monkeypatch
):
    moments, replace = [], Path.replace
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda *a: (moments.append(contents(out)), replace(*a)))
        write_site(NEW, out)
    assert len(moments) == 5
    for index, files in enumerate(moments):
        pages = [content for name, content in files.items() if name.endswith(".html")]
        assert all(f"assets/{page.decode()}" in files for page in pages)
        for name, content in files.items():
            (tmp_path / str(index) / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / str(index) / name).write_bytes(content)
        write_site(NEW, tmp_path / str(index))
        assert contents(tmp_path / str(index)) == contents(out)
