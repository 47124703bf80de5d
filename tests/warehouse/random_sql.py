"""Seeded, well-typed SQL that leans towards the edges of each type."""

import random
import re
from pathlib import Path

REFERENCE = Path(__file__).resolve().parents[2] / "docs" / "functions.md"

# For each kind of value: the types of its columns, then ordinary values, then awkward ones.
KINDS = {
    "whole": (
        ["TINYINT", "SMALLINT", "INT", "BIGINT"],
        ["0", "1", "2", "3", "-1", "7", "-12", "100"],
        ["127", "-128", "32767", "2147483647", "-2147483648", "9223372036854775807", "16777217"],
    ),
    "exact": (
        ["DECIMAL(5,2)", "DECIMAL(18,2)", "DECIMAL(19,4)", "DECIMAL(38,10)", "DECIMAL(38,0)"],
        ["0.00", "1.5", "-2.5", "0.005", "12.345", "99.99", "-0.45", "3.0"],
        ["999.99", "9999999999999999.99", "0.0000000001", "9" * 28 + "." + "9" * 10, "9" * 38],
    ),
    "real": (
        ["FLOAT", "DOUBLE"],
        ["0D", "1.5D", "-2.5D", "0.1D", "0.1F", "3F", "123.456D", "1e-3"],
        [
            "-0.0D",
            "1e7",
            "1e23",
            "1e308",
            "4.9e-324",
            "2147483648F",
            "double('NaN')",
            "double('inf')",
            "float('-inf')",
            "9007199254740993D",
        ],
    ),
    "text": (
        ["STRING", "STRING"],
        ["'a'", "'Cola Zero'", "''", "'abcabc'", "'12'", "' x '", "'a,b,,c'", "'B'"],
        ["'é😀ß'", "'İi'", "'%_'", r"'a\\b'", r"'it\'s'", r"'a\nb'", "'1.50'", "'2026-01-31'"],
    ),
    "truth": (["BOOLEAN"], ["true", "false"], ["true"]),
    "date": (
        ["DATE", "DATE"],
        ["DATE '2026-01-31'", "DATE '2024-02-29'", "DATE '2025-12-29'", "DATE '1999-07-04'"],
        ["DATE '1969-12-31'", "DATE '0001-01-01'", "DATE '9999-12-31'", "DATE '1582-10-10'"],
    ),
    "time": (
        ["TIMESTAMP", "TIMESTAMP_NTZ"],
        ["TIMESTAMP '2026-03-31 14:30:05'", "TIMESTAMP_NTZ '2024-02-29 00:00:00.25'"],
        ["TIMESTAMP '1969-12-31 23:59:59.999999'", "TIMESTAMP '9999-12-31 23:59:59'"],
    ),
    "months": (
        ["INTERVAL YEAR TO MONTH"],
        ["INTERVAL 1 MONTH", "INTERVAL '-1-6' YEAR TO MONTH", "INTERVAL 2 YEARS"],
        ["INTERVAL 0 MONTHS", "INTERVAL 1000 YEARS"],
    ),
    "span": (
        ["INTERVAL DAY TO SECOND"],
        ["INTERVAL 1 DAY", "INTERVAL -90 MINUTES", "INTERVAL '1 02:03:04.5' DAY TO SECOND"],
        ["INTERVAL 0 SECONDS", "INTERVAL 1 MICROSECOND", "INTERVAL 100000 DAYS"],
    ),
    "list": (
        ["ARRAY<INT>"],
        ["array(1, 2, 3)", "array(3, 1, 1)", "array(2)"],
        ["array(1, NULL)", "CAST(array() AS ARRAY<INT>)"],
    ),
}
NUMBERS = ["whole", "exact", "real"]
SPELLINGS = {
    "whole": ["'12'", "' -7 '", "'+3'", "'1.0'", "'1e2'", "'300'", "''"],
    "exact": ["'1.005'", "'-.5'", "'1e2'", "' 5. '", "'1,5'", "'1E-40'"],
    "real": ["'1.5'", "'NaN'", "'-Infinity'", "'1e400'", "'1d'", "'0x1p3'", "'.'"],
    "truth": ["'true'", "' No '", "'1'", "'2'"],
    "date": ["'2026-1-5'", "'2026'", "'2026-02-30'", "'2026-01-31 junk'", "'2026-01-31T10:00'"],
    "time": ["'2026-01-31 10:5'", "'2026-01-31T23:59:59.1234567Z'", "'2026-01-31 01:00:00+05:30'"],
    "months": ["'1-2'", "'-0-11'"],
    "span": ["'1 02:03:04'", "'0 24:00:00'"],
}

