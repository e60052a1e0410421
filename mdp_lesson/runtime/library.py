"""The part of the runtime that is the same for every course: interpreter, stdlib and numpy."""

import json
import marshal
import sys
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from mdp_lesson import toolchain
from mdp_lesson.assets import Assets
from mdp_lesson.cache import cached, cached_files, digest
from mdp_lesson.runtime import jobs
from mdp_lesson.runtime.packs import carrier, pack, squeeze


class Library:
    """Compiles and packs on the first build; later builds read the cache."""

    def __init__(self) -> None:
        sources = sorted(Path(__file__).parent.rglob("*.py"))
        recipe = [path.read_bytes() for path in sources if path.name != "__init__.py"]
        self.key = digest([toolchain.node_modules().parent.name, toolchain.NUMPY_SHA256, *recipe])
        files = cached_files("library", [self.key], self._build)
        #: For each module outside the numpy pack, the address of the script that carries it.
        self.carrier_of: dict[str, str] = json.loads(files.pop("index"))
        #: The gzipped interpreter, its boot zip, and all that `import numpy` needs.
        self.start = {name: files.pop(name) for name in ("python", "boot", "numpy")}
        #: The scripts that carry all other modules, by address.
        self.carriers = files

    @cached_property
    def compiled(self) -> jobs.Compiled:
        return jobs.Compiled(*marshal.loads(cached("bytecode", [self.key], jobs.compile_library)))

    def squeezed_pack(self, names: list[str]) -> bytes:
        """A gzipped pack of the given modules."""

        def make() -> bytes:
            return squeeze(pack({name: self.compiled.modules[name] for name in names}))

        return cached("packs", [self.key, *sorted(names)], make)

    def _build(self) -> dict[str, bytes]:
        print("Compiling Python for the browser (first build only)...", file=sys.stderr, flush=True)
        modules = self.compiled.modules
        probe = {"/app/probe.py": b"import numpy\nhandle = None"}
        _, [for_numpy] = jobs.rehearse(self.compiled, probe, "probe", [[]])

        groups = defaultdict(list)
        for name in sorted(modules.keys() - for_numpy):
            groups[_group(name)].append(name)
        carriers = Assets()
        index: dict[str, str] = {}
        for group, names in groups.items():
            cargo = squeeze(pack({name: modules[name] for name in names}))
            index |= dict.fromkeys(names, carriers.add(f"{group}.js", carrier(group, cargo)))

        return {
            "python": squeeze(jobs.pyodide_file("pyodide.asm.wasm")),
            "boot": squeeze(self.compiled.boot),
            "numpy": squeeze(pack({name: modules[name] for name in for_numpy}, carriers=index)),
            "index": json.dumps(index).encode(),
            **carriers.files,
        }


def _group(module: str) -> str:
    """Modules travel by top-level package, and numpy's by subpackage."""
    parts = module.split(".")
    # The prefix keeps names from starting with "_", which some hosts do not publish.
    return "-".join(["py", *parts[: 2 if parts[0] == "numpy" else 1]])
