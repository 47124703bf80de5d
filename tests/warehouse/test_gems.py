"""The basic gems in their harder settings: each output's preview against its SQL on Spark."""

import pytest
from driving import local_answer, spark_answer, unordered

# NULL keys, repeated keys, repeated rows, and keys that only one side has.
ORDERS = """SELECT * FROM VALUES
  (1, 10, 'tea', 1.50), (2, 10, 'Tea', 20.25), (3, 20, NULL, -3.00), (4, NULL, 'cola', NULL),
  (5, 30, 'cola', 7.77), (5, 30, 'cola', 7.77), (6, NULL, 'é', 0.01), (7, 50, 'tea', 99.99)
  AS t(id, customer, item, amount)"""
CUSTOMERS = """SELECT * FROM VALUES
  (10, 1, 'Ada', 5), (20, 2, 'Ben', 0), (20, 3, 'Bea', NULL),
  (NULL, 4, 'Nobody', 1), (40, 5, 'Cy', 9)
  AS t(customer, id, name, credit)"""

ON_CUSTOMER = [{"left": "in1.customer", "right": "in2.customer"}]
BY_AMOUNT = [{"column": "amount", "direction": "descending"}, {"column": "id"}]
COLUMNS = [
    {"name": "amount", "expression": "amount * 1.2"},
    {"name": "Per id", "expression": "amount / id"},
    {"name": "label", "expression": "concat(upper(item), '''s ', `Per id`)"},
]
FUNCTIONS = ["sum", "count", "count_distinct", "avg", "median", "min", "max"]
AGGREGATES = [
    *({"function": function, "column": "amount"} for function in FUNCTIONS),
    {"function": "count_rows"},
    {"function": "expression", "expression": "sum(amount * id) / count(*)", "name": "Mean value"},
]

# The gem, how many inputs it gets, and its settings.
CASES = [
    ("Filter", 1, {"condition": "amount > 1 AND item <> 'cola'"}),
    ("Reformat", 1, {"columns": COLUMNS}),
    ("Reformat", 1, {"columns": COLUMNS, "mode": "select"}),
    ("Aggregate", 1, {"aggregates": AGGREGATES}),
    ("Aggregate", 1, {"aggregates": AGGREGATES, "group_by": ["item"], "having": "row_count > 1"}),
    ("Aggregate", 1, {"aggregates": AGGREGATES, "group_by": ["item", "id"], "subtotals": True}),
    *(
        ("Join", 2, {"type": kind, "keys": ON_CUSTOMER, "nulls_match": nulls})
        for kind in ["inner", "left", "right", "full", "semi", "anti"]
        for nulls in [False, True]
    ),
    ("Join", 2, {"type": "cross"}),
    ("Join", 2, {"type": "full", "keys": ON_CUSTOMER, "condition": "in1.amount > in2.credit"}),
    ("Union", 2, {}),
    ("Union", 2, {"distinct": True}),
    ("Deduplicate", 1, {}),
    ("Deduplicate", 1, {"keep": "unique"}),
    *(
        ("Deduplicate", 1, {"keys": ["customer"], "keep": keep, "order": BY_AMOUNT})
        for keep in ["first", "last"]
    ),
    (
        "SQLStatement",
        2,
        {
            "query": "WITH top AS (SELECT * FROM in1 QUALIFY rank() OVER (ORDER BY id DESC) < 5)"
            " SELECT item, (SELECT max(name) FROM in2 WHERE in2.id = top.id) AS name FROM top"
        },
    ),
]


def both_answers(project, spark, gem, output=None):
    port = {"gem": gem, **({"output": output} if output else {})}
    local = local_answer(project.send("preview", **port)["rows"])
    return local, spark_answer(spark.sql(project.send("gem_sql", **port)["sql"]))


@pytest.mark.parametrize(("kind", "inputs", "settings"), CASES)
def test_outputs_match_spark(project, spark, kind, inputs, settings):
    sources = [project.gem("SQLStatement", query=sql) for sql in [ORDERS, CUSTOMERS][:inputs]]
    gem = project.gem(kind, *sources, **settings)
    (outputs,) = (shown["outputs"] for shown in project.view()["gems"] if shown["id"] == gem)
    rows = 0
    for output in outputs:
        local, remote = both_answers(project, spark, gem, output["name"])
        assert unordered(local) == unordered(remote), output["name"]
        rows += len(local[1])
    assert rows


@pytest.mark.parametrize("nulls", ["lowest", "first", "last"])
@pytest.mark.parametrize("direction", ["ascending", "descending"])
def test_an_order_holds_through_later_gems(project, spark, direction, nulls):
    keys = [{"column": "amount", "direction": direction, "nulls": nulls}, {"column": "id"}]
    gem = project.gem("OrderBy", project.gem("SQLStatement", query=ORDERS), keys=keys)
    gem = project.gem("Reformat", gem, mode="select", columns=[{"expression": "item"}])
    gem = project.gem("Filter", gem, condition="item IS NOT NULL")
    for last in (gem, project.gem("Limit", gem, count=4)):
        local, remote = both_answers(project, spark, last)
        assert local == remote and local[1]
