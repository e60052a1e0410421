"""The runtime on hosts that misbehave, in a sandbox, and with no host at all."""

import pytest

from tests.runtime.bare import DRAW, SOLUTION, SOLVE, Bare, opened, write_bare_site
from tests.servers import compress, serving

POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
ON_DEMAND = "import graphlib\ngraphlib.__name__"
LOGIN_PAGE = b"<!doctype html><title>Sign in to the campus network</title>"


def assert_fully_works(python):
    assert python.call(SOLVE) == SOLUTION
    assert python.call(ON_DEMAND) == "graphlib"
    assert 0 < float(python.call(DRAW)) < 1


def test_a_strict_policy_on_a_sub_path(browser, bare):
    headers = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"}
    with (
        serving(bare.folder, prefix="/课程/week 1/", headers=headers) as url,
        opened(browser, url) as frame,
    ):
        assert_fully_works(Bare(frame))


def test_a_policy_that_forbids_wasm_fails_visibly(browser, bare):
    headers = {"Content-Security-Policy": "default-src 'self'"}
    with serving(bare.folder, headers=headers) as url, opened(browser, url, noisy=True) as frame:
        assert Bare(frame).call(SOLVE)["kind"] == "unsupported"


def test_wrong_types_on_a_host_that_gzips_everything(browser, bare):
    def mislabel(reply):
        if not reply.path.endswith(".html"):
            reply.headers["Content-Type"] = "text/plain"
        compress(reply)

    with serving(bare.folder, tamper=mislabel) as url, opened(browser, url, noisy=True) as frame:
        assert_fully_works(Bare(frame))


def test_a_sandboxed_frame_on_a_host_without_cors(browser, bare):
    with serving(bare.folder) as url, opened(browser, url + "frame.html") as frame:
        assert frame.evaluate("origin") == "null"
        assert_fully_works(Bare(frame))


def test_the_offline_folder_runs_two_workers_from_a_file(browser, tmp_path):
    folder = tmp_path / "我的 课程"
    folder.mkdir()
    write_bare_site(folder, offline=True)
    with opened(browser, (folder / "index.html").as_uri()) as frame:
        first, second = Bare(frame), Bare(frame, "second")
        assert_fully_works(first)
        assert second.call("two") == "TWO"


def test_the_ordinary_site_opened_as_a_file_says_so(browser, bare):
    with opened(browser, (bare.folder / "index.html").as_uri()) as frame:
        assert Bare(frame).call(SOLVE)["kind"] == "file"


def test_an_old_browser_is_told_so(browser, bare):
    with serving(bare.folder) as url, opened(browser, url) as frame:
        frame.evaluate("delete window.WebAssembly")
        assert Bare(frame).call(SOLVE)["kind"] == "unsupported"


def lose(reply):
    reply.status = 404


def truncate(reply):
    reply.body = reply.body[: len(reply.body) // 2]


def corrupt(reply):
    reply.body = reply.body[:5000] + bytes(8) + reply.body[5008:]


def misspell(reply):
    reply.body = reply.body[:200] + reply.body[200:220].swapcase() + reply.body[220:]


def intercept(reply):
    reply.headers["Content-Type"], reply.body = "text/html", LOGIN_PAGE


def stall(reply):
    reply.stall_after = len(reply.body) // 2


def first_answer(frame, fault):
    return Bare(frame, **({"patience": 3000} if fault is stall else {})).call(SOLVE)


def breaking(bare, name, fault):
    """Serves the site with `fault` done to one file, whose address it also returns."""
    [file] = bare.folder.glob(f"assets/{name}")
    address = f"assets/{file.name}"

    def tamper(reply):
        if reply.path == address:
            fault(reply)

    return address, serving(bare.folder, tamper=tamper)


@pytest.mark.parametrize(
    ("name", "fault", "kind", "page"),
    [
        ("worker.*", lose, "missing", ""),
        ("worker.*", intercept, "damaged", ""),
        ("glue.*", lose, "missing", ""),
        ("glue.*", truncate, "damaged", ""),
        ("python.*.mdp", lose, "missing", ""),
        ("python.*.mdp", truncate, "damaged", ""),
        ("python.*.mdp", corrupt, "damaged", ""),
        ("python.*.mdp", intercept, "damaged", ""),
        ("python.*.mdp", stall, "stalled", ""),
        ("numpy-1.*.mdp", truncate, "damaged", ""),
        ("snapshot.*.mdp", corrupt, "damaged", ""),
        ("snapshot.*.mdp", stall, "stalled", ""),
        ("app.*.mdp", intercept, "damaged", ""),
        ("python.*.js", lose, "missing", "frame.html"),
        ("python.*.js", truncate, "damaged", "frame.html"),
        ("app.*.js", misspell, "damaged", "frame.html"),
    ],
)
def test_a_bad_file_is_named(browser, bare, name, fault, kind, page):
    address, server = breaking(bare, name, fault)
    with server as url, opened(browser, url + page, noisy=True) as frame:
        error = first_answer(frame, fault)
    assert (error["name"], error["kind"], error["file"]) == ("LoadError", kind, address)


def test_a_module_that_fails_to_arrive_fails_only_its_call(browser, bare):
    faults = [lose, truncate, intercept]
    address, server = breaking(bare, "py-graphlib.*", lambda reply: faults and faults.pop(0)(reply))
    with server as url, opened(browser, url, noisy=True) as frame:
        python = Bare(frame)
        for kind in ("missing", "damaged", "damaged"):
            error = python.call(ON_DEMAND)
            assert (error["kind"], error["file"]) == (kind, address)
        assert python.call(ON_DEMAND) == "graphlib"


def test_a_module_that_stalls_is_named(browser, bare):
    address, server = breaking(bare, "py-graphlib.*", stall)
    with server as url, opened(browser, url) as frame:
        frame.page.clock.install()
        python = Bare(frame)
        python.call(SOLVE)
        ask = "(python, request) => void python.ask(request).then((error) => window.error = error)"
        python.python.evaluate(ask, ON_DEMAND)
        while not (error := frame.evaluate("window.error")):
            frame.page.clock.fast_forward("00:10")
    assert (error["kind"], error["file"]) == ("stalled", address)
