import pytest
from driver import Project


class GemProject(Project):
    """A project with shorthands for testing one gem at a time."""

    def values(self, names, rows):
        """A gem that gives the rows, written as in VALUES, so that they can have any type."""
        sql = f"SELECT * FROM VALUES {rows} AS given({names})"
        return self.gem("SQLStatement", query=sql)

    def names(self, gem):
        return [name for name, _ in self.columns(gem)]

    def column(self, gem, index=0):
        return [row[index] for row in self.rows(gem)]

    def error(self, gem):
        """The gem's one error before any row is read, as "CLASS: message"."""
        (problem,) = (p for p in self.problems() if p["gem"] == gem and p["severity"] == "error")
        return f"{problem['class']}: {problem['message']}"


@pytest.fixture
def project(tmp_path):
    with GemProject(tmp_path / "project") as opened:
        yield opened