# `{kind}` is a value of that kind, `{number}` any number, `{same}` the form's own kind, and `{any}`
# one kind that is drawn for the whole form.
ANY_FORMS = [
    "CASE WHEN {truth} THEN {same} ELSE {same} END",
    "CASE {any} WHEN {any} THEN {same} WHEN {any} THEN {same} END",
    "coalesce({same}, {same})",
    "if({truth}, {same}, NULL)",
    "nullif({same}, {same})",
    "greatest({same}, {same})",
    "least({same}, {same}, {same})",
    "array({same}, {same})[1]",
    "named_struct('f', {same}).f",
    "map('k', {same})['k']",
]
SUMS = ["{same} + {same}", "{same} - {same}", "-{same}"]
PRODUCTS = ["{same} * {same}", "{same} % {same}", "pmod({same}, {same})", "abs({same})"]
TOLERANT = [f"try_{name}({{same}}, {{same}})" for name in ("add", "subtract", "multiply", "mod")]
FORMS = {
    "whole": [
        *SUMS,
        *PRODUCTS,
        *TOLERANT,
        "{whole} DIV {whole}",
        "{exact} DIV {exact}",
        "{whole} & {whole}",
        "{whole} | {whole}",
        "{whole} ^ {whole}",
        "~{whole}",
        "{whole} << 3",
        "shiftright({whole}, 1)",
        "length({text})",
        "year({date})",
        "{whole} + '2'",
        "{span} DIV {span}",
    ],
    "exact": [
        *SUMS,
        *PRODUCTS,
        *TOLERANT,
        "{exact} / {exact}",
        "try_divide({exact}, {whole})",
        "{exact} * {whole}",
        "{whole} / {exact}",
        "{whole} - {exact}",
        "{exact} % {whole}",
        "round({exact}, 1)",
        "coalesce({exact}, {whole})",
        "ceil({exact})",
    ],
    "real": [
        *SUMS,
        *PRODUCTS,
        "{whole} / {whole}",
        "{real} / {number}",
        "{number} * {real}",
        "try_divide({real}, {number})",
        "{exact} + '1.5'",
        "coalesce({number}, {real})",
    ],
    "text": [
        "{text} || {text}",
        "{text} || {any}",
        "CAST({any} AS STRING)",
        "upper({text})",
        "substr({text}, 2, 3)",
        "typeof({any})",
        "CAST(struct({any}, {text}) AS STRING)",
    ],
    "truth": [f"{{any}} {symbol} {{any}}" for symbol in ("=", "<>", "<", ">=", "<=>")]
    + ["{number} < {number}", "{number} = {number}", "{date} <= {time}", "{number} > '2'"]
    + ["{truth} AND {truth}", "{truth} OR {truth}", "NOT {truth}", "{truth} IS NOT TRUE"]
    + ["{any} IS NULL", "{any} IN ({any}, {any})", "{number} NOT IN ({number}, {number})"]
    + ["{any} BETWEEN {any} AND {any}", "{text} LIKE '%a_%'", "exists({list}, e -> e > {whole})"]
    + ["({any}, {whole}) < ({any}, {whole})"],
    "date": ["{date} + 30", "{date} - {months}", "{date} + {months}", "last_day({date})"],
    "time": ["{time} + {span}", "{time} - {months}", "{date} + INTERVAL 36 HOURS"],
    "months": [*SUMS, "{months} * {number}", "{months} / {number}"],
    "span": [*SUMS, "{span} * {number}", "{span} / {number}", "{time} - {time}", "{date} - {date}"],
    "list": ["transform({list}, e -> e + {whole})", "filter({list}, e -> {truth})"],
}
CAST_FROM = {
    "whole": [*NUMBERS, "truth", "months", "span"],
    "exact": [*NUMBERS, "truth", "span"],
    "real": [*NUMBERS, "truth"],
    "truth": NUMBERS,
    "date": ["time"],
    "time": ["date", "time"],
}

# These depend on the clock, the machine or chance; or their answer has no fixed order.
UNREPEATABLE = re.compile(
    r"\b(current_|curdate|now|getdate|localtime|rand|uuid|uniform|shuffle|unix_timestamp\(\))"
)
# Spark takes minutes, or all its memory, over a size or a count of places in the millions.
TAKES_A_SIZE = re.compile(
    r"b?round|ceil|floor|format_number|space|[lr]pad|sequence|.*(repeat|insert)"
)
LITERAL_KINDS = {
    r"-?\d+": "whole",
    r"-?\d*\.\d+": "exact",
    r"'.*'": "text",
    r"DATE '.*'": "date",
    r"TIMESTAMP\w* '.*'": "time",
    r"(?i)true|false": "truth",
    r"array\([\d, NUL]*\)": "list",
}


