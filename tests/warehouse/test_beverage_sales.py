"""The example's whole trip, locally and as the exported script on Delta."""

import pytest
from driving import Trip, spark_answer

TARGET = "finance.planning.beverage_sales"
FIGURES = f"SELECT count(*), sum(data), count(DISTINCT run_id) FROM {TARGET}"


@pytest.fixture
def project(warehouse, tmp_path):
    with Trip(warehouse, tmp_path / "project", "beverage-sales") as trip:
        yield trip


def test_upsert_twice_then_append_then_overwrite(project, warehouse):
    project.load_on_spark("finance.actuals.beverage_sales")
    (target,) = (gem["id"] for gem in project.view()["gems"] if gem.get("role") == "target")

    def figures():
        named = f"SELECT * FROM ({FIGURES}) AS figures(row_count, total, runs)"
        return project.same_on_both(named)

    def run_ids():
        return {row.run_id for row in warehouse.table(TARGET).select("run_id").distinct().collect()}

    project.run_both()
    assert figures() == [("28800", "5613357.84", "1")]
    first = run_ids()

    summary = project.run_both()
    assert figures() == [("28800", "5613357.84", "1")]
    (second,) = run_ids()
    assert second not in first
    assert spark_answer(summary)[1] == [("28800", "5613357.84", "1", second)]
    last_write = warehouse.sql(f"DESCRIBE HISTORY {TARGET}").first()
    assert last_write.operation == "MERGE"
    assert last_write.operationMetrics["numTargetRowsUpdated"] == "28800"
    assert len(project.same_on_both(f"SELECT * EXCEPT (run_id) FROM {TARGET}")) == 28800

    project.set(target, mode="append")
    project.run_both()
    assert figures() == [("57600", "11226715.68", "2")]

    project.set(target, mode="overwrite")
    project.run_both()
    assert figures() == [("28800", "5613357.84", "1")]
