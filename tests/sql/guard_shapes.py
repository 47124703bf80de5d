"""Queries in which a cast or a division meets a bad row unless its guard runs first.

They read `t`, whose row 2 has text that is no number and a zero, and `u`, which lacks that key.
Each gives the one row k = 3. The tables come from range(), because Spark computes a query over
plain VALUES as written, before it moves anything.
"""

TABLES = """
WITH t AS (SELECT int(id) AS k, elt(int(id), '10', 'bad', '30') AS s, int(id) - 2 AS z
  FROM range(1, 4)),
u AS (SELECT int(id) * 2 - 1 AS k FROM range(1, 3))
"""
TESTS = ["int(s) > 10", "s > 10", "10 / z > 0"]
SHAPES = [
    "SELECT k FROM t WHERE k <> 2 AND {test}",
    "SELECT k FROM t WHERE CASE WHEN k <> 2 THEN {test} END",
    "SELECT k FROM (SELECT * FROM t WHERE k <> 2) WHERE {test}",
    "SELECT k FROM (SELECT * FROM t WHERE nullif(k, 2) > 0) WHERE {test}",
    ", kept AS (SELECT k, {test} AS ok FROM t WHERE k <> 2) SELECT k FROM kept WHERE ok",
    "SELECT k FROM t JOIN u USING (k) WHERE {test}",
    "SELECT k FROM u LEFT JOIN t USING (k) WHERE {test}",
    "SELECT t.k FROM t, u WHERE t.k = u.k AND {test}",
    "SELECT t.k FROM t JOIN u ON t.k = u.k AND {test}",
    "SELECT t.k FROM u LEFT JOIN t ON t.k = u.k AND {test} WHERE t.k > 0",
    "SELECT k FROM (SELECT k, {test} AS ok FROM t JOIN u USING (k)) WHERE ok",
    "SELECT k FROM t SEMI JOIN u USING (k) WHERE {test}",
    "SELECT k FROM t ANTI JOIN (SELECT id AS k FROM range(2, 3)) USING (k) WHERE {test}",
    "SELECT k FROM t WHERE k IN (SELECT k FROM u) AND {test}",
    "SELECT k FROM (SELECT * FROM t WHERE EXISTS (SELECT 1 FROM u WHERE u.k = t.k)) WHERE {test}",
    "SELECT k FROM (SELECT k, s, z FROM t GROUP BY ALL HAVING max(k) <> 2) WHERE {test}",
    "SELECT k FROM t GROUP BY k, s, z HAVING max(k) <> 2 AND {test}",
    "SELECT k FROM t JOIN u USING (k) GROUP BY k, s, z HAVING {test}",
    "SELECT k FROM (SELECT * FROM t EXCEPT SELECT * FROM t WHERE k = 2) WHERE {test}",
    "SELECT k FROM (SELECT * FROM t INTERSECT SELECT * FROM t WHERE k <> 2) WHERE {test}",
    "SELECT k FROM (SELECT * FROM t ORDER BY k DESC LIMIT 1) WHERE {test}",
    "SELECT k FROM (SELECT * FROM t QUALIFY max(k) OVER (PARTITION BY s, z) <> 2) WHERE {test}",
    "SELECT k FROM t QUALIFY max(k) OVER (PARTITION BY s, z) <> 2 AND {test}",
    "SELECT max(k) FILTER (WHERE k <> 2 AND {test}) FROM t",
]
GUARDED = [TABLES + shape.format(test=test) for shape in SHAPES for test in TESTS]
UNGUARDED = [TABLES + f"SELECT k FROM t WHERE {test}" for test in TESTS]
