"""Steps typed in the palette, and CTEs edited in the code view."""

import json

import pytest
from driver import CommandError, unordered
from imported import add_samples, assert_apart, files, kinds, labelled, leaf, load

STEPS = [
    ("where qty > 3", "Filter", "qty > 3", [["12", "4"], ["14", "5"]]),
    ("order by qty desc", "OrderBy", "qty desc", [["14", "5"], ["12", "4"], ["10", "3"]]),
    ("LIMIT 0", "Limit", "first 0", []),
    ("select id, qty + 1 as more", "Reformat", "id, more", [["10", "4"], ["12", "5"], ["14", "6"]]),
    ("group by qty > 3", "Aggregate", "row_count by qty > 3", [["false", "1"], ["true", "2"]]),
    ("distinct", "Deduplicate", "by all columns", [["10", "3"], ["12", "4"], ["14", "5"]]),
]


@pytest.mark.parametrize(("text", "kind", "summary", "rows"), STEPS)
def test_a_step_adds_its_gem(project, text, kind, summary, rows):
    source = project.source("orders", "id,qty\n10,3\n12,4\n14,5\n")
    assert project.send("describe_step", text=text) == {"type": kind, "summary": summary}
    before = files(project)
    step = project.send("add_step", pipeline=project.pipeline, text=text, after=source)["id"]
    assert kinds(project.view())[-1] == kind
    assert (list if kind == "OrderBy" else unordered)(project.rows(step)) == rows
    assert_apart(project.view())
    project.send("undo")
    assert files(project) == before


def test_a_step_follows_any_output_or_nothing(project):
    kept = project.gem("Filter", project.source("t", "n\n1\n2\n3\n"), condition="n = 1")
    add = {"pipeline": project.pipeline, "text": "where n > 2"}
    assert project.rows(project.send("add_step", after=kept, output="dropped", **add)["id"]) == [
        ["3"]
    ]
    loose = project.send("add_step", **add)["id"]
    assert [(p["gem"], p["class"]) for p in project.problems()] == [(loose, "MISSING_INPUT")]
    with pytest.raises(CommandError, match="no column m"):
        project.send("add_step", pipeline=project.pipeline, text="where m > 2", after=kept)


@pytest.mark.parametrize(
    "text", ["", "filter", "order", "where", "limit 'a", "where x in (from t)"]
)
def test_other_text_is_no_step(project, text):
    assert project.send("describe_step", text=text) == {}


JOB = """WITH paid AS (SELECT * FROM shop.sales.orders WHERE status = 'paid'),
named AS (SELECT * FROM paid JOIN shop.sales.customers c ON customer = c.id),
spend AS (SELECT name, sum(qty) AS units FROM named GROUP BY name),
ranked AS (SELECT * FROM spend ORDER BY units DESC),
names AS (SELECT name FROM ranked),
top AS (SELECT * FROM names LIMIT 1)
INSERT OVERWRITE best SELECT * FROM top"""


@pytest.fixture
def job(project):
    add_samples(project)
    load(project, JOB)
    return project


def ctes(project):
    return {cte["label"]: cte for cte in project.send("pipeline_ctes", pipeline=project.pipeline)}


def edit(project, label, old, new):
    cte = ctes(project)[label]
    assert old in cte["sql"], cte["sql"]
    return project.send("replace_gem_sql", gem=cte["gem"], sql=cte["sql"].replace(old, new))


def records(project):
    return {k: json.dumps(v) for k, v in project.send("snapshot")["records"].items()}


def result(project):
    return project.rows(leaf(project.view()))


def test_an_edit_changes_one_record_in_one_step(job):
    before, gem = records(job), ctes(job)["paid"]["gem"]
    assert result(job) == [["Birch Books"]]
    edit(job, "paid", "'paid'", "'open'")
    assert {key for key, _ in records(job).items() ^ before.items()} == {f"gem/{gem}"}
    assert labelled(job.view(), "paid")["summary"] == "status = 'open'"
    assert result(job) == [["Alder Cafe"]]
    job.send("undo")
    assert records(job) == before


def test_unchanged_text_changes_nothing(job):
    for cte in ctes(job).values():
        change = job.send("replace_gem_sql", gem=cte["gem"], sql=cte["sql"] + "\n")
        assert change["patch"]["records"] == {}
    assert job.send("outline")["undo"] == "Import SQL"


def test_each_gem_s_own_sql_gives_that_gem_again(job):
    before = job.view()
    for label in ctes(job):
        edit(job, label, "SELECT", "SELECT /* edited */")
        assert kinds(job.view()) == kinds(before), label
        assert result(job) == [["Birch Books"]], label


def test_a_chain_ends_in_the_gem_s_place(job):
    before = labelled(job.view(), "spend")
    edit(job, "spend", "GROUP BY", "WHERE qty < 4 GROUP BY")
    view = job.view()
    assert labelled(view, "spend") == before
    assert labelled(view, "spend Filter")["summary"] == "qty < 4"
    assert result(job) == [["Alder Cafe"]]
    assert_apart(view)


def test_a_gem_of_another_kind_keeps_its_wires(job):
    edit(job, "paid", "*", "id, customer, -qty AS qty")
    assert labelled(job.view(), "paid")["type"] == "Reformat"
    assert result(job) == [["Alder Cafe"]]


def test_a_source_and_a_target_stay_tables(job):
    edit(job, "orders", "shop.sales.orders", "shop.sales.orders WHERE qty < 4")
    edit(job, "best", "*", "upper(name) AS name")
    assert kinds(job.view()).count("Table") == 3
    assert job.run()["ok"] and job.query("SELECT * FROM best") == [["ALDER CAFE"]]


def test_a_second_output_keeps_its_wire_or_the_edit_is_refused(job):
    rest = job.gem("Reformat", (ctes(job)["paid"]["gem"], "dropped"))
    edit(job, "paid", "*", "customer, qty")
    assert len(job.rows(rest)) == 2
    with pytest.raises(CommandError, match="no output “dropped”"):
        job.send("replace_gem_sql", gem=ctes(job)["paid Filter"]["gem"], sql="TABLE orders")


@pytest.mark.parametrize(
    ("old", "new", "spot"),
    [
        ("status", "state", "state"),
        ("=", "= )", ")"),
        ("orders", "spend", "spend"),
        ("orders", "ordres", "ordres"),
    ],
)
def test_an_error_names_the_spot_and_changes_nothing(job, old, new, spot):
    before, sql = records(job), ctes(job)["paid"]["sql"].replace(old, new)
    with pytest.raises(CommandError) as error:
        edit(job, "paid", old, new)
    assert sql[error.value.problem["start"] : error.value.problem["end"]] == spot
    assert records(job) == before


def test_ctes_are_listed_while_another_gem_is_broken(job):
    job.set(ctes(job)["spend"]["gem"], having="nonsense >")
    assert list(ctes(job)) == ["orders", "paid", "customers", "named"]
    assert ctes(job)["paid"]["sql"] == "SELECT *\nFROM orders\nWHERE status = 'paid'"
