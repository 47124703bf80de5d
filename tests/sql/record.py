"""Fills in the answers in .test files from Spark. Needs pyspark and Java."""

import argparse
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fixtures import Answer, fixture_files, read_file, write_file, write_row

Ask = Callable[[str], Answer]


def error_answer(condition: str | None, message: str) -> Answer:
    """Keeps the main class only. Numbered placeholders and Java's names are not classes."""
    name = (condition or "").split(".")[0]
    is_class = name.isupper() and not name.startswith(("_LEGACY", "INTERNAL_ERROR"))
    return Answer(error=name if is_class else "", message=message)


def ask_session(spark: Any, sql: str) -> Answer:
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    try:
        frame = spark.sql(sql)
        types = [column.dataType.simpleString() for column in frame.schema]
        names = [f"c{i}" for i in range(len(types))]
        texts = frame.toDF(*names).selectExpr(*[f"CAST({name} AS STRING)" for name in names])
        return Answer(types, [list(row) for row in texts.collect()])
    except PySparkException as problem:
        return error_answer(problem.getCondition(), str(problem)[:300])
    except Py4JJavaError as problem:
        return error_answer(None, str(problem.java_exception)[:300])


def start_spark() -> Any:
    from pyspark.sql import SparkSession

    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.ansi.enabled", "true")
        # These suit many small queries.
        .config("spark.sql.adaptive.enabled", "false")
        .config("spark.sql.codegen.wholeStage", "false")
        .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
        .config("spark.python.sql.dataFrameDebugging.enabled", "false")
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    logging.disable()
    return spark


def record(path: Path, ask: Ask, again: bool) -> None:
    cases = read_file(path)
    for case in cases:
        if not case.sql or {"from-manual", "unsupported"} & set(case.flags):
            continue
        if again or not case.answer:
            case.answer = ask(case.sql)
            if "ordered" not in case.flags:
                case.answer.rows.sort(key=write_row)
            if case.answer.error is not None:
                print(f"{case.place}: {case.answer.message.strip()[:150]!r}", file=sys.stderr)
    write_file(path, cases)


def main(ask: Ask | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: every fixture file")
    parser.add_argument("--again", action="store_true", help="also replace existing answers")
    options = parser.parse_args()
    spark = None if ask else start_spark()
    for path in options.files or fixture_files():
        record(path, ask or (lambda sql: ask_session(spark, sql)), options.again)


if __name__ == "__main__":
    main()
