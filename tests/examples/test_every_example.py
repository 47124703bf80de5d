"""Every example is sound, and gives here the rows that its exported script gave on Spark."""

import json

import pytest
from driver import lapidary
from examples.recorded import (
    NAMES,
    RUNNABLE,
    UNFINISHED,
    about,
    opened,
    pipelines,
    read_recorded,
    result,
    run_all,
)

from wasm.bootstrap.examples import RECORDED, SOURCES, read_example, write_folders


def test_each_kind_of_gem_has_one_example_that_uses_it(project):
    shown = {name: about(name)["gem"] for name in NAMES if "gem" in about(name)}
    assert sorted(shown.values()) == sorted(kind["type"] for kind in project.send("gem_types"))
    for name, kind in shown.items():
        assert kind in {gem["type"] for pipeline in pipelines(name) for gem in pipeline["gems"]}


def test_the_site_lists_each_example_with_its_gem_and_ships_no_recorded_rows(tmp_path):
    examples = {name: read_example(SOURCES / name) for name in NAMES}
    write_folders(examples, tmp_path / "out")
    index = json.loads((tmp_path / "out/site/examples/index.json").read_text(encoding="utf-8"))
    assert {entry["name"]: entry.get("gem") for entry in index}["gem-pivot"] == "Pivot"
    assert (SOURCES / "gem-pivot" / RECORDED).exists()
    assert not any(RECORDED in files for files in examples.values())


@pytest.mark.parametrize("name", NAMES)
def test_it_explains_itself(name):
    assert about(name)["description"]
    assert all(pipeline.get("note") for pipeline in pipelines(name))


@pytest.mark.parametrize("name", NAMES)
def test_opening_and_saving_changes_nothing(name, tmp_path):
    with opened(name, tmp_path) as project:
        saved = project.send("project_files")
    del saved["files"][".gitignore"]
    shipped = read_example(SOURCES / name)
    assert shipped.keys() == {*saved["files"], *saved["blobs"]}
    assert {path: shipped[path].decode() for path in saved["files"]} == saved["files"]


@pytest.mark.parametrize("name", RUNNABLE)
def test_it_checks_and_runs(name, tmp_path):
    with opened(name, tmp_path) as project:
        assert project.send("check")["problems"] == []
    for verb in ("check", "run"):
        done = lapidary(verb, tmp_path)
        assert done.returncode == 0, done.stderr
        # The example of Check shows what a warning looks like.
        assert not done.stderr or name == "gem-check"


def test_the_unfinished_example_stops(tmp_path):
    with opened(UNFINISHED, tmp_path / "project") as project:
        (todo,) = (gem["label"] for gem in project.view()["gems"] if gem["type"] == "ToDo")
    for verb in (["run"], ["export", "--format", "sql", "--out", tmp_path / "out"]):
        done = lapidary(verb[0], tmp_path / "project", *verb[1:])
        assert done.returncode == 1
        assert todo in done.stderr


def as_recorded(name, page, expected):
    assert page["total"] == len(page["rows"])
    columns = [
        (column["name"], column["type"].lower().replace(" ", "")) for column in page["columns"]
    ]
    return result(name, columns, page["rows"], is_sorted=expected["sorted"])


@pytest.mark.parametrize("name", RUNNABLE)
def test_it_gives_the_rows_that_spark_gave(name, tmp_path):
    recorded = read_recorded(name)
    assert any(entry["count"] for entry in recorded["leaves"] + recorded["tables"])
    with opened(name, tmp_path) as project:
        leaves = [step for step in run_all(project) if step["kind"] == "select"]
        for leaf, expected in zip(leaves, recorded["leaves"], strict=True):
            # A run's log holds only the first rows.
            is_whole = leaf["rows"]["total"] == len(leaf["rows"]["rows"])
            page = leaf["rows"] if is_whole else project.preview(leaf["gem"])["rows"]
            assert leaf["rows"]["total"] == expected["count"]
            assert as_recorded(leaf["label"], page, expected) == expected
        tables = sorted(table["name"] for table in project.send("stored_tables"))
        for table, expected in zip(tables, recorded["tables"], strict=True):
            page = project.send("table_rows", name=table, limit=1_000_000)["rows"]
            assert as_recorded(table, page, expected) == expected


def test_the_budget_example_follows_its_set(tmp_path):
    with opened("budget-against-actuals", tmp_path) as project:
        assert project.run(set="dev")["ok"] and project.run(set="prod")["ok"]
        sales = "SELECT budget, actual FROM main.{}.budget_variance WHERE department = 'Sales'"
        assert project.query(sales.format("reports_dev")) == [["28000.00", "26400.00"]]
        assert project.query(sales.format("reports")) == [["44000.00", "43165.60"]]
