"""Random queries give the same rows as gems, whether their tables come before them or after."""

import random

import pytest
from driver import CommandError, Project, unordered
from imported import add_samples, kinds, leaf, load

QUERIES = 150
TABLES = {
    "w.s.p": ("k INT, a INT, x INT", "1,1,5\n2,,6\n2,3,7\n,4,8\n5,2,\n"),
    "w.s.q": ("k BIGINT, a INT, y INT", "1,2,1\n2,3,2\n3,3,\n,1,4\n"),
    "w.s.r": ("z INT, k INT, a_2 INT", "1,2,9\n2,5,8\n,4,7\n"),
}
COLUMNS = {name: [c.split()[0] for c in schema.split(",")] for name, (schema, _) in TABLES.items()}


def random_from(chance, depth):
    """A FROM clause, and the names that may be used after it. Not all of those are valid."""
    text, names = "", []
    for alias in "tuv"[: chance.choice([1, 1, 2, 2, 3])]:
        table = chance.choice(list(TABLES))
        own = COLUMNS[table]
        if depth and chance.random() < 0.25:
            table, own = f"({random_select(chance, depth - 1, ['k', 'a'])})", ["k", "a"]
        mine = [f"{alias}.{column}" for column in own]
        if not text:
            text = f"{table} {alias}"
        elif chance.random() < 0.2:
            text += f", {table} {alias}"
        else:
            kind = chance.choice(["INNER", "LEFT", "RIGHT", "FULL"])
            on = f"ON {chance.choice(names[:1] + names)} = {chance.choice([f'{alias}.k', *mine])}"
            text += f" {kind} JOIN {table} {alias} {chance.choice([on, on, 'USING (k)'])}"
        names += mine
    return text, names + [chance.choice(names)[2:] for _ in range(2)]


def random_select(chance, depth, aliases):
    source, names = random_from(chance, depth)

    def value():
        a, b = chance.choices(names, k=2)
        return chance.choice([a, a, a, f"({a} + {b}) % 3", f"coalesce({a}, {b})"])

    items, rest = [value() for _ in aliases], ""
    if chance.random() < 0.5:
        rest += f" WHERE {value()} {chance.choice(['=', '<=', '<=>'])} {value()}"
    shape = chance.random()
    if shape < 0.3:
        items[1:] = [f"{chance.choice(['sum', 'max', 'count'])}({item})" for item in items[1:]]
        rest += f" GROUP BY {chance.choice(['1', 'ALL', items[0], aliases[0]])}"
        rest += chance.choice(["", f" HAVING min({value()}) > 1", f" HAVING {aliases[1]} > 1"])
    elif shape < 0.5:
        items[-1] = f"sum({items[-1]}) OVER (PARTITION BY {value()} ORDER BY {value()})"
        rest += chance.choice(["", f" QUALIFY {aliases[-1]} > 2"])
    if chance.random() < 0.3:
        positions = ", ".join(str(i + 1) for i in range(len(items)))
        rest += f" ORDER BY {chance.choice([*aliases, value()])} DESC, {positions} LIMIT 3"
    listed = ", ".join(f"{item} AS {alias}" for item, alias in zip(items, aliases, strict=True))
    return f"SELECT {chance.choice(['', '', 'DISTINCT '])}{listed} FROM {source}{rest}"


def result(rows):
    return [column["type"] for column in rows["columns"]], unordered(rows["rows"])


@pytest.mark.parametrize("seed", range(2))
def test_random_queries(tmp_path, seed):
    chance = random.Random(seed)
    with Project(tmp_path / "known") as known:
        add_samples(known, TABLES)
        cases = []
        while len(cases) < QUERIES:
            sql = random_select(chance, 1, chance.sample(["k", "a", "x", "n", "m"], 3))
            try:
                wanted = result(known.send("query", sql=sql, limit=100_000)["rows"])
            except CommandError:
                continue
            view = load(known, sql)
            assert result(known.preview(leaf(view))["rows"]) == wanted, sql
            known.send("undo")
            cases.append((sql, wanted, "SQLStatement" in kinds(view)))
    assert sum(stays_sql for _, _, stays_sql in cases) < QUERIES / 10
    for start in range(0, QUERIES, 30):
        with Project(tmp_path / f"unknown{start}") as project:
            first, batch = project.pipeline, cases[start : start + 30]
            lasts = [leaf(load(project, sql)) for sql, _, _ in batch]
            project.pipeline = first
            add_samples(project, TABLES)
            for last, (sql, wanted, _) in zip(lasts, batch, strict=True):
                try:
                    assert result(project.preview(last)["rows"]) == wanted, sql
                except CommandError as error:
                    # An alias in QUALIFY that the table has too is reported, and never guessed at.
                    assert "QUALIFY" in sql and "COLUMN_ALREADY_EXISTS" in str(error), sql
