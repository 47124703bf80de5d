"""Puts Emscripten, Node.js, CMake and Ninja on PATH: the machine's own where they work."""

from __future__ import annotations

import functools
import re
import tempfile
from pathlib import Path

from . import pins
from .conda import use_packages
from .shell import BUILD, output_of


def is_at_least(program: str, least: tuple[int, int]) -> bool:
    version = re.search(r"(\d+)\.(\d+)", output_of([program, "--version"]) or "")
    return version is not None and (int(version[1]), int(version[2])) >= least


def emcc_works() -> bool:
    """Old releases lack these settings, and some packaged ones compile but can't optimise."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "probe.c").write_text("int main(void) { return 0; }\n", encoding="utf-8")
        settings = ["-sSTACK_SIZE=8MB", "-sEXPORTED_RUNTIME_METHODS=stringToNewUTF8"]
        return output_of(["emcc", "-O2", *settings, "probe.c"], Path(scratch)) is not None


@functools.cache
def use_toolchain() -> None:
    print("Looking for Emscripten ...", flush=True)
    needs = {
        pins.NODE: is_at_least("node", (22, 12)) and is_at_least("npm", (10, 0)),
        pins.CMAKE: is_at_least("cmake", (3, 20)),
        pins.NINJA: is_at_least("ninja", (1, 10)),
    }
    if (BUILD / "toolchain" / "bin" / "emcc").exists() or not emcc_works():
        use_packages("toolchain", [pins.EMSCRIPTEN, *needs])
    elif missing := [package for package, works in needs.items() if not works]:
        use_packages("toolchain", missing)
