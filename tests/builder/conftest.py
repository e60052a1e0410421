import pytest

from tests.builder.courses import Draft


@pytest.fixture
def draft(tmp_path):
    """A copy of the small course to edit."""
    return Draft(tmp_path / "course")
