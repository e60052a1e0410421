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
        linker = (toolchain.WEB / "python").glob("*.ts")
        sources = sorted([*Path(__file__).parent.rglob("*.py"), *linker])
        recipe = [path.read_bytes() for path in sources if path.name != "__init__.py"]
        self.key = digest([toolchain.node_modules().parent.name, toolchain.NUMPY_SHA256, *recipe])
        files = cached_files("library", [self.key], self._build)
        index = json.loads(files.pop("index"))
        #: For each module, the address of the script that carries it.
        self.carrier_of: dict[str, str] = index["carriers"]
        #: The modules that `import numpy` runs, which the snapshot holds.
        self.started = set(index["started"])
        #: Packed: the interpreter, numpy's extension modules by path, and the snapshot.
        self.interpreter = files.pop("interpreter")
        self.extensions = {path: files.pop(path) for path in index["extensions"]}
        self.snapshot = files.pop("snapshot")
        #: The scripts that carry all other modules, by address.
        self.carriers = files

    @cached_property
    def compiled(self) -> jobs.Compiled:
        return jobs.Compiled(*marshal.loads(cached("bytecode", [self.key], jobs.compile_library)))

    def squeezed_pack(self, names: list[str]) -> bytes:
        """A compressed pack of the given modules, which also says where all others are."""

        def make() -> bytes:
            modules = {name: self.compiled.modules[name] for name in names}
            return squeeze(pack(modules, carriers=self.carrier_of))

        return cached("packs", [self.key, *sorted(names)], make)

    def _build(self) -> dict[str, bytes]:
        print("Compiling Python for the browser (first build only)...", file=sys.stderr, flush=True)
        modules = self.compiled.modules
        probe = {"/app/probe.py": b"import numpy\nhandle = None"}
        _, [started] = jobs.rehearse(self.compiled, probe, "probe", [[]])
        extensions, snapshot = jobs.snapshot(self.compiled, started)

        groups = defaultdict(list)
        for name, (path, _) in sorted(modules.items()):
            if path not in extensions:
                # Only `importlib.reload` asks again for a module that has been run.
                groups["py-started" if name in started else _group(name)].append(name)
        carriers = Assets()
        carrier_of: dict[str, str] = {}
        for group, names in groups.items():
            cargo = squeeze(pack({name: modules[name] for name in names}))
            carrier_of |= dict.fromkeys(names, carriers.add(f"{group}.js", carrier(group, cargo)))

        index = {"carriers": carrier_of, "started": started, "extensions": list(extensions)}
        return {
            "index": json.dumps(index).encode(),
            "interpreter": squeeze(jobs.pyodide_file("pyodide.asm.wasm")),
            **{path: squeeze(wasm) for path, wasm in extensions.items()},
            "snapshot": squeeze(snapshot),
            **carriers.files,
        }


def _group(module: str) -> str:
    """Modules travel by top-level package, and numpy's by subpackage."""
    parts = module.split(".")
    # The prefix keeps names from starting with "_", which some hosts do not publish.
    return "-".join(["py", *parts[: 2 if parts[0] == "numpy" else 1]])
