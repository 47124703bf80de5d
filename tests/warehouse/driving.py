"""Builds projects with the command line, and runs their exports on Spark."""

import json
import os
import re
import subprocess
from collections import Counter

# A semicolon ends a statement unless it is in a comment, a string or a quoted name.
STATEMENT = re.compile(r"(?:--.*|/\*[\s\S]*?\*/|'(?:\\[\s\S]|[^'\\])*'|`[^`]*`|[^;])+")


def lapidary(*words, text=None):
    command = [os.environ["LAPIDARY_NATIVE"], *map(str, words)]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)


def succeed(*words, text=None):
    done = lapidary(*words, text=text)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_script(spark, script):
    """Runs each statement as it is, stopping at the first failure. Gives the last one's frame."""
    frame = None
    for statement in STATEMENT.findall(script):
        if re.sub(r"--.*", "", statement).strip():
            frame = spark.sql(statement)
            frame.collect()
    return frame


def spark_answer(frame):
    """The columns and rows, in the form that Lapidary gives them."""
    columns = [(field.name, field.dataType.simpleString()) for field in frame.schema]
    names = [f"c{index}" for index in range(len(columns))]
    texts = frame.toDF(*names).selectExpr(*(f"CAST({name} AS STRING)" for name in names))
    return columns, [tuple(row) for row in texts.collect()]


def local_answer(reply):
    columns = [(c["name"], c["type"].lower().replace(" ", "")) for c in reply["columns"]]
    return columns, [tuple(row) for row in reply["rows"]]


def unordered(answer):
    columns, rows = answer
    return columns, Counter(rows)


class Project:
    def __init__(self, folder, *options):
        self.folder = folder
        succeed("new", folder, *options)
        pipelines = self.api("outline")["pipelines"]
        self.pipeline = (pipelines[0] if pipelines else self.api("add_pipeline"))["id"]

    def api(self, command, **parameters):
        request = json.dumps({"command": command, **parameters})
        reply = json.loads(lapidary("api", self.folder, text=request + "\n").stdout)
        assert "result" in reply, reply
        return reply["result"]

    def set(self, gem, **settings):
        for path, value in settings.items():
            if path == "table":
                self.api("set_table", gem=gem, name=value)
            else:
                self.api("set_setting", gem=gem, path=path, value=value)

    def gem(self, kind, /, *inputs, phase=None, **settings):
        gem = self.api("add_gem", pipeline=self.pipeline, type=kind)["id"]
        for index, source in enumerate(inputs):
            if index and kind == "SQLStatement":
                self.api("add_input", gem=gem)
            self.api("connect", **{"from": source, "to": gem})
        self.set(gem, **settings)
        if phase is not None:
            self.api("set_phase", gems=[gem], phase=phase)
        return gem

    def gems(self):
        return self.api("view", pipeline=self.pipeline)["gems"]

    def add_csv(self, name, schema, text, *options):
        file = self.folder.parent / f"{name}.csv"
        file.write_text(text, encoding="utf-8")
        succeed("add", self.folder, file, "--schema", schema, *options)

    def load_on_spark(self, spark, name):
        """Loads a table as a user would: from the CSV file and the SQL that Lapidary offers."""
        (table,) = (t for t in self.api("outline")["tables"] if t["name"] == name)
        files = self.api("table_download", table=table["id"])["files"]
        (csv,) = (path for path in files if path.endswith(".csv"))
        (sql,) = (path for path in files if path.endswith(".sql"))
        (self.folder.parent / csv).write_text(files[csv], encoding="utf-8")
        # The one thing that the user fills in is where the file was uploaded to.
        place = rf"'[^'\n]*{re.escape(csv)}'"
        run_script(spark, re.sub(place, f"'{self.folder.parent / csv}'", files[sql]))

    def export(self):
        out = self.folder.parent / "export"
        succeed("export", self.folder, "--format", "sql", "--out", out)
        (script,) = out.rglob("*.sql")
        return script.read_text(encoding="utf-8")

    def run_both(self, spark):
        succeed("run", self.folder)
        return run_script(spark, self.export())

    def same_on_both(self, spark, sql):
        """Gives the query's rows, having checked that Lapidary and Spark agree on them."""
        local = local_answer(json.loads(succeed("query", "--project", self.folder, "--json", sql)))
        assert unordered(local) == unordered(spark_answer(spark.sql(sql)))
        return local[1]
