"""A guard holds in the preview, whatever order SQLite's planner would like."""

from guard_shapes import GUARDED, UNGUARDED


def test_a_guarded_step_raises_nothing(build):
    for sql in GUARDED:
        printed = build.printed(sql)
        assert build.query(sql).rows == [["3"]], sql
        assert build.query(printed).rows == [["3"]], printed
        assert build.printed(printed) == printed


def test_the_same_step_raises_without_its_guard(build):
    for sql in UNGUARDED:
        assert build.query(sql).error in ("CAST_INVALID_INPUT", "DIVIDE_BY_ZERO")
