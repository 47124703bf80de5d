"""Forms filled in at random: a gem refuses in plain words, or its SQL gives the rows it shows."""

import random

import pytest
from driver import CommandError, unordered

CATEGORIES = ("Prepare", "Parse", "Spatial")

COLUMNS = ["n", "from", "net sales", "_position", "p", "d", "xs", "m"]
ROWS = """
(1, 'a,b', 1.50, 0.5D, 'POINT(1 2)', DATE '2026-01-31', array(named_struct('n', 1)), map('k', 1)),
(3, '{"n": 2}', -2.25, 7D, 'POINT(3 4)', DATE '2026-03-01', array(), map('k', 2)),
(NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)"""
CANDIDATES = {
    "text": ["", " ", "1", "2.5", "-1", "x", "'", "(a)", "n INT", "2026-02-01", "$"],
    "expression": ["", "2", "n", "d", "column_value", "column_name || 'x'", "2026-02-01", "NULL"],
    "integer": [0, 1, 2, 2, 3, -1, 2**31 - 1],
    "boolean": [True, False],
}


def draw(chance, field):
    options = [option["value"] for option in field["options"]]
    if field["kind"] == "columns":
        return chance.sample([*options, "N", "gone"], chance.randint(0, 2))
    if field["kind"] == "list":
        return [{} for _ in range(chance.randint(0, 2))]
    return chance.choice(options or CANDIDATES[field["kind"]])


def flatten(fields):
    for field in fields:
        yield field
        for row in field["rows"]:
            yield from flatten(row)


def fill_in(project, gem, chance):
    """Goes down the form, which changes with each choice, and leaves some fields alone."""
    seen = set()
    while True:
        fields = flatten(project.send("form", gem=gem)["fields"])
        field = next((each for each in fields if each["path"] not in seen), None)
        if not field:
            return
        seen.add(field["path"])
        if chance.random() < (0.5 if field["value"] else 0.8):
            project.send("set_setting", gem=gem, path=field["path"], value=draw(chance, field))


def rows_or_refusal(project, gem):
    try:
        project.send("probe", gem=gem)
        return project.rows(gem)
    except CommandError as refusal:
        # These would mean that a gem's own template, or its working column, is at fault.
        problem = refusal.problem
        assert problem["class"] != "AMBIGUOUS_REFERENCE"
        assert problem["class"] != "PARSE_SYNTAX_ERROR" or problem.get("setting")
        return None


@pytest.mark.parametrize("seed", range(4))
def test_any_settings(project, seed):
    chance = random.Random(seed)
    source = project.values(", ".join(f"`{name}`" for name in COLUMNS), ROWS)
    inputs = [
        project.gem("OrderBy", source, keys=[{"column": "n"}]),
        project.gem("Filter", source, condition="FALSE"),
    ]
    kinds = [kind["type"] for kind in project.send("gem_types") if kind["category"] in CATEGORIES]
    compared = 0
    for kind in kinds * 3:
        feeds = chance.choices(inputs, [4, 1], k=2 if kind == "FindNearest" else 1)
        gem = project.gem(kind, *feeds)
        fill_in(project, gem, chance)
        rows = rows_or_refusal(project, gem)
        sql = "" if rows is None else project.send("gem_sql", gem=gem)["sql"]
        if sql and "uuid()" not in sql:
            assert unordered(project.query(sql)) == unordered(rows), sql
            compared += 1
        project.send("remove", gems=[gem])
    assert compared > len(kinds) / 2
