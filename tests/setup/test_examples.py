"""The generated rows of the examples, and how the build packs them."""

import csv
import json
import subprocess
import zipfile
from decimal import Decimal
from pathlib import Path

from wasm.bootstrap.examples import SOURCES, read_example, write_c, write_folders

SRC = Path(__file__).resolve().parents[2] / "src"


def test_beverage_sales_has_the_promised_rows():
    project = read_example(SOURCES / "beverage-sales")
    sample = project["samples/finance.actuals.beverage_sales.csv"]
    header, *rows = csv.reader(sample.decode().splitlines())
    assert header == ["month", "measures", "product", "market", "scenario", "pkg_type", "data"]
    assert len(rows) == len({tuple(row[:6]) for row in rows}) == 28_800
    amounts = [Decimal(row[6]) for row in rows]
    assert sum(amounts) == Decimal("5613357.84")
    assert all(amount > 0 and amount.as_tuple().exponent == -2 for amount in amounts)
    assert "generate.py" not in project
    assert read_example(SOURCES / "beverage-sales") == project


def test_the_archive_and_the_folder_hold_the_same_files(tmp_path):
    project = {"lapidary.json": b'{"name": "A", "description": "B"}', "seeds/é.csv": b"a\r\n1\r\n"}
    write_folders({"tiny": project}, tmp_path)
    site = tmp_path / "site" / "examples"
    with zipfile.ZipFile(site / "tiny.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == project
    assert {name: (tmp_path / "tiny" / name).read_bytes() for name in project} == project
    index = json.loads((site / "index.json").read_text())
    assert index == [{"name": "tiny", "title": "A", "description": "B"}]


def test_every_byte_survives_being_compiled_in(tmp_path):
    contents = bytes(range(256)) + b"??/ \x017"
    write_c({"tiny": {"file": contents}}, tmp_path / "files.c")
    (tmp_path / "main.c").write_text(
        '#include "cli/examples.h"\n#include <stdio.h>\n'
        "int main(void) { fwrite(example_files->bytes, 1, example_files->length, stdout); }\n"
    )
    subprocess.run(["cc", "-std=c17", f"-I{SRC}", "files.c", "main.c"], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"]) == contents
