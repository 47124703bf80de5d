"""Each example's exported script gives its recorded rows. LAPIDARY_RECORD=1 records them anew."""

import os
import re

import pytest
from driving import STATEMENT, run_script, spark_answer
from examples.recorded import RUNNABLE, opened, read_recorded, result, run_all, write_recorded


def leaves_of(spark, script):
    """Runs the script. A leaf is a query of its own, under a comment that holds its label."""
    for statement in STATEMENT.findall(script):
        if not re.sub(r"--.*", "", statement).strip():
            continue
        frame = spark.sql(statement)
        if leaf := re.match(r"(?:\s*-- (.*)\n)+(?:WITH|SELECT)\b", statement):
            yield result(leaf[1], *spark_answer(frame), is_sorted="\nORDER BY " in statement)


def upload(spark, project, table, folder):
    """Loads a table's sample from the CSV file and the SQL that Lapidary offers for it."""
    files = project.send("table_download", table=table)["files"]
    csv, sql = sorted(files, key=lambda path: path.endswith(".sql"))
    (folder / csv).write_text(files[csv], encoding="utf-8")
    run_script(spark, re.sub(rf"'[^'\n]*{re.escape(csv)}'", f"'{folder / csv}'", files[sql]))


def scripts_of(project):
    files = project.send("export", format="sql")["files"]
    return [text for path, text in files.items() if path.endswith(".sql")]


@pytest.mark.parametrize("name", RUNNABLE)
def test_example(name, warehouse, tmp_path):
    with opened(name, tmp_path / "project") as project:
        for table in project.send("outline")["tables"]:
            if table["kind"] == "table" and "rows" in table:
                upload(warehouse, project, table["id"], tmp_path)
        scripts = scripts_of(project)
        # The local run only tells which tables to look at.
        run_all(project)
        written = sorted(table["name"] for table in project.send("stored_tables"))
    answers = {
        "leaves": [leaf for script in scripts for leaf in leaves_of(warehouse, script)],
        "tables": [
            result(table, *spark_answer(warehouse.table(table)), is_sorted=False)
            for table in written
        ],
    }
    if os.environ.get("LAPIDARY_RECORD"):
        write_recorded(name, answers)
    assert answers == read_recorded(name)
