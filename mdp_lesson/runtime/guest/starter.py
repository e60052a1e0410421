"""A build job: import numpy and tidy up. Readers start from a snapshot of the result."""

import gc
import sys

import _loader  # type: ignore[import-not-found]


def run(pack: bytes) -> None:
    _loader.install(pack)
    __import__("numpy")
    _loader.modules.clear()
    # The zip that this interpreter booted from is not sent.
    sys.path[:] = [folder for folder in sys.path if not folder.endswith(".zip")]
    sys.path_importer_cache.clear()
    del sys.modules[__name__]
    gc.collect()
    sys._clear_internal_caches()  # type: ignore[attr-defined]
