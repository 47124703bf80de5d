"""Compares Lapidary with live Spark on random SQL, as typed and as Lapidary prints it.

A case is one expression, over a table of three rows, or one query. The two agree when types and
rows are equal, or when both raise: which of two errors comes first is not compared.
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "sql"))

import client
import random_queries
from fixtures import UNSUPPORTED, Answer, agrees
from random_sql import Expressions, example_calls
from record import Ask, ask_session, start_spark

EXPRESSIONS_PER_ROUND = 114
CALLS_PER_ROUND = 78
QUERIES_PER_ROUND = 8
CASES_PER_ROUND = EXPRESSIONS_PER_ROUND + CALLS_PER_ROUND + QUERIES_PER_ROUND

# The JVM and the C library may round these differently in the last place.
TRANSCENDENTAL = re.compile(
    r"(a?(sin|cos|tan)h?2?|cot|sec|csc|exp|expm1|ln|log\w*|pow\w*|cbrt|hypot)\("
)


@dataclass
class Comparison:
    ours: client.Client
    spark: Ask
    report: Callable[[str], None]
    tally: Counter[str] = field(default_factory=Counter)

    def difference(self, sql: str, ours: Answer, flags: list[str]) -> str | None:
        theirs = self.spark(sql)
        if ours.error is not None and theirs.error is not None:
            return None
        if not agrees(theirs, ours, flags):
            return f"-- Spark\n{theirs}\n-- Lapidary\n{ours}"
        printed = self.ours.printed(sql) or "does not print"
        if self.ours.printed(printed) != printed:
            return f"-- prints as\n{printed}\n-- and then as\n{self.ours.printed(printed)}"
        theirs = self.spark(printed)
        if not agrees(theirs, ours, flags):
            return f"-- prints as\n{printed}\n-- Spark, on that\n{theirs}\n-- Lapidary\n{ours}"
        return None

    def alone(self, sql: str, flags: list[str]) -> None:
        ours = self.ours.query(sql)
        if ours.error == UNSUPPORTED:
            self.tally["declined"] += 1
        elif difference := self.difference(sql, ours, flags):
            self.tally["differ"] += 1
            self.report(f"{sql}\n{difference}\n")
        else:
            self.tally["same rows" if ours.error is None else "both raise"] += 1

    def together(self, table: Expressions, expressions: list[str], flags: list[str]) -> None:
        """Spark takes as long over one expression as over many, so halve only on a difference."""
        sql = table.select(expressions)
        if len(expressions) == 1:
            self.alone(sql, flags)
            return
        ours = self.ours.query(sql)
        if ours.error is None and not self.difference(sql, ours, flags):
            self.tally["same rows"] += len(expressions)
            return
        half = len(expressions) // 2
        self.together(table, expressions[:half], flags)
        self.together(table, expressions[half:], flags)

    def raising(self, table: Expressions, expressions: list[str]) -> None:
        """Checks many failures in one query: on a date, try_add gives NULL for any error inside."""
        tried = [f"try_add(DATE '2000-01-01', if(({e}) IS NULL, 1, 2))" for e in expressions]
        answer = self.spark(table.select(tried))
        if answer.error is not None and len(expressions) > 1:
            half = len(expressions) // 2
            self.raising(table, expressions[:half])
            self.raising(table, expressions[half:])
            return
        for i, expression in enumerate(expressions):
            if any(row[i] is None for row in answer.rows):
                self.tally["both raise"] += 1
            else:
                self.alone(table.select([expression]), [])

    def run(self, seeds: range) -> None:
        examples = [c for c in example_calls() if self.is_scalar(*c)]
        for seed in seeds:
            chance = random.Random(seed)
            table = Expressions(chance)
            expressions = [table.any() for _ in range(EXPRESSIONS_PER_ROUND)]
            expressions += [table.call(*chance.choice(examples)) for _ in range(CALLS_PER_ROUND)]
            batches: dict[bool, list[str]] = {False: [], True: []}
            failing = []
            for expression in expressions:
                sql = table.select([expression])
                error = self.ours.query(sql).error
                if error is None:
                    batches[bool(TRANSCENDENTAL.match(expression))].append(expression)
                elif error != UNSUPPORTED and self.ours.printed(sql):
                    failing.append(expression)
                else:
                    self.alone(sql, [])
            if failing:
                self.raising(table, failing)
            for approximate, batch in batches.items():
                if batch:
                    self.together(table, batch, ["ordered"] + ["approximate"] * approximate)
            for _ in range(QUERIES_PER_ROUND):
                self.alone(random_queries.query(chance), [])

    def is_scalar(self, name: str, arguments: list[str]) -> bool:
        """Whether the example gives one value by itself, on both sides."""
        call = f"{name}({', '.join(arguments)})"
        is_ours = self.ours.query(f"SELECT 1 WHERE {call} IS NULL").error is None
        return is_ours and self.spark(f"SELECT {call}").error is None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="such as build/native/lapidary")
    parser.add_argument("--cases", type=int, default=50_000)
    parser.add_argument("--seed", type=int, default=0, help="that of the first round")
    options = parser.parse_args()
    os.environ["LAPIDARY"] = str(options.program)
    spark = start_spark()
    with tempfile.TemporaryDirectory() as folder, client.native(Path(folder)) as ours:
        comparison = Comparison(ours, lambda sql: ask_session(spark, sql), print)
        comparison.run(range(options.seed, options.seed + options.cases // CASES_PER_ROUND))
    print(", ".join(f"{count} {verdict}" for verdict, count in comparison.tally.items()))
    return 1 if comparison.tally["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
