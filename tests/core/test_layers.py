"""The folders of src/ depend one way: each includes only itself and those before it."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SRC = ROOT / "src"
LISTED = re.search(r"set\(LAPIDARY_LAYERS ([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1]
LAYERS = [*LISTED.split(), "cli"]


def includes():
    for path in SRC.rglob("*.[ch]"):
        for name in re.findall(r'^\s*#\s*include ["<](.*?)[">]', path.read_text(), re.MULTILINE):
            yield path.relative_to(SRC), name


def test_every_folder_is_a_layer():
    assert {path.name for path in SRC.iterdir()} <= set(LAYERS)


def test_no_folder_includes_a_later_one():
    seen, wrong = 0, []
    for path, name in includes():
        for header in ((SRC / path).parent / name, SRC / name):
            if header.exists():
                seen += 1
                layer = header.resolve().relative_to(SRC).parts[0]
                if LAYERS.index(layer) > LAYERS.index(path.parts[0]):
                    wrong.append(f"{path} includes {name}")
    assert seen and not wrong


def test_only_the_engine_knows_sqlite():
    assert {path.parts[0] for path, name in includes() if name == "sqlite3.h"} == {"engine"}
