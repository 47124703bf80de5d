"""The Parse gems. Expected rows follow from the small inputs."""

import pytest
from driver import CommandError


@pytest.mark.parametrize("delimiter", [",", "|", ".", "\\", "\\E", "$^", "[", " - ", "'", "→"])
def test_a_delimiter_is_literal_and_the_last_column_keeps_the_rest(project, delimiter):
    source = project.source("texts", f't\n"{delimiter.join(["a", "", "c", "d"])}"\nz\n')
    gem = project.gem("TextToColumns", source, column="t", delimiter="other", other=delimiter)
    project.set(gem, count=3, names="first one, ,rest")
    assert project.names(gem) == ["t", "first one", "t_2", "rest"]
    assert [row[1:] for row in project.rows(gem)] == [
        ["a", "", f"c{delimiter}d"],
        ["z", None, None],
    ]


def test_splitting_into_rows_loses_no_row(project):
    source = project.values("p, id", "('a \\t b\\t', 1), (NULL, 2), ('', 3)")
    gem = project.gem("TextToColumns", source, column="p", delimiter="\t", into="rows", trim=True)
    assert project.rows(gem) == [["a", "1"], ["b", "1"], ["", "1"], [None, "2"], ["", "3"]]
    project.set(gem, into="columns", names="a, b, c")
    assert "more names than the 2 columns" in project.error(gem)
    project.set(gem, names="ID")
    assert project.error(gem).startswith("COLUMN_ALREADY_EXISTS")


CODES = "('AB-12 é-7'), ('none'), (NULL)"


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"mode": "match"}, ["true", "false", None]),
        ({"mode": "replace", "replacement": "$2\\$"}, ["12$ é-7", "none", None]),
        ({"mode": "replace", "ignore_case": True}, [" ", "none", None]),
        ({"mode": "matches", "ignore_case": True}, ["AB-12", "é-7", None, None]),
        ({"mode": "split", "name": "part"}, ["", " é-7", "none", None]),
    ],
)
def test_regex(project, settings, expected):
    source = project.values("t", CODES)
    gem = project.gem("Regex", source, column="t", pattern=r"([A-ZÉ]+)-(\d+)", **settings)
    assert project.column(gem, -1) == expected


def test_groups_become_typed_columns(project):
    gem = project.gem("Regex", project.values("t", CODES), column="t", pattern=r"(\w+)-(\d+)")
    project.set(gem, mode="extract", groups=[{}, {"name": "n", "type": "other"}])
    assert project.columns(gem)[1:] == [("t_1", "string"), ("n", "decimal(18,2)")]
    assert [row[1:] for row in project.rows(gem)] == [["AB", "12.00"], [None, None], [None, None]]
    project.set(gem, groups=[{"type": "bigint"}])
    with pytest.raises(CommandError, match="'AB'"):
        project.rows(gem)
    project.set(gem, lenient=True)
    assert project.column(gem, 1) == [None] * 3


@pytest.mark.parametrize(
    ("settings", "setting"),
    [
        ({"pattern": "(a"}, "pattern"),
        ({"pattern": "(a)", "mode": "extract", "groups": [{}, {}]}, "groups"),
        ({"pattern": "(a)", "mode": "replace", "replacement": "$2"}, "replacement"),
    ],
)
def test_a_mistake_shows_beside_its_setting_without_any_rows(project, settings, setting):
    project.gem("Regex", project.values("t", "(CAST(NULL AS STRING))"), column="t", **settings)
    assert [problem["setting"] for problem in project.problems()] == [setting]


def test_a_json_shape_is_offered_from_all_the_rows(project):
    rows = """('{"id": 1}'), ('{"id": 2.5, "the tags": ["a"]}'), (NULL), ('')"""
    gem = project.gem("JSONParse", project.values("j", rows), column="j")
    assert project.error(gem).startswith("MISSING_SETTING")
    (offer,) = project.send("probe", gem=gem)
    project.send(**offer["action"]["request"])
    assert project.columns(gem) == [("j", "struct<id:double,the tags:array<string>>")]
    assert project.column(gem) == ["{1.0, null}", "{2.5, [a]}", None, None]


def test_text_that_is_not_json_is_an_error_unless_allowed(project):
    source = project.values("j", """('{"id": 1}'), ('oops')""")
    gem = project.gem("JSONParse", source, column="j", shape="id INT", name="parsed")
    with pytest.raises(CommandError, match="MALFORMED_RECORD"):
        project.rows(gem)
    project.set(gem, unfit="null")
    assert project.column(gem, 1) == ["{1}", "{null}"]
    assert "1 of the 2 values" in project.send("probe", gem=gem)[0]["message"]
    project.set(gem, shape="id WHOLE")
    assert [problem["setting"] for problem in project.problems()] == ["shape"]
