"""Which gems a query becomes, with its tables known and unknown."""

import pytest
from driver import CommandError, Project, unordered
from imported import SHOP, add_samples, assert_laid_out, kinds, labelled, leaf, load

O, C = "shop.sales.orders", "shop.sales.customers"  # noqa: E741

# A query, and the gems that it becomes besides its sources.
QUERIES = [
    (f"SELECT * FROM {O} WHERE qty > 2", "Filter"),
    (f"SELECT *, qty * 2 AS double_qty FROM {O}", "Reformat"),
    (f"SELECT DISTINCT status FROM {O}", "Reformat Deduplicate"),
    (f"SELECT id FROM {O} ORDER BY qty DESC LIMIT 2", "OrderBy Reformat Limit"),
    (f"SELECT id FROM {O} ORDER BY -qty LIMIT 2", "Reformat OrderBy Limit Reformat"),
    (f"SELECT -qty AS qty, qty AS before FROM {O}", "Reformat Reformat"),
    (f"SELECT status, sum(amount) AS total FROM {O} GROUP BY 1 HAVING count(*) > 1", "Aggregate"),
    (f"SELECT qty % 2 AS odd, count(*) AS n FROM {O} GROUP BY odd", "Reformat Aggregate"),
    (f"SELECT status, max(qty) AS top FROM {O} GROUP BY ROLLUP (status)", "Aggregate"),
    (f"SELECT *, rank() OVER (PARTITION BY status ORDER BY qty) AS r FROM {O}", "WindowFunction"),
    (
        f"SELECT id, sum(qty) OVER w AS so_far FROM {O} WINDOW w AS (ORDER BY id)",
        "WindowFunction Reformat",
    ),
    (
        f"SELECT * FROM {O} QUALIFY row_number() OVER (PARTITION BY status ORDER BY qty DESC) = 1",
        "Deduplicate",
    ),
    (
        f"SELECT id, lag(qty) OVER (ORDER BY id) AS last FROM {O} QUALIFY last > 2",
        "WindowFunction Filter Reformat",
    ),
    (f"SELECT id FROM {O} UNION ALL SELECT id FROM {C}", "Reformat Reformat Union"),
    (f"SELECT customer FROM {O} EXCEPT SELECT id FROM {C}", "Reformat Reformat Except"),
    (f"SELECT customer FROM {O} INTERSECT SELECT id FROM {C}", "Reformat Reformat Intersect"),
    (f"SELECT o.id FROM {O} o ANTI JOIN {C} c ON c.id = o.customer", "Join Reformat"),
]

JOINS = [
    f"SELECT o.id, c.id, c.name FROM {O} o {kind} JOIN {C} c ON {condition}"
    for kind in ("INNER", "LEFT", "RIGHT", "FULL")
    for condition in ("o.customer = c.id", "c.id = o.customer AND (qty > 2 OR region = 'south')")
] + [
    f"SELECT {columns} FROM {O} a {kind} JOIN (SELECT id + 2 AS id, qty FROM {O}) b {condition}"
    for kind in ("INNER", "LEFT", "RIGHT", "FULL")
    for columns, condition in (
        ("a.id, b.id, a.qty, b.qty", "ON a.id = b.id"),
        ("b.id, a.qty", "ON a.id = b.id"),
        ("id, a.qty, b.qty", "USING (id)"),
    )
] + [
    f"SELECT c.region, sum(o.amount) AS total FROM {C} c, {O} o WHERE c.id = o.customer GROUP BY 1",
    f"SELECT * FROM {O} o JOIN {C} c ON o.customer = c.id",
    f"SELECT * FROM {O} a FULL JOIN {O} b ON a.qty = b.qty AND a.id < b.id WHERE a.id > 10",
    f"SELECT name, qty FROM {C} c, {O} WHERE c.id = customer AND qty > 1",
    f"SELECT a.id, b.id, c.id, c.name FROM {O} a JOIN {O} b ON a.customer = b.customer"
    f" LEFT JOIN {C} c ON c.id = b.customer AND a.id < b.id",
]  # fmt: skip


def assert_same_result(project, view, sql):
    wanted, got = project.send("query", sql=sql)["rows"], project.preview(leaf(view))["rows"]
    order = list if "LIMIT" in sql else unordered
    assert order(got["rows"]) == order(wanted["rows"]), sql
    assert [c["type"] for c in got["columns"]] == [c["type"] for c in wanted["columns"]], sql


def test_clauses_become_their_gems(project):
    add_samples(project)
    for sql, gems in QUERIES:
        view = load(project, sql)
        assert [kind for kind in kinds(view) if kind != "Table"] == gems.split(), sql
        assert_same_result(project, view, sql)
        assert_laid_out(view)


def test_joins_keep_each_side_s_values(project):
    add_samples(project)
    for sql in JOINS:
        view = load(project, sql)
        assert "SQLStatement" not in kinds(view), sql
        assert_same_result(project, view, sql)


def test_unknown_tables_wait_and_then_work(project):
    imported = []
    for sql in [sql for sql, _ in QUERIES] + JOINS:
        view = load(project, sql)
        sources = [gem for gem in view["gems"] if gem["type"] == "Table"]
        assert [p["class"] for p in view["problems"]] == ["UNKNOWN_COLUMNS"] * len(sources), sql
        assert all(gem["status"] == "waiting" for gem in view["gems"] if gem not in sources), sql
        assert "SQLStatement" not in kinds(view), sql
        imported.append((sql, view))
    project.pipeline = project.send("add_pipeline")["id"]
    add_samples(project)
    for sql, view in imported:
        assert_same_result(project, view, sql)


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT * FROM {O} JOIN {C} USING (id)",
        f"SELECT * EXCEPT (qty) FROM {O}",
        f"SELECT amount * 2 AS qty, qty + 1 AS more FROM {O}",
        f"SELECT *, qty + 1 AS more FROM {O} ORDER BY -id LIMIT 2",
        f"SELECT id FROM {O} WHERE customer IN (SELECT id FROM {C})",
        f"SELECT * FROM {O} NATURAL JOIN {C}",
        f"SELECT o.id, c.id FROM {O} o, {C} c WHERE qty > (SELECT 3)",
    ],
)
def test_what_depends_on_unknown_columns_stays_sql(project, sql):
    view = load(project, sql)
    assert "SQLStatement" in kinds(view)
    project.pipeline = project.send("add_pipeline")["id"]
    add_samples(project)
    assert_same_result(project, view, sql)


