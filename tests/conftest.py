import pytest
from driver import Project


@pytest.fixture
def project(tmp_path):
    """An empty project."""
    with Project(tmp_path / "project") as opened:
        yield opened
