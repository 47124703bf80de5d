"""Parameters, sets, and functions that only the warehouse has."""

import pytest
from driver import CommandError, lapidary


@pytest.fixture
def job(project):
    project.send(
        "set_parameters",
        parameters=[
            {"name": "env", "type": "STRING", "value": "dev"},
            {"name": "least", "type": "DECIMAL(5,2)", "value": "1"},
        ],
        sets=[
            {"name": "prod", "values": {"env": "prod"}},
            {"name": "strict", "values": {"least": "2.5"}},
        ],
    )
    source = project.source("{env}.raw.orders", "qty\n1\n2\n3\n")
    project.filter = project.gem("Filter", source, condition="qty >= :least")
    project.table("{env}.mart.orders", project.filter)
    return project


def test_a_set_inherits_the_defaults_and_a_table_keeps_its_sample(job):
    assert job.run(set="prod")["ok"] and job.run(set="strict")["ok"]
    assert {t["name"]: t["rows"] for t in job.send("stored_tables")} == {
        "dev.mart.orders": 1,
        "prod.mart.orders": 3,
    }


def test_the_preview_follows_the_active_set(job):
    assert len(job.rows(job.filter)) == 3
    job.send("choose_set", set="strict")
    assert job.rows(job.filter) == [["3"]]


def test_a_pipeline_s_parameter_hides_the_project_s(job):
    job.send(
        "set_parameters",
        pipeline=job.pipeline,
        parameters=[{"name": "least", "type": "DECIMAL(3,1)", "value": "2"}],
    )
    assert job.rows(job.filter) == [["2"], ["3"]]


def test_a_script_declares_what_it_uses_at_the_top(job):
    script = job.script(set="prod", values={"least": "1.5"})
    assert script.index(
        "DECLARE OR REPLACE VARIABLE least DECIMAL(5,2) DEFAULT 1.50;"
    ) < script.index("Phase 0")
    assert "qty >= session.least" in script and "FROM prod.raw.orders" in script


def test_the_command_line_takes_a_set_and_single_values(job):
    job.send("choose_set", set="prod")
    assert "Created dev.mart.orders with 3 rows" in lapidary("run", job.folder).stdout
    done = lapidary("run", job.folder, "--set", "prod", "--param", "least=2")
    assert "Created prod.mart.orders with 2 rows" in done.stdout


@pytest.mark.parametrize(
    ("option", "status", "message"),
    [
        ("--set=qa", 1, "prod, strict"),
        ("--param=leest=1", 1, "no parameter leest"),
        ("--param=least=many", 1, "can't be read"),
        ("--param=env=a; DROP TABLE x", 1, "can't name"),
        ("--param=least", 2, "NAME=VALUE"),
    ],
)
def test_a_wrong_choice_runs_nothing(job, option, status, message):
    done = lapidary("run", job.folder, option)
    assert done.returncode == status and message in done.stderr, done.stderr
    assert job.send("stored_tables") == []


def test_a_set_that_does_not_fit_a_type_is_refused(job):
    with pytest.raises(CommandError, match="INVALID_PARAMETER"):
        job.send("set_parameters", sets=[{"name": "bad", "values": {"least": "x"}}])


def test_a_declared_function_checks_and_exports_but_is_not_previewed(project):
    source = project.source("orders", "qty\n1\n")
    scored = project.gem(
        "Reformat", source, columns=[{"name": "s", "expression": "ml.risk.score(qty) + 1"}]
    )
    later = project.gem("Filter", scored, condition="s > 0")
    assert project.problems()
    project.send(
        "set_functions",
        functions=[{"name": "ml.risk.score", "parameters": "n INT", "returns": "DOUBLE"}],
    )
    assert project.problems() == [] and "ml.risk.score(qty) + 1" in project.script()
    with pytest.raises(CommandError) as declined:
        project.rows(later)
    problem = declined.value.problem
    assert (problem["class"], problem["gem"]) == ("UNSUPPORTED", scored) and "score" in problem[
        "message"
    ]
