"""The entry module's chores fill Python's idle time, and never stand in a request's way."""

import pytest

from tests.runtime.bare import SOLUTION, SOLVE, Bare, opened
from tests.servers import serving

CHORES = """import time
done = 0
def chores():
    global done
    while True:
        done += 1
        print("chore")
        {chore}
        yield
done"""


@pytest.fixture(scope="module")
def frame(browser, bare):
    with serving(bare.folder) as url, opened(browser, url) as frame:
        yield frame


def at_chores(frame, chore):
    python = Bare(frame)
    assert python.call(CHORES.format(chore=chore)) == "0"
    python.python.evaluate("python => python.allowChores()")
    frame.wait_for_function("python => python.output.length", arg=python.python)
    return python


def test_endless_chores_make_way_for_requests_and_then_go_on(frame):
    python = at_chores(frame, "time.sleep(0.01)")
    assert python.call(SOLVE) == SOLUTION
    done = int(python.call("done"))
    python.take("output")
    frame.wait_for_function("python => python.output.length", arg=python.python)
    assert int(python.call("done")) > done
    python.python.evaluate("python => python.stop()")


@pytest.mark.parametrize("chore", ["1 / 0", "time.sleep(0.6)"])
def test_a_chore_that_fails_or_is_slow_is_the_last(frame, chore):
    python = at_chores(frame, chore)
    assert python.call(SOLVE) == SOLUTION
    frame.wait_for_timeout(500)
    assert python.call("done") == "1"
