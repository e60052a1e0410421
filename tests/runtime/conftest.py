from types import SimpleNamespace

import pytest

from tests.runtime.bare import write_bare_site


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    return SimpleNamespace(folder=folder, manifest=write_bare_site(folder))
