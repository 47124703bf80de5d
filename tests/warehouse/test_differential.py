"""Lapidary's answers, and the SQL that it prints, against live Spark."""

import client
import pytest
from differential import CASES_PER_ROUND, Comparison
from fixtures import agrees, fixture_files, read_file
from guard_shapes import GUARDED
from record import ask_session

ROUNDS = 3


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    with client.native(tmp_path_factory.mktemp("sql"), "LAPIDARY_NATIVE") as running:
        yield running


def test_random_sql(ours, spark):
    differences = []
    comparison = Comparison(ours, lambda sql: ask_session(spark, sql), differences.append)
    comparison.run(range(ROUNDS))
    assert not differences, "\n".join(differences)
    assert comparison.tally["same rows"] > 0.8 * ROUNDS * CASES_PER_ROUND


@pytest.mark.parametrize("path", fixture_files(), ids=lambda path: path.stem)
def test_printed_fixtures_give_the_recorded_rows(ours, spark, path):
    differences = []
    for case in read_file(path):
        if case.answer and case.answer.error is None:
            printed = ours.printed(case.sql)
            answer = ask_session(spark, printed)
            # Open Spark lacks some functions whose answers come from the manual.
            is_lacking = "from-manual" in case.flags and answer.error == "UNRESOLVED_ROUTINE"
            if not is_lacking and not agrees(case.answer, answer, case.flags):
                differences.append(f"{case.place}\n{printed}\n{answer}")
    assert not differences, "\n\n".join(differences)


def test_printed_guards_hold(ours, spark):
    for sql in GUARDED:
        printed = ours.printed(sql)
        assert ask_session(spark, printed).rows == [["3"]], printed


def test_spark_would_move_some_steps_ahead_of_their_guards(spark):
    joins = [sql for sql in GUARDED if "JOIN u USING (k) WHERE" in sql]
    assert all(ask_session(spark, sql).error for sql in joins)
