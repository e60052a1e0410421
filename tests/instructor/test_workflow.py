"""The Pages workflow's install step, run by bash as GitHub runs it."""

import re
import subprocess
from textwrap import dedent

import pytest

from mdp_lesson.scaffold import new_course

WHEEL, URL = "mdp_lesson-1.0.0-py3-none-any.whl", "git+https://example.org/mdp.git@1234"


@pytest.mark.parametrize(
    ("variable", "files", "installed"),
    [
        ("", [WHEEL], [f"./{WHEEL}"]),
        (URL, [WHEEL], [URL]),
        ("", [], []),
        ("mdp-lesson", [WHEEL], []),
    ],
)
def test_it_installs_a_wheel_or_a_url_and_never_a_bare_name(tmp_path, variable, files, installed):
    new_course(tmp_path)
    workflow = (tmp_path / ".github/workflows/pages.yml").read_text("utf-8")
    assert "mdp-lesson build . --out site --strict" in workflow
    for name in files:
        (tmp_path / name).touch()
    step = dedent(re.search(r"(?s)run: \|\n(.*?)\n +- name:", workflow)[1])
    script = f'SOURCE="{variable}"\npython() {{ echo "$@"; }}\n{step}'
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"pip install (.+)", done.stdout) == installed
    assert done.returncode == (0 if installed else 1)
