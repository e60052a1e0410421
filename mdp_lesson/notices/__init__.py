"""The licences of everything that a site bundles.

Pyodide's package carries none, so `pyodide/` keeps those of what is compiled into it.
"""

import json
import re
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from ..toolchain import NUMPY, WEB, node_modules, numpy_wheel

_BUILD_ONLY = re.compile(r"node_modules/(esbuild|commander|ws|@esbuild/.*|@types/.*)")


@cache
def notices() -> dict[str, dict[str, str]]:
    """By package and version, the text of each of its licence files."""
    locked = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    found = {NUMPY.replace("==", " "): _of_numpy()}
    for path, package in locked.items():
        if path and not _BUILD_ONLY.fullmatch(path):
            name = path.rpartition("node_modules/")[2]
            kept = Path(__file__).parent.glob(f"{name}/*.txt")
            files = sorted([*kept, *(node_modules().parent / path).glob("LICEN[CS]E*")], key=str)
            found[f"{name} {package['version']}"] = {f.stem: f.read_text("utf-8") for f in files}
    return dict(sorted(found.items(), key=lambda entry: (entry[0].startswith("@"), entry[0])))


def _of_numpy() -> dict[str, str]:
    with ZipFile(BytesIO(numpy_wheel())) as wheel:
        inside = {name.partition(".dist-info/licenses/")[2]: name for name in wheel.namelist()}
        return {
            title: wheel.read(name).decode()
            for title, name in sorted(inside.items())
            if title and not name.endswith("/")
        }
