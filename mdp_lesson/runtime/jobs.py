"""Build steps that run in Pyodide's interpreter, under Node."""

import marshal
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mdp_lesson import toolchain
from mdp_lesson.errors import BuildError, Place
from mdp_lesson.runtime.packs import MARSHAL_VERSION, Modules, extend_zip

GUEST = Path(__file__).with_name("guest")


@dataclass(frozen=True)
class Compiled:
    """The standard library and numpy, and the zip that takes the interpreter to our loader."""

    modules: Modules
    boot: bytes


def pyodide_file(name: str) -> bytes:
    return (toolchain.node_modules() / "pyodide" / name).read_bytes()


def compile_library() -> bytes:
    """The marshalled arguments of `Compiled`."""
    stdlib = pyodide_file("python_stdlib.zip")
    job = (stdlib, toolchain.numpy_wheel(), (GUEST / "loader.py").read_bytes())
    modules, boot = _run("compiler.py", stdlib, job)
    return marshal.dumps((modules, extend_zip(boot)), MARSHAL_VERSION)


def rehearse(
    library: Compiled, files: dict[str, bytes], entry: str, stages: list[list[str]]
) -> tuple[Modules, list[list[str]]]:
    """The app's compiled modules, and the library modules that each stage's requests import."""
    result = _run("rehearsal.py", library.boot, (library.modules, files, entry, stages))
    if "syntax error" in result:
        cause, path, line = result["syntax error"]
        raise BuildError(cause, Place(Path(path), line))
    if "crash" in result:
        raise BuildError(f"The figures fail in the browser's Python:\n{result['crash'].rstrip()}")
    return result["modules"], result["imports"]


def _run(script: str, library: bytes, job: Any) -> Any:
    inputs = {
        "pyodide.cjs": toolchain.compile_entry(toolchain.WEB / "python" / "node.ts")["node.js"],
        "library": extend_zip({"_job.py": (GUEST / script).read_bytes()}, library),
        "input": marshal.dumps(job, MARSHAL_VERSION),
    }
    with TemporaryDirectory() as scratch:
        for name, content in inputs.items():
            Path(scratch, name).write_bytes(content)
        paths = {name: str(Path(scratch, name)) for name in ("library", "input", "output")}
        toolchain.run_node(Path(scratch, "pyodide.cjs"), paths)
        return marshal.loads(Path(paths["output"]).read_bytes())
