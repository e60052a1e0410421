import re

import pytest

from mdp_lesson import cache
from mdp_lesson.errors import BuildError
from mdp_lesson.runtime import jobs
from mdp_lesson.runtime.library import Library
from tests.runtime.bare import APP, pack


def test_names_are_hashed_and_suit_every_host():
    for address in pack()[1].files:
        assert re.fullmatch(r"assets/[a-z][\w-]*\.[0-9a-f]{10}\.(js|mdp)", address)


def test_what_only_buttons_import_comes_later():
    manifest, _ = pack()
    assert any("py-numpy-random" in address for address in manifest["later"])
    assert sum(each["size"] for each in manifest["packs"]) < 15_000


def test_an_edit_changes_only_the_small_files():
    before = pack()[1].files
    after = pack({**APP, "app.py": APP["app.py"] + b"import statistics\n"})[1].files
    assert {re.split(r"[/.]", address)[1] for address in after.keys() - before} == {
        "app",
        "imports",
    }


def test_a_warm_build_starts_no_program(monkeypatch):
    manifest, _ = pack()
    monkeypatch.delattr("subprocess.run")
    assert pack()[0] == manifest


def test_the_shipped_runtime_is_within_7_mb_on_any_host(site):
    page = (site / "index.html").read_text("utf-8")
    addresses = re.findall(r'"address": ?"(assets/[^"]+)"', page)
    assert 5e6 < sum((site / address).stat().st_size for address in addresses) <= 7e6


def test_packing_again_gives_the_same_bytes(monkeypatch):
    before = pack()[1].files
    stored = cache.cached
    monkeypatch.setattr(
        cache,
        "cached",
        lambda kind, key, make: make() if kind == "apps" else stored(kind, key, make),
    )
    assert pack()[1].files == before


def test_a_syntax_error_names_its_file_and_line():
    with pytest.raises(BuildError, match=r"figures.new\.py:2: '\(' was never closed"):
        pack({**APP, "figures/new.py": b"x = 1\ny = (\n"})


def test_a_crash_shows_its_traceback():
    with pytest.raises(BuildError, match=r'(?s)"/app/app.py", line 9.*ZeroDivisionError'):
        pack(later=["1 / 0"])


def test_every_part_of_numpy_imports_without_its_docstrings():
    library = Library().compiled
    names = [name for name in library.modules if re.fullmatch(r"numpy(\.[a-z]\w*)+", name)]
    wanted = [name for name in names if not name.endswith(("__main__", "print_coercion_tables"))]
    probe = {"/app/probe.py": b"def handle(name):\n    return __import__(name).__name__"}
    _, [imported] = jobs.rehearse(library, probe, "probe", [wanted])
    assert len(wanted) > 50
    assert set(wanted) <= set(imported)
