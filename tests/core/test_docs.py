import doctest
import re
from pathlib import Path

import pytest

import mdp_core

PAGE = Path(__file__).parents[2] / "docs" / "mdp_core.md"


def test_the_examples_on_the_api_page():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("module", [mdp_core, mdp_core.model])
def test_the_examples_in_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_the_page_covers_every_public_name():
    assert set(mdp_core.__all__) <= set(re.findall(r"\w+", PAGE.read_text(encoding="utf-8")))
