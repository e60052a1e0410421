"""What a caller of `startPython` can rely on, on a host that behaves."""

import numpy as np
import pytest

from tests.runtime.bare import DRAW, SOLUTION, SOLVE, Bare, opened
from tests.servers import serving


@pytest.fixture(scope="module")
def log():
    return []


@pytest.fixture(scope="module")
def frame(browser, bare, log):
    with serving(bare.folder, log=log) as url, opened(browser, url) as frame:
        yield frame


@pytest.fixture(scope="module")
def python(frame):
    return Bare(frame)


def test_calls_made_before_it_is_ready_run_in_order(python):
    requests = ["seen = []\n0", *(f"seen.append({n})\nseen" for n in range(2)), SOLVE]
    answers = python.python.evaluate("(python, all) => Promise.all(all.map(python.ask))", requests)
    assert answers == ["0", "[0]", "[0, 1]", SOLUTION]


def test_progress_rises_to_the_total(python):
    python.call("0")
    loaded, totals = zip(*python.take("progress"), strict=True)
    assert list(loaded) == sorted(loaded)
    assert set(totals) == {loaded[-1]}


def test_it_is_numpy_in_webassembly_with_the_same_random_numbers(python):
    assert python.call("import sys\nsys.platform, np.__version__") == "('emscripten', '2.6.0')"
    assert float(python.call(DRAW)) == np.random.default_rng(0).random()


def test_text_and_data_files_keep_their_characters(python):
    assert python.call("open('/app/data/楼层.txt').read() + '🤖γ'") == "仓库🤖γ"


@pytest.mark.parametrize(
    ("request_", "last_line"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero"),
        ("raise SystemExit(3)\n0", "SystemExit: 3"),
        ("assert False\n0", "AssertionError"),
        ("import pandas\n0", "ModuleNotFoundError: No module named 'pandas'"),
        ("def f(): f()\nf()", "RecursionError: maximum recursion depth exceeded"),
        ("input()", "EOFError: EOF when reading a line"),
    ],
)
def test_an_exception_gives_file_and_line_and_leaves_python_running(python, request_, last_line):
    error = python.call(request_)
    assert error["name"] == "Error"
    assert error["message"].splitlines()[1].startswith('  File "/app/app.py", line ')
    assert error["message"].splitlines()[-1] == last_line
    assert python.call(SOLVE) == SOLUTION


def test_output_arrives_whole_and_a_flood_in_few_messages(python):
    python.take("output")
    python.call("import sys\nprint('好', end=''), print('!', file=sys.stderr)")
    assert "".join(python.take("output")) == "好!\n"
    python.call("for n in range(20_000): print(n)\n0")
    flood = python.take("output")
    assert "".join(flood).split() == [str(n) for n in range(20_000)]
    assert len(flood) < 4000


def test_an_unforeseen_import_fetches_little_and_runs_the_request_once(python, log):
    python.call(DRAW)
    log.clear()
    request = (
        "runs = globals().get('runs', 0) + 1\nimport fractions\nruns, fractions.Fraction(2, 4)"
    )
    assert python.call(request) == "(1, Fraction(1, 2))"
    assert 0 < sum(len(reply.body) for reply in log) < 50_000


@pytest.mark.parametrize(
    ("request_", "answer"),
    [
        ("np.median([1, 5, 2])", "2.0"),
        ("np.fft.fft([1, 1]).real", "[2. 0.]"),
        ("np.polynomial.Polynomial([-2, 1]).roots()", "[2.]"),
        ("np.linalg.eigvalsh(np.eye(2)), np.sort([2, 1])", "(array([1., 1.]), array([1, 2]))"),
        ("import ctypes\nctypes.pythonapi.Py_IsInitialized()", "1"),
        ("np.testing.assert_allclose(1, 1)", "None"),
        ("import statistics\nstatistics.median([1, 5, 2])", "2"),
        ("'价值'.encode('gbk').hex()", "bcdbd6b5"),
    ],
)
def test_nothing_is_lost_by_trimming(python, request_, answer):
    assert python.call(request_) == answer


def test_a_second_worker_is_stopped_in_an_endless_loop_and_the_first_goes_on(frame, python):
    other = Bare(frame)
    script = """async (python) => {
      const endless = python.ask("print('looping')\\nwhile True: pass\\n0");
      while (!python.output.length) await new Promise((resolve) => setTimeout(resolve, 20));
      python.stop();
      return (await endless).name;
    }"""
    assert other.python.evaluate(script) == "AbortError"
    assert other.call("0")["name"] == "AbortError"
    assert python.call(SOLVE) == SOLUTION


def test_a_crash_fails_this_call_and_every_later_one(frame):
    doomed = Bare(frame)
    assert doomed.call("import os\nos._exit(1)")["kind"] == "crashed"
    assert doomed.call("0")["kind"] == "crashed"
