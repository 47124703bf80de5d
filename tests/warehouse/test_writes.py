"""Write modes and phases: the local run and the exported script must leave the same tables."""

import pytest
from driving import Project, lapidary, run_script

OUT = "main.default.out"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def values(rows):
    return f"SELECT CAST(k AS INT) AS k, v FROM VALUES {rows} AS t(k, v)"


def rows_of(project, warehouse, table=OUT):
    rows = project.same_on_both(warehouse, f"SELECT * FROM {table}")
    return sorted(rows, key=str)


def test_upsert_updates_inserts_and_matches_null_keys(project, warehouse):
    source = project.gem("SQLStatement", query=values("(1, 'a'), (2, 'b'), (NULL, 'c')"))
    project.gem("Table", source, table=OUT, mode="upsert", keys=["k"])
    project.run_both(warehouse)
    project.set(source, query=values("(2, 'B'), (NULL, 'C'), (3, 'D')"))
    project.run_both(warehouse)
    assert rows_of(project, warehouse) == [("1", "a"), ("2", "B"), ("3", "D"), (None, "C")]


def test_upsert_on_every_column(project, warehouse):
    source = project.gem("SQLStatement", query=values("(1, 'a'), (1, NULL)"))
    project.gem("Table", source, table=OUT, mode="upsert", keys=["k", "v"])
    project.run_both(warehouse)
    project.run_both(warehouse)
    assert rows_of(project, warehouse) == [("1", "a"), ("1", None)]


@pytest.mark.parametrize("key", ["4711", "NULL"])
def test_duplicate_keys_stop_the_run_before_it_writes(project, warehouse, key):
    source = project.gem("SQLStatement", query=values("(1, 'a')"))
    target = project.gem("Table", source, table=OUT, mode="upsert", keys=["k"])
    project.gem("Table", target, table="main.default.later", mode="append", phase=1)
    project.run_both(warehouse)
    # The repeated key matches no stored row, so MERGE alone would insert it twice.
    project.set(source, query=values(f"(1, 'changed'), ({key}, 'x'), ({key}, 'y')"))
    assert lapidary("run", project.folder).returncode == 1
    with pytest.raises(Exception, match=rf"(?i)share their key.*\{{{key}, 2\}}"):
        run_script(warehouse, project.export())
    assert rows_of(project, warehouse) == [("1", "a")]
    assert rows_of(project, warehouse, "main.default.later") == [("1", "a")]


def test_a_join_stops_the_run_only_if_it_matches_more_than_expected(project, warehouse):
    left = project.gem("SQLStatement", query="SELECT * FROM VALUES 1, 1 AS t(k)")
    right = project.gem("SQLStatement", query=values("(1, 'a'), (2, 'b')"))
    keys = [{"left": "in1.k", "right": "in2.k"}]
    joined = project.gem("Join", left, right, keys=keys, cardinality="many_to_one")
    project.gem("Table", joined, table=OUT, mode="append")
    project.run_both(warehouse)
    project.set(right, query=values("(1, 'a'), (1, 'b')"))
    assert lapidary("run", project.folder).returncode == 1
    with pytest.raises(Exception, match="USER_RAISED_EXCEPTION"):
        run_script(warehouse, project.export())
    assert rows_of(project, warehouse) == [("1", "a"), ("1", "a")]


@pytest.mark.parametrize("mode", ["overwrite", "append"])
def test_a_write_that_fails_changes_nothing(project, warehouse, mode):
    source = project.gem("SQLStatement", query=values("('1', 'a')"))
    project.gem("Table", source, table=OUT, mode=mode)
    project.run_both(warehouse)
    project.set(source, query=values("('2', 'b'), ('three', 'c')"))
    assert lapidary("run", project.folder).returncode == 1
    with pytest.raises(Exception, match="CAST_INVALID_INPUT"):
        run_script(warehouse, project.export())
    assert rows_of(project, warehouse) == [("1", "a")]