def test_gems_are_labelled_after_ctes_and_keep_the_text(project):
    add_samples(project)
    view = load(
        project,
        f"""WITH paid AS (SELECT * FROM {O} o WHERE o.Status  =  "paid" /* not open */ OR 1=2),
                 spend AS (SELECT customer, sum(amount) AS total FROM paid GROUP BY customer),
                 unused AS (SELECT * FROM shop.sales.returns)
            SELECT name, total FROM spend JOIN {C} ON id = customer""",
    )
    assert labelled(view, "paid")["summary"] == 'Status  =  "paid" /* not open */ OR 1=2'
    assert labelled(view, "spend")["type"] == "Aggregate"
    assert unordered(project.rows(leaf(view))) == [["Alder Cafe", "30.00"], ["Birch Books", None]]
    assert {table["name"] for table in project.send("outline")["tables"]} == set(SHOP)


def test_only_the_fragment_stays_sql(project):
    add_samples(project)
    sql = f"""WITH big AS (SELECT * FROM {O} WHERE qty > (SELECT avg(qty) FROM {O}))
              SELECT status, count(*) AS n FROM big GROUP BY status"""
    view = load(project, sql)
    assert kinds(view) == ["Table", "SQLStatement", "Aggregate"]
    project.send("rename_gem", gem=view["gems"][0]["id"], label="Another label")
    assert_same_result(project, view, sql)


def test_a_long_union_takes_several_gems(project):
    view = load(project, " UNION ALL ".join(f"SELECT {number}" for number in range(70)))
    assert kinds(view).count("Union") == 3
    assert sorted(int(cell) for (cell,) in project.rows(leaf(view))) == list(range(70))
    assert_laid_out(view)


def test_in_and_exists_become_semi_and_anti_joins(project):
    add_samples(project)
    for test, rows in [
        (f"id IN (SELECT customer FROM {O})", [["1"], ["2"]]),
        (f"EXISTS (SELECT 1 FROM {O} WHERE customer = c.id AND id > 11)", [["2"]]),
        (f"NOT EXISTS (SELECT * FROM {O} o WHERE o.customer = c.id)", [["3"], ["4"]]),
    ]:
        view = load(project, f"SELECT id FROM {C} c WHERE {test}")
        assert "Join" in kinds(view) and "SQLStatement" not in kinds(view)
        assert unordered(project.rows(leaf(view))) == rows


PARTS = {
    "w.s.part": ("p_key INT, p_size INT", "1,15\n2,15\n3,7\n"),
    "w.s.supplier": ("s_key INT, s_nation INT, s_name STRING", "1,1,Ash\n2,2,Elm\n3,1,Oak\n"),
    "w.s.stock": ("k_part INT, k_supplier INT, k_cost INT", "1,1,5\n1,2,6\n2,3,7\n3,1,9\n"),
    "w.s.nation": ("n_key INT, n_name STRING", "1,Chile\n2,Kenya\n"),
}
COMMAS = """SELECT s_name, sum(k_cost) AS cost
FROM w.s.part, w.s.supplier, w.s.stock, w.s.nation
WHERE p_key = k_part AND s_key = k_supplier AND p_size = 15 AND s_nation = n_key
  AND n_name = 'Chile'
GROUP BY s_name ORDER BY cost DESC"""


def test_comma_joins_get_their_keys_from_where(tmp_path):
    with Project(tmp_path / "known") as project:
        add_samples(project, PARTS)
        view = load(project, COMMAS)
        joins = [gem["summary"] for gem in view["gems"] if gem["type"] == "Join"]
        assert joins == ["inner on p_key", "inner on k_supplier", "inner on s_nation"]
        assert labelled(view, "Filter")["summary"] == "p_size = 15 AND n_name = 'Chile'"
        assert project.rows(leaf(view)) == [["Oak", "7"], ["Ash", "5"]]
        assert_laid_out(view)
        star = "SELECT * FROM w.s.part, w.s.supplier, w.s.stock WHERE p_key = k_part"
        assert_same_result(project, load(project, star), star)
    with Project(tmp_path / "unknown") as project:
        view = load(project, COMMAS)
        project.pipeline = project.send("add_pipeline")["id"]
        add_samples(project, PARTS)
        assert project.rows(leaf(view)) == [["Oak", "7"], ["Ash", "5"]]


def test_a_mistake_is_refused_at_its_spot(project):
    add_samples(project)
    sql = f"SELECT id\nFROM {O}\nWHERE amout > 1"
    with pytest.raises(CommandError, match=r"UNRESOLVED_COLUMN: Line 3: .*amout") as error:
        load(project, sql)
    assert sql[error.value.problem["start"] : error.value.problem["end"]] == "amout"


def test_a_function_that_only_the_warehouse_has_is_imported(project):
    add_samples(project)
    view = load(project, f"SELECT id, score_of(qty) AS score FROM {O}")
    assert kinds(view) == ["Table", "Reformat"]
    assert [problem["class"] for problem in view["problems"]] == ["UNRESOLVED_ROUTINE"]