def split_arguments(text: str) -> list[str]:
    arguments, depth = [""], 0
    for token in re.findall(r"'(?:\\.|[^'\\])*'|.", text):
        depth += (token in "([") - (token in ")]")
        if depth < 0:
            return []
        if token == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip() for argument in arguments]


def example_calls() -> list[tuple[str, list[str]]]:
    """The function reference's examples, which show a fitting value for each parameter."""
    page = REFERENCE.read_text(encoding="utf-8")
    found = re.findall(r"^  `([a-z_0-9]+)\((.*)\)` gives", page, re.MULTILINE)
    calls = [(name, split_arguments(inside)) for name, inside in found]
    return [c for c in calls if any(c[1]) and not UNREPEATABLE.search(f"{c[0]}({c[1]})")]


class Expressions:
    """Expressions over one random table."""

    def __init__(self, chance: random.Random, rows: int = 3, awkward: float = 0.15) -> None:
        self.chance, self.awkward = chance, awkward
        self.columns = {
            kind: [f"{kind}_{i}" for i in range(len(types))] for kind, (types, *_) in KINDS.items()
        }
        self.cells = {
            column: [f"TRY_CAST({self.literal(kind)} AS {type_name})" for _ in range(rows)]
            for kind, columns in self.columns.items()
            for column, type_name in zip(columns, KINDS[kind][0], strict=True)
        }

    def select(self, expressions: list[str]) -> str:
        items = ", ".join(f"{expression} AS e{i}" for i, expression in enumerate(expressions))
        used = [name for name in self.cells if name in items] or ["truth_0"]
        rows = zip(*(self.cells[name] for name in used), strict=True)
        values = ", ".join(f"({', '.join(row)})" for row in rows)
        return f"SELECT {items} FROM VALUES {values} AS t({', '.join(used)})"

    def literal(self, kind: str) -> str:
        types, ordinary, awkward = KINDS[kind]
        draw = self.chance.random()
        if draw < 0.08:
            return f"CAST(NULL AS {self.chance.choice(types)})"
        return self.chance.choice(awkward if draw > 1 - self.awkward else ordinary)

    def type_for(self, kind: str) -> str:
        if kind == "exact" and self.chance.random() < 0.6:
            precision = self.chance.randint(1, 38)
            return f"DECIMAL({precision},{self.chance.randint(0, precision)})"
        return self.chance.choice(KINDS[kind][0])

    def cast(self, kind: str, depth: int) -> str:
        if kind in CAST_FROM and self.chance.random() < 0.75:
            operand = self.of(self.chance.choice(CAST_FROM[kind]), depth)
        else:
            operand = self.chance.choice(SPELLINGS[kind])
        return f"{self.chance.choice(['CAST', 'TRY_CAST'])}({operand} AS {self.type_for(kind)})"

    def fill(self, form: str, kind: str, depth: int) -> str:
        named = {"same": kind, "any": self.chance.choice(list(KINDS))}

        def operand(hole: re.Match[str]) -> str:
            wanted = self.chance.choice(NUMBERS) if hole[1] == "number" else hole[1]
            text = self.of(named.get(wanted, wanted), depth)
            return text if re.fullmatch(r"[\w.]+|'[^']*'", text) else f"({text})"

        return re.sub(r"\{(\w+)\}", operand, form)

    def of(self, kind: str, depth: int) -> str:
        if depth <= 0:
            is_column = self.chance.random() < 0.65
            return self.chance.choice(self.columns[kind]) if is_column else self.literal(kind)
        below, draw = self.chance.randrange(depth), self.chance.random()
        if draw < 0.2 and kind in SPELLINGS:
            return self.cast(kind, below)
        return self.fill(self.chance.choice(ANY_FORMS if draw > 0.8 else FORMS[kind]), kind, below)

    def any(self) -> str:
        kind = self.chance.choice([*KINDS, *NUMBERS, "exact", "truth", "truth"])
        return self.of(kind, self.chance.randint(1, 3))

    def call(self, name: str, examples: list[str]) -> str:
        """The call with some arguments replaced by others of their kind, or of a near one."""

        def vary(example: str) -> str:
            kinds = [kind for form, kind in LITERAL_KINDS.items() if re.fullmatch(form, example)]
            if not kinds or self.chance.random() < 0.35:
                return example
            if kinds[0] == "whole" and TAKES_A_SIZE.fullmatch(name):
                return self.chance.choice(KINDS["whole"][1])
            near = NUMBERS if kinds[0] in NUMBERS else ["date", "time", "text"]
            is_near = self.chance.random() < 0.15 and kinds[0] in near
            return self.of(self.chance.choice(near) if is_near else kinds[0], 0)

        return f"{name}({', '.join(map(vary, examples))})"
