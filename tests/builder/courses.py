"""A course folder as an author handles it: edit a file, build, and read the result."""

import os
import re
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

from mdp_lesson.site import make_site

FORMAT_1 = Path(__file__).with_name("format1")
COMMAND = [sys.executable, Path(__file__).parents[2] / "build.py"]


def run(*arguments, cwd=None, **environment):
    """The command line in a process of its own."""
    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def words(html):
    """The text of some HTML, with each formula once, as its MathML has it."""
    html = re.sub(r"<(script|template).*?</\1>", "", html, flags=re.S)
    return unescape(re.sub(r"<[^>]*>", "", html))


class Draft:
    def __init__(self, folder, original=FORMAT_1):
        self.folder = Path(shutil.copytree(original, folder, ignore=lambda *_: ["__pycache__"]))

    def read(self, name):
        return (self.folder / name).read_text("utf-8")

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def place(self, name, needle):
        """`file:line` of the first line that holds `needle`."""
        text = self.read(name)
        line = text.count("\n", 0, text.index(needle)) + 1
        return f"{self.folder / name}:{line}"

    def build(self):
        return make_site(self.folder)

    def page(self, name="index"):
        return self.build().files[f"{name}.html"].decode()

    def render(self, markdown):
        """The HTML of some Markdown, as the body of a page."""
        for lang in ("en", "zh"):
            self.write(f"{lang}/more.md", f"# More\n\n## Here {{#thm-bound}}\n\n{markdown}\n")
        return self.page("more").split("</h2>")[2].partition('<details id="glossary"')[0]
