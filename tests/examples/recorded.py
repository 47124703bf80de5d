"""The examples, and the rows that Spark gave for each: expected.json in the example's folder."""

import hashlib
import json
import re
from contextlib import contextmanager

from driver import Project, unordered

from wasm.bootstrap.examples import RECORDED, SOURCES, read_example

NAMES = sorted(path.parent.name for path in SOURCES.glob("*/lapidary.json"))
# The one example that is meant not to run.
UNFINISHED = "gem-to-do"
RUNNABLE = [name for name in NAMES if name != UNFINISHED]
# A longer result is recorded as its first rows and a digest of them all.
MOST_ROWS = 100
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def about(name):
    return json.loads((SOURCES / name / "lapidary.json").read_text(encoding="utf-8"))


def pipelines(name):
    files = sorted(SOURCES.glob(f"{name}/pipelines/*.json"))
    return [json.loads(file.read_text(encoding="utf-8")) for file in files]


@contextmanager
def opened(name, folder):
    """A copy of the example, as it is shipped."""
    for path, contents in read_example(SOURCES / name).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(contents)
    with Project(folder) as project:
        yield project


def run_all(project):
    """Runs each pipeline in turn, and gives the runs' steps."""
    ids = {pipeline["name"]: pipeline["id"] for pipeline in project.send("outline")["pipelines"]}
    steps = []
    for name in project.send("check")["running_order"]:
        run = project.send("run", pipeline=ids.get(name, name))
        assert run["ok"], run["problems"]
        steps += run["steps"]
    return steps


def result(name, columns, rows, *, is_sorted):
    """A leaf's or a table's rows as they are recorded. UUIDs, run ids included, are masked."""
    rows = [[cell and UUID.sub("<uuid>", cell) for cell in row] for row in rows]
    rows = rows if is_sorted else unordered(rows)
    entry = {"name": name, "columns": [list(column) for column in columns], "sorted": is_sorted}
    if len(rows) > MOST_ROWS:
        digest = hashlib.sha256(json.dumps(rows).encode()).hexdigest()
        return {**entry, "count": len(rows), "sha256": digest, "rows": rows[:5]}
    return {**entry, "count": len(rows), "rows": rows}


def read_recorded(name):
    file = SOURCES / name / RECORDED
    assert file.exists(), f"Record {name} from Spark: docs/adding-a-gem.md says how."
    return json.loads(file.read_text(encoding="utf-8"))


def write_recorded(name, recorded):
    text = json.dumps(recorded, indent=2, ensure_ascii=False)
    # One row a line. A line break inside a value is escaped, so these are all layout.
    text = re.sub(r"(?<=\[)\n {10}|\n {8}(?=\])", "", text).replace("\n" + " " * 10, " ")
    (SOURCES / name / RECORDED).write_text(text + "\n", encoding="utf-8")
