"""What a build takes from outside Python: Node, the npm packages and numpy for the browser.

Downloads go through `npm` and `pip` themselves, so that a user's mirror settings apply.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
from base64 import b64decode
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mdp_lesson.assets import Assets
from mdp_lesson.cache import cached, cached_files, digest, folder
from mdp_lesson.errors import BuildError

WEB = Path(__file__).parent / "web"
BUNDLER = Path(__file__).with_name("bundle.mjs")
OLDEST_NODE = 20

NUMPY = "numpy==2.6.0"
NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
NUMPY_TARGET = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]


def node_modules() -> Path:
    """The folder of the locked npm packages, installed into the cache on first use."""
    lock = (WEB / "package-lock.json").read_text("utf-8")
    home = folder("npm") / digest([lock, sys.platform, platform.machine()])
    if not home.exists():
        _install_packages(home)
    return home / "node_modules"


def numpy_wheel() -> bytes:
    """numpy's own wheel for Pyodide."""
    return cached("numpy", [NUMPY_SHA256], _download_numpy)


def run_node(script: Path, payload: Any) -> Any:
    """Run a script that reads JSON, writes JSON, and finds the npm packages at `argv[2]`."""
    done = _run([_node(), script, node_modules()], json.dumps(payload))
    if done.returncode:
        raise BuildError(f"Node failed in {script.name}: {done.stderr.strip()[-2000:]}")
    return json.loads(done.stdout)


def bundle(entry: Path, assets: Assets) -> str:
    """Add the script or stylesheet that starts at `entry`, and its fonts. Returns its address."""
    name = entry.with_suffix(".css" if entry.suffix == ".css" else ".js").name
    outputs = compile_entry(entry)
    content = outputs.pop(name)
    for draft_name, font in outputs.items():
        address = assets.add(draft_name.partition("~")[2], font)
        content = content.replace(draft_name.encode(), Path(address).name.encode())
    return assets.add(name, content)


def compile_entry(entry: Path) -> dict[str, bytes]:
    """esbuild's output for `entry`, by file name."""

    def run_esbuild() -> dict[str, bytes]:
        result = run_node(BUNDLER, {"entry": str(entry.absolute())})
        if "error" in result:
            raise BuildError(result["error"])
        return {name: b64decode(content) for name, content in sorted(result["files"].items())}

    sources = [BUNDLER, entry, *_web_sources()]
    key = [part for path in sources for part in (path.name, path.read_bytes())]
    return cached_files("bundles", key, run_esbuild)


def _web_sources() -> Iterator[Path]:
    for parent, folders, names in os.walk(WEB):
        folders[:] = sorted(set(folders) - {"node_modules"})
        yield from (Path(parent, name) for name in sorted(names))


def _install_packages(home: Path) -> None:
    _node()
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("Building needs npm, which comes with Node.js but is not on the PATH.")
    _announce("Pyodide, KaTeX and the fonts with npm")
    with TemporaryDirectory(dir=home.parent) as scratch:
        draft = Path(scratch, "packages")
        draft.mkdir()
        for name in ("package.json", "package-lock.json"):
            shutil.copyfile(WEB / name, draft / name)
        options = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"]
        done = _run([npm, "ci", *options], cwd=draft)
        if "EINTEGRITY" in done.stderr:
            raise _wrong_hash("A package from npm")
        if done.returncode:
            code = re.search(r"code (\w+)", done.stderr)
            raise _failed_download("npm", "Pyodide and the other packages", code and code[1])
        try:
            draft.rename(home)
        except OSError:
            if not home.exists():  # Otherwise another build finished first.
                raise


def _download_numpy() -> bytes:
    _announce("numpy for the browser with pip")
    with TemporaryDirectory() as scratch:
        Path(scratch, "pin.txt").write_text(f"{NUMPY} --hash=sha256:{NUMPY_SHA256}", "utf-8")
        options = ["--no-deps", "--only-binary=:all:", "--require-hashes", "--requirement=pin.txt"]
        pip = [sys.executable, "-m", "pip", "--disable-pip-version-check", "--no-input"]
        done = _run([*pip, "download", *options, *NUMPY_TARGET], cwd=Path(scratch))
        if "DO NOT MATCH THE HASHES" in done.stderr:
            raise _wrong_hash("The numpy wheel")
        if done.returncode:
            reason = done.stderr.strip().rpartition("\n")[2].removeprefix("ERROR: ")
            raise _failed_download("pip", "numpy for the browser", reason)
        return next(Path(scratch).glob("*.whl")).read_bytes()


def _node() -> str:
    node = shutil.which("node")
    needed = f"Building needs Node.js {OLDEST_NODE} or newer"
    if node is None:
        raise BuildError(f"{needed}; install it from https://nodejs.org and try again.")
    version = _version(node)
    major = re.match(r"v(\d+)", version)
    if major is None or int(major[1]) < OLDEST_NODE:
        raise BuildError(f"{needed}, but {node} is {version or 'broken'}.")
    return node


@cache
def _version(program: str) -> str:
    return _run([program, "--version"]).stdout.strip()


def _run(
    command: list[str | Path], stdin: str = "", cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, input=stdin, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )


def _announce(download: str) -> None:
    print(f"Fetching {download} (first build only)...", file=sys.stderr, flush=True)


def _failed_download(tool: str, what: str, reason: str | None) -> BuildError:
    return BuildError(
        f"{tool} could not download {what} ({reason or 'no reason given'}); "
        f"check the network and your {tool} mirror settings, then try again."
    )


def _wrong_hash(what: str) -> BuildError:
    return BuildError(f"{what} does not match its pinned hash; check your mirror and try again.")
