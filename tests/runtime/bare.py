"""A page with nothing on it but the runtime, and an app that runs the Python it is sent."""

import json
from contextlib import contextmanager
from pathlib import Path

from mdp_lesson.assets import Assets
from mdp_lesson.runtime import pack_runtime
from mdp_lesson.toolchain import bundle

APP = {
    "app.py": b'''import numpy as np

scope = {"np": np}

def handle(request):
    """Run the statements, and answer with the value of the last line."""
    *statements, last = request.split("\\n")
    exec("\\n".join(statements), scope)
    return str(eval(last, scope))

def chores():
    yield from scope["chores"]()
''',
    "second.py": b"def handle(request):\n    return request.upper()\n",
    "data/楼层.txt": "仓库".encode(),
}
SOLVE = "np.linalg.solve([[2, 0], [0, 4]], [1, 1]).tolist()"
SOLUTION = "[0.5, 0.25]"
DRAW = "np.random.default_rng(0).random()"


def pack(files=APP, first=(SOLVE,), later=(DRAW,), offline=False):
    assets = Assets()
    return pack_runtime(files, "app", list(first), list(later), assets, offline), assets


def write_bare_site(folder, offline=False):
    manifest, assets = pack(offline=offline)
    script = bundle(Path(__file__).with_name("bare.ts"), assets)
    index = f"""<!doctype html><meta charset="utf-8">
        <script type="application/json">{json.dumps(manifest)}</script>
        <script src="{script}"></script>"""
    frame = '<!doctype html><iframe sandbox="allow-scripts" src="index.html"></iframe>'
    pages = {"index.html": index.encode(), "frame.html": frame.encode()}
    (folder / "assets").mkdir()
    for address, content in {**assets.files, **pages}.items():
        (folder / address).write_bytes(content)
    return manifest


class Bare:
    """One `startPython` in a page or frame. A failed call gives its error as a dict."""

    def __init__(self, frame, entry="app", **changes):
        self.frame = frame
        self.python = frame.evaluate_handle("given => begin(...given)", [entry, changes])

    def call(self, request):
        return self.python.evaluate("(python, request) => python.ask(request)", request)

    def take(self, record):
        return self.python.evaluate("(python, record) => python[record].splice(0)", record)


@contextmanager
def opened(browser, url, noisy=False):
    """The page's innermost frame. Unless `noisy`, anything in the console fails the test."""
    complaints = []
    with browser.new_context() as context:
        context.on("console", lambda message: complaints.append(message.text))
        context.on("weberror", lambda error: complaints.append(str(error.error)))
        page = context.new_page()
        page.goto(url)
        yield page.frames[-1]
    assert noisy or complaints == []
