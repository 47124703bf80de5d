"""Each SQL fixture that the preview answers gives Spark's recorded rows once imported too."""

from driver import CommandError
from fixtures import Answer, agrees, fixture_files, read_file
from imported import assert_laid_out, kinds, leaf, load

# The fixtures dwell on the corners of the language, so this is lower than for everyday SQL.
LEAST_SHARE_WITHOUT_SQL = 0.75


def answer_of(preview):
    rows = preview["rows"]
    return Answer([column["type"] for column in rows["columns"]], rows["rows"])


def test_fixtures_keep_their_rows_and_types(project):
    wrong, answered, with_sql = [], 0, 0
    for case in (case for path in fixture_files() for case in read_file(path)):
        if not case.answer or case.answer.error is not None or "unsupported" in case.flags:
            continue
        answered += 1
        try:
            view = load(project, case.sql)
        except CommandError as error:
            wrong.append(f"{case.place}: {case.sql}\nnot imported: {error}")
            continue
        assert_laid_out(view)
        with_sql += "SQLStatement" in kinds(view)
        try:
            got = answer_of(project.preview(leaf(view)))
        except CommandError as error:
            got = Answer(error=str(error))
        if not agrees(case.answer, got, case.flags):
            wrong.append(f"{case.place}: {case.sql}\n{kinds(view)}\n{case.answer}\n-- got\n{got}")
        project.send("undo")
    assert not wrong, f"{len(wrong)} differ:\n\n" + "\n\n".join(wrong)
    assert answered > 500
    print(f"{answered - with_sql} of {answered} need no SQLStatement")
    assert 1 - with_sql / answered >= LEAST_SHARE_WITHOUT_SQL
