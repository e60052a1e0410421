"""Python starts from a snapshot, which must behave as an interpreter that has just booted does."""

import pytest

from mdp_lesson.runtime import jobs
from mdp_lesson.runtime.library import Library
from tests.runtime.bare import SOLUTION, SOLVE, Bare, opened
from tests.servers import serving

# Pyodide takes another way to call C functions where this module of its own does not compile.
WITHOUT_WASM_GC = b"""WebAssembly.Module = new Proxy(WebAssembly.Module, {
  construct(Module, [bytes]) {
    if (!new TextDecoder().decode(bytes).includes("trampoline_call")) return new Module(bytes);
    postMessage({ type: "output", text: "refused" });
    throw new WebAssembly.CompileError();
  },
});"""
WITH_OTHER_ADDRESSES = b"""const { grow } = WebAssembly.Table.prototype;
WebAssembly.Table.prototype.grow = function (slots) {
  return grow.call(this, slots + 1);
};"""


def in_another_engine(bare, quirk):
    def prepend(reply):
        if reply.path.startswith("assets/worker."):
            reply.body = quirk + reply.body

    return serving(bare.folder, tamper=prepend)


@pytest.fixture(scope="module")
def pythons(browser, bare):
    with serving(bare.folder) as url, opened(browser, url) as frame:
        yield Bare(frame), Bare(frame)


@pytest.mark.parametrize(
    "draw",
    [
        "import random\nrandom.random()",
        "np.random.default_rng().random()",
        "np.random.random()",
    ],
)
def test_unseeded_numbers_differ_between_readers(pythons, draw):
    first, second = (float(python.call(draw)) for python in pythons)
    assert first != second


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ("import gc\ngc.isenabled()", "True"),
        ("np.ones(20_000_000).sum()", "20000000.0"),
        ("import importlib, textwrap\nimportlib.reload(textwrap).dedent(' a')", "a"),
        ("import ctypes\nctypes.CFUNCTYPE(ctypes.c_int)(lambda: 7)()", "7"),
        ("'ndarray' in np.array.__doc__", "True"),
    ],
)
def test_it_goes_on_from_where_the_build_stopped(pythons, request_, answer):
    assert pythons[0].call(request_) == answer


def test_it_works_in_any_locale_and_tells_the_readers_time(browser, bare):
    place = {"locale": "zh-Hans-CN", "timezone_id": "Asia/Shanghai"}
    with serving(bare.folder) as url, browser.new_context(**place) as context:
        page = context.new_page()
        page.goto(url)
        python = Bare(page.main_frame)
        assert python.call(SOLVE) == SOLUTION
        assert python.call("import time\ntime.localtime(0).tm_hour") == "8"
        now = float(python.call("time.time()"))
        assert now == pytest.approx(page.evaluate("Date.now() / 1000"), abs=60)


def test_an_engine_without_wasm_gc_takes_the_same_snapshot(browser, bare):
    with in_another_engine(bare, WITHOUT_WASM_GC) as url, opened(browser, url) as frame:
        python = Bare(frame)
        assert python.call(SOLVE) == SOLUTION
        assert python.take("output") == ["refused"]


def test_an_engine_that_links_otherwise_is_refused_before_it_can_miscompute(browser, bare):
    with in_another_engine(bare, WITH_OTHER_ADDRESSES) as url, opened(browser, url) as frame:
        assert Bare(frame).call(SOLVE)["kind"] == "unsupported"


def test_it_holds_nothing_of_the_machine_that_took_it(monkeypatch, tmp_path):
    library = Library()
    _, here = jobs.snapshot(library.compiled, sorted(library.started))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for name, value in {"TZ": "Asia/Shanghai", "LANG": "zh_CN.UTF-8", "USER": "someone"}.items():
        monkeypatch.setenv(name, value)
    _, there = jobs.snapshot(library.compiled, sorted(library.started))
    assert hash(here) == hash(there)
