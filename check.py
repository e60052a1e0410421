"""Installs what the checks need, then runs them all.

python check.py              linters, type checkers and tests
python check.py --engines    the figures in Chromium, Firefox and WebKit
python check.py ARGS...      only the tests, with these arguments for pytest
"""

import shutil
import subprocess
import sys

from tools.environment import ROOT, prepare
from tools.programs import FOR_ENGINES, FOR_TESTS, install_node_packages, install_programs

arguments = sys.argv[1:]
wants_engines = arguments == ["--engines"]
python = prepare("[test,engines]" if wants_engines else "[test]")
install_programs(python, FOR_TESTS + FOR_ENGINES if wants_engines else FOR_TESTS)
install_node_packages()

npx = shutil.which("npx") or "npx"
pytest = f"{python}", "-m", "pytest"
everything = [
    (f"{python}", "-m", "ruff", "check"),
    (f"{python}", "-m", "ruff", "format", "--check"),
    (f"{python}", "-m", "mypy"),
    (npx, "--no", "biome", "check", "--error-on-warnings"),
    (npx, "--no", "tsc"),
    (*pytest, "--numprocesses=2", "--dist=loadfile", "--ignore=tests/engines"),
]
chosen = [(*pytest, *(["tests/engines"] if wants_engines else arguments))]
# Every check runs, so that one failure does not hide the next.
failures = [subprocess.call(check, cwd=ROOT) for check in (chosen if arguments else everything)]
sys.exit(any(failures))
