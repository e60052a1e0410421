import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from mdp_lesson import cache
from mdp_lesson.cache import cached
from mdp_lesson.errors import BuildError


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("MDP_LESSON_CACHE", str(tmp_path / "缓存 1"))
    return tmp_path / "缓存 1"


def test_a_result_is_made_once_for_each_key():
    assert cached("kind", ["ab", b"c"], lambda: b"first") == b"first"
    assert cached("kind", ["ab", b"c"], lambda: b"second") == b"first"
    assert cached("kind", ["a", b"bc"], lambda: b"third") == b"third"


def test_a_failure_is_not_remembered():
    with pytest.raises(ZeroDivisionError):
        cached("kind", ["key"], lambda: 1 / 0)
    assert cached("kind", ["key"], lambda: b"made") == b"made"


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_BYTES", 8)])
def test_the_least_recently_used_entry_goes(root, monkeypatch, limit, value):
    monkeypatch.setattr(cache, limit, value)
    for age, key in enumerate("ab"):
        cached("kind", [key], lambda: b"kept")
        os.utime(root / "kind" / cache.digest([key]), (age, age))
    cached("kind", ["a"], bytes)
    cached("kind", ["c"], lambda: b"kept")
    assert [cached("kind", [key], bytes) for key in "acb"] == [b"kept", b"kept", b""]


def test_concurrent_builds_never_see_part_of_an_entry(monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)

    def build(turn):
        content = bytes([turn % 5]) * 200_000
        return cached("kind", [content[:1]], lambda: content) == content

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(build, range(400)))


def test_a_cache_that_cannot_be_written_is_one_sentence(root):
    root.write_text("a file is in the way")
    with pytest.raises(BuildError, match="set MDP_LESSON_CACHE"):
        cached("kind", ["key"], bytes)
