"""Gathers the licences of the third-party code that the site carries."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .libraries import LIBS, present
from .pins import LIBRARIES
from .shell import ROOT, output_of

INTRODUCTION = """Lapidary includes the software below, unchanged.

libcsv is under the GNU Lesser General Public License, and is linked into lapidary.wasm. Its source
is at the address in its entry. To use your own version, put it in build/libs/libcsv in Lapidary's
source, beside the file .recipe, and run `python3 serve.py`.
"""

# Build tools, except that these parts of them end up in the site.
BUNDLED_TOOLS = {"workbox-core", "workbox-precaching", "workbox-routing", "workbox-window"}


def entry(heading: str, files: Iterable[Path]) -> str:
    texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
    return "\n\n".join(["=" * 80 + "\n" + heading, *texts]) + "\n"


def c_entries() -> Iterator[str]:
    for library in LIBRARIES:
        upstream = library.sources[0]
        version = (present(library) or upstream).version
        heading = f"{library.title} {version} ({library.licence})\nSource: {upstream.place}"
        yield entry(heading, (LIBS / library.name / name for name in library.licence_files))
    emscripten = Path((output_of(["em-config", "EMSCRIPTEN_ROOT"]) or "").strip())
    yield entry("Emscripten's runtime (MIT)", emscripten.glob("LICENSE"))
    yield entry("musl (MIT)", emscripten.glob("system/lib/libc/musl/COPYRIGHT"))


def npm_entries() -> Iterator[str]:
    lock = json.loads((ROOT / "web" / "package-lock.json").read_bytes())
    for place, package in lock["packages"].items():
        name = place.rpartition("node_modules/")[2]
        folder = ROOT / "web" / place
        shipped = name in BUNDLED_TOOLS or not (package.get("dev") or name.startswith("@types/"))
        if name and shipped and folder.is_dir():
            files = (path for path in folder.iterdir() if re.match("(?i)licen[cs]e", path.name))
            heading = f"{name} {package['version']} ({package.get('license', 'see below')})"
            yield entry(heading, sorted(files))


def write_notices(out: Path) -> None:
    out.write_text("\n".join([INTRODUCTION, *c_entries(), *npm_entries()]), encoding="utf-8")