def test_overwriting_with_no_rows_empties_the_table(project, warehouse):
    source = project.gem("SQLStatement", query=values("(1, 'a')"))
    project.gem("Table", source, table=OUT, mode="overwrite")
    project.run_both(warehouse)
    project.set(source, query=values("(1, 'a')") + " WHERE k > 1")
    project.run_both(warehouse)
    assert rows_of(project, warehouse) == []


def test_columns_are_written_by_name(project, warehouse):
    source = project.gem("SQLStatement", query="SELECT 'a1' AS a, 'b1' AS b")
    project.gem("Table", source, table=OUT, mode="append")
    project.run_both(warehouse)
    project.set(source, query="SELECT 'b2' AS b, 'a2' AS a")
    project.run_both(warehouse)
    rows = project.same_on_both(warehouse, f"SELECT a, b FROM {OUT}")
    assert sorted(rows) == [("a1", "b1"), ("a2", "b2")]


def test_a_later_phase_gets_the_rows_from_before_the_table_was_rewritten(project, warehouse):
    stock = "main.default.stock"
    project.add_csv("stock", "k INT, n INT", "k,n\n1,10\n2,20\n", "--as", stock)
    project.load_on_spark(warehouse, stock)
    doubled = project.gem(
        "SQLStatement", project.gem("Table", table=stock), query="SELECT k, n * 2 AS n FROM in1"
    )
    project.gem("Table", doubled, table=stock, mode="overwrite")
    project.gem("Table", doubled, table=OUT, mode="overwrite", phase=1)
    for expected in ([("1", "20"), ("2", "40")], [("1", "40"), ("2", "80")]):
        project.run_both(warehouse)
        assert rows_of(project, warehouse, stock) == rows_of(project, warehouse) == expected
    assert not warehouse.sql("SHOW TABLES IN main.lapidary_scratch").collect()


def test_a_random_gem_runs_once_however_often_it_is_used(project, warehouse):
    source = project.gem("SQLStatement", query="SELECT uuid() AS id FROM VALUES 1, 2, 3")
    project.gem("Table", source, table=OUT, mode="upsert", keys=["id"])
    project.gem("Table", source, table="main.default.copy", mode="append", phase=1)
    project.run_both(warehouse)
    shared = f"SELECT count(DISTINCT id) AS ids FROM {OUT} JOIN main.default.copy USING (id)"
    assert project.same_on_both(warehouse, shared) == [("3",)]


AWKWARD_SCHEMA = "`Unit price` DECIMAL(18,2), `select` STRING, day DATE, at TIMESTAMP, ok BOOLEAN"
AWKWARD_CSV = """Unit price,select,day,at,ok
9999999999999999.99,"it's; -- a ""quote"", \\n and ${x}",0001-01-01,2024-02-29 23:59:59.123456,true
-0.01,"two
lines",9999-12-31,1969-12-31 00:00:00,false
,  Zoë 😀 ,,,
0.00,"",2024-01-01,,
"""


@pytest.mark.parametrize("kind", ["seed", "download"])
def test_awkward_names_and_values_arrive_intact(project, warehouse, kind):
    name = "awkward" if kind == "seed" else "main.default.awkward"
    options = [] if kind == "seed" else ["--as", name]
    project.add_csv("awkward", AWKWARD_SCHEMA, AWKWARD_CSV, *options)
    if kind == "download":
        project.load_on_spark(warehouse, name)
    source = project.gem("Table", table=name)
    project.api("rename_gem", gem=source, label="Bob's `rows`; -- */")
    project.gem("Table", source, table=OUT, mode="upsert", keys=["Unit price"])
    project.run_both(warehouse)
    project.run_both(warehouse)
    texts = {row[1] for row in rows_of(project, warehouse)}
    assert {'it\'s; -- a "quote", \\n and ${x}', "two\nlines"} < texts and len(texts) == 4
