"""Packs Pyodide, numpy and the course's Python into a site. See docs/runtime.md."""

import json
from typing import Any

from mdp_lesson.assets import Assets
from mdp_lesson.cache import cached_files
from mdp_lesson.runtime import jobs
from mdp_lesson.runtime.library import Library
from mdp_lesson.runtime.packs import carrier, pack, squeeze
from mdp_lesson.toolchain import WEB, compile_entry

# No firewall or download manager seizes it, and IIS, which refuses unknown ones, knows it.
PACK_SUFFIX = ".mdp"
PATIENCE_MS = 20_000


def pack_runtime(
    files: dict[str, bytes],
    entry: str,
    first: list[str],
    later: list[str],
    assets: Assets,
    offline: bool,
) -> dict[str, Any]:
    """Add the runtime to `assets` and return the `Manifest` that `web/python/client.ts` takes.

    `files` appear in the worker under `/app`. The module `entry` is sent the requests `first`,
    whose imports then load at start, and `later`, whose imports follow. All others load on demand.
    Its `chores`, if it has such a generator, are done once those are in, whenever Python is idle.
    """
    library = Library()
    app, at_start, soon = _rehearsed(library, files, entry, first, later)
    worker, glue = (
        compile_entry(WEB / "python" / f"{name}.ts")[f"{name}.js"] for name in ("worker", "glue")
    )

    def add_script(name: str, content: bytes) -> dict[str, Any]:
        return {"address": "" if offline else assets.add(name, content), "size": len(content)}

    def add_pack(name: str, squeezed: bytes) -> dict[str, Any]:
        script = assets.add(f"{name}.js", carrier(name, squeezed))
        return {
            "address": script if offline else assets.add(name + PACK_SUFFIX, squeezed),
            "carrier": script,
            "size": len(squeezed),
        }

    if offline:
        everything = assets.add("library.js", b"".join(library.carriers.values()))
    else:
        assets.files.update(library.carriers)
    both_scripts = carrier("worker", (glue + worker).decode())
    return {
        "worker": add_script("worker.js", worker),
        "glue": add_script("glue.js", glue),
        "workerCarrier": assets.add("worker-text.js", both_scripts),
        "wasm": add_pack("python", library.interpreter),
        "extensions": [
            {"path": path, **add_pack(f"numpy-{number}", squeezed)}
            for number, (path, squeezed) in enumerate(library.extensions.items(), 1)
        ],
        "snapshot": add_pack("snapshot", library.snapshot),
        "packs": [add_pack("imports", library.squeezed_pack(at_start)), add_pack("app", app)],
        "later": [] if offline else sorted({library.carrier_of[name] for name in soon}),
        "offline": everything if offline else None,
        "patience": PATIENCE_MS,
    }


def _rehearsed(
    library: Library, files: dict[str, bytes], entry: str, first: list[str], later: list[str]
) -> tuple[bytes, list[str], list[str]]:
    """The app's compressed pack, and the modules beyond numpy's that `first` and `later` import."""
    placed = {f"/app/{path}": content for path, content in sorted(files.items())}

    def make() -> dict[str, bytes]:
        modules, imports = jobs.rehearse(library.compiled, placed, entry, [first, later])
        return {"app": squeeze(pack(modules, placed)), "imports": json.dumps(imports).encode()}

    recipe = json.dumps([library.key, entry, first, later, list(placed)])
    result = cached_files("apps", [recipe, *placed.values()], make)
    at_start, soon = (
        [name for name in stage if name not in library.started]
        for stage in json.loads(result["imports"])
    )
    return result["app"], at_start, soon
