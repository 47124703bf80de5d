"""Reads and writes the .test files, whose format docs/testing-sql.md describes."""

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = Path(__file__).parent
RULE = "----"
FLAGS = {"ordered", "approximate", "unsupported", "from-manual"}
UNSUPPORTED = "UNSUPPORTED"
TOLERANCE = {"double": 1e-12, "float": 1e-6}

Row = list[str | None]


@dataclass
class Answer:
    """Types and rows, or an error class, which is empty when Spark gives the error none."""

    types: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    error: str | None = None
    message: str = ""

    def lines(self) -> list[str]:
        if self.error is not None:
            return [f"error {self.error}".strip()]
        return [write_row(row) for row in [list[str | None](self.types), *self.rows]]

    def __str__(self) -> str:
        return "\n".join([*self.lines(), self.message]).rstrip()


@dataclass
class Case:
    place: str
    comments: list[str]
    sql: str
    flags: list[str]
    answer: Answer | None

    def lines(self) -> list[str]:
        if not self.sql:
            return self.comments
        answer = self.answer.lines() if self.answer else []
        return [*self.comments, self.sql, " ".join([RULE, *self.flags]), *answer]


def write_cell(value: str | None) -> str:
    if value is None:
        return "NULL"
    plain = value.isprintable() and value == value.strip() and "|" not in value
    if plain and value not in ("", "NULL") and not value.startswith('"'):
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())


def write_row(row: Row) -> str:
    return " | ".join(map(write_cell, row))


def read_row(line: str) -> Row:
    cells = re.findall(r'(?:^| \| )("(?:[^"\\]|\\.)*"|[^|]*?)(?= \| |$)', line)
    return [None if c == "NULL" else json.loads(c) if c.startswith('"') else c for c in cells]


def read_answer(lines: list[str]) -> Answer | None:
    if not lines:
        return None
    if lines[0].split()[0] == "error":
        return Answer(error=lines[0].removeprefix("error").strip())
    return Answer([str(name) for name in read_row(lines[0])], list(map(read_row, lines[1:])))


def read_case(place: str, lines: list[str]) -> Case:
    start = next((i for i, line in enumerate(lines) if not line.startswith("#")), len(lines))
    end = next((i for i, line in enumerate(lines) if line.split()[:1] == [RULE]), len(lines))
    flags = lines[end].split()[1:] if end < len(lines) else []
    if not FLAGS.issuperset(flags):
        raise ValueError(f"{place}: the flags are {', '.join(sorted(FLAGS))}")
    sql = "\n".join(lines[start:end])
    return Case(place, lines[:start], sql, flags, read_answer(lines[end + 1 :]))


def read_file(path: Path) -> list[Case]:
    """Every paragraph of the file. One that holds only comments has no SQL."""
    text = path.read_text(encoding="utf-8")
    cases = []
    for paragraph in re.finditer(r"(?:.+\n?)+", text):
        line = text.count("\n", 0, paragraph.start()) + 1
        cases.append(read_case(f"{path.name}:{line}", paragraph[0].rstrip("\n").split("\n")))
    return cases


def write_file(path: Path, cases: Iterable[Case]) -> None:
    path.write_text("\n\n".join("\n".join(c.lines()) for c in cases) + "\n", encoding="utf-8")


def fixture_files() -> list[Path]:
    return sorted(FOLDER.glob("*.test"))


def close_enough(type_name: str, expected: str | None, actual: str | None) -> bool:
    if expected == actual or expected is None or actual is None or type_name not in TOLERANCE:
        return expected == actual
    return math.isclose(float(expected), float(actual), rel_tol=TOLERANCE[type_name])


def agrees(expected: Answer, actual: Answer, flags: Iterable[str] = ()) -> bool:
    if expected.error == "":
        return actual.error not in (None, UNSUPPORTED, "INTERNAL_ERROR")
    if expected.error or actual.error is not None:
        return expected.error == actual.error
    if expected.types != actual.types or len(expected.rows) != len(actual.rows):
        return False
    wanted, got = expected.rows, actual.rows
    if "ordered" not in flags:
        wanted, got = sorted(wanted, key=write_row), sorted(got, key=write_row)
    if "approximate" not in flags:
        return wanted == got
    return all(
        all(map(close_enough, expected.types, a, b)) for a, b in zip(wanted, got, strict=True)
    )
