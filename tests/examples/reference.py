"""Rewrites docs/gems.md from the gems' forms and their examples."""

import sys
import tempfile
import textwrap
from itertools import groupby
from pathlib import Path

if __name__ == "__main__":
    sys.path[:1] = map(str, Path(__file__).resolve().parents[1:3])

from driver import ROOT, Project
from examples.recorded import NAMES, about, pipelines, read_recorded

from wasm.bootstrap.examples import RECORDED, SOURCES

PAGE = ROOT / "docs" / "gems.md"
ROWS_SHOWN = 8
OPENING = """\
# Gems

Column names match without regard to case. Each gem has an example: open it with the gem's help
button, or copy it with `lapidary new DIR --example NAME`. The rows shown here are those that the
example's exported SQL gave on Spark.

This page is made from the gems' own declarations and their examples. To rewrite it, build the
command line and run `python3 tests/examples/reference.py`. See also
[Adding a gem](adding-a-gem.md).
"""


class Settings:
    """All of a gem's settings. A form shows only those that apply, so this tries every choice."""

    def __init__(self, project, gem):
        self.project, self.gem = project, gem
        self.order, self.fields, self.conditions, self.tried = [], {}, {}, set()

    def visible(self):
        def flatten(fields):
            for field in fields:
                yield field
                yield from flatten(field["rows"][0] if field["rows"] else [])

        fields = list(flatten(self.project.send("form", gem=self.gem)["fields"]))
        place = len(self.order)
        for field in reversed(fields):
            if field["path"] not in self.fields:
                self.fields[field["path"]] = field
                self.order.insert(place, field["path"])
            place = self.order.index(field["path"])
        return [field["path"] for field in fields]

    def explore(self):
        for path in self.visible():
            field = self.fields[path]
            if path in self.tried:
                continue
            self.tried.add(path)
            if field["kind"] == "list":
                self.project.send("add_row", gem=self.gem, path=path)
                self.explore()
            elif field["kind"] == "boolean":
                self.try_each(field, {"on": True, "off": False})
            elif field["kind"] == "choice":
                self.try_each(field, {each["label"]: each["value"] for each in field["options"]})

    def try_each(self, field, choices):
        shown = {}
        for label, value in choices.items():
            self.project.send("set_setting", gem=self.gem, path=field["path"], value=value)
            self.explore()
            shown[label] = self.visible()
        self.project.send("set_setting", gem=self.gem, path=field["path"], value=None)
        for path in self.order:
            having = [f"*{label}*" for label in shown if path in shown[label]]
            lacking = [f"*{label}*" for label in shown if path not in shown[label]]
            if having and lacking:
                word, labels = ("Not", lacking) if len(lacking) < len(having) else ("Only", having)
                condition = f"{word} when “{field['label']}” is {' or '.join(labels)}."
                self.conditions.setdefault(path, condition)


def table(header, rows):
    def line(cells):
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def literal(text):
    for character in "\\`*_<[":
        text = text.replace(character, "\\" + character)
    return text.replace("\n", "<br>")


def paragraph(text):
    return textwrap.fill(text, 100, break_long_words=False, break_on_hyphens=False)


def takes(field):
    kind, value = field["kind"], field["value"]
    if kind == "choice":
        labels = ((each["label"], each["value"] == value) for each in field["options"])
        return " · ".join(f"**{label}**" if is_default else label for label, is_default in labels)
    if kind == "boolean":
        return "**on** · off" if value else "on · **off**"
    return f"{kind} (**{literal(str(value))}**)" if value or kind == "integer" else kind


def describe_settings(project, gem, source):
    settings = Settings(project, gem)
    settings.explore()
    unwired = set(settings.order)
    if project.send("form", gem=gem)["inputs"]:
        project.send("connect", from_=source, to=gem)
        settings.explore()
    rows = []
    for path in settings.order:
        field, parent = settings.fields[path], path.rpartition("/0/")[0]
        condition = settings.conditions.get(path, "" if path in unwired else "Only with an input.")
        notes = [
            literal(field["help"]),
            "" if condition == settings.conditions.get(parent) else condition,
        ]
        rows.append(
            ["↳ " * path.count("/0/") + field["label"], takes(field), " ".join(filter(None, notes))]
        )
    return (
        table(["Setting", "Takes (**default**)", "Notes"], rows) if rows else "It has no settings."
    )


def describe_ports(form):
    inputs, outputs = (
        [f"`{port['name']}`" for port in form[side]] for side in ("inputs", "outputs")
    )
    more = ", and more can be added" if form["can_add_input"] else ""
    return f"Inputs: {', '.join(inputs) or 'none'}{more}. Outputs: {', '.join(outputs)}."


def describe_example(name):
    parts = [paragraph(f"**Example `{name}`.** {literal(about(name)['description'])}")]
    parts += [paragraph(literal(pipeline["note"])) for pipeline in pipelines(name)]
    recorded = read_recorded(name) if (SOURCES / name / RECORDED).exists() else {}
    for entry in recorded.get("leaves") or recorded.get("tables", []):
        rows = entry["rows"][:ROWS_SHOWN]
        cells = [["*NULL*" if cell is None else literal(cell) for cell in row] for row in rows]
        part = f", {len(rows)} of {entry['count']:,} rows" if len(rows) < entry["count"] else ""
        parts += [
            f"*{literal(entry['name'])}*{part}:",
            table([literal(c) for c, _ in entry["columns"]], cells),
        ]
    return parts


def reference(project):
    examples = {about(name).get("gem"): name for name in NAMES}
    source = project.source("rows", "a\n1\n")
    index, sections = [], []
    for category, kinds in groupby(project.send("gem_types"), lambda kind: kind["category"]):
        sections.append(f"## {category}")
        links = []
        for kind in kinds:
            name, gem = kind["type"], project.gem(kind["type"])
            links.append(f"[{name}](#{name.lower()})")
            sections += [f"### {name}", paragraph(literal(kind["help"]))]
            sections.append(describe_ports(project.send("form", gem=gem)))
            sections.append(describe_settings(project, gem, source))
            sections += describe_example(examples[name]) if name in examples else []
            project.send("remove", gems=[gem])
        index.append([category, ", ".join(links)])
    jobs = [[f"`{n}`", literal(about(n)["description"])] for n in NAMES if "gem" not in about(n)]
    ending = ["## Larger examples", table(["Name", "What it does"], jobs)]
    return (
        "\n\n".join([OPENING.strip(), table(["Category", "Gems"], index), *sections, *ending])
        + "\n"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Project(Path(folder) / "project") as scratch:
        PAGE.write_text(reference(scratch), encoding="utf-8")
