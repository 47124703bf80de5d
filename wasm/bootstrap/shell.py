"""Where things go, and how a set-up step runs and shows its progress."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"

Command = Sequence["str | Path"]


class SetupError(Exception):
    """Its message tells the user what went wrong and what to do."""


def add_to_path(folder: Path) -> None:
    os.environ["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"


def output_of(command: Command, cwd: Path = ROOT) -> str | None:
    """What the command prints, or None if it is missing or fails."""
    try:
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return done.stdout


def watch(title: str, command: Command, cwd: Path = ROOT) -> tuple[bool, str]:
    """Runs the command, showing a glimpse of its output. Gives its success and all its output."""
    print(f"{title} ...", flush=True)
    if not shutil.which(command[0]):
        return False, f"{command[0]} is not installed."
    terminal = sys.stdout.isatty()
    shown = time.monotonic()
    lines = []
    with subprocess.Popen(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    ) as process:
        for line in process.stdout or []:
            lines.append(line)
            if line.strip() and (terminal or time.monotonic() - shown > 10):
                shown = time.monotonic()
                glimpse = f"  {line.strip()}"[: shutil.get_terminal_size().columns - 1]
                print(glimpse, end="\033[K\r" if terminal else "\n", flush=True)
    if terminal:
        print(end="\033[K", flush=True)
    return process.returncode == 0, "".join(lines)


def run(title: str, command: Command, cwd: Path = ROOT) -> None:
    succeeded, output = watch(title, command, cwd)
    if not succeeded:
        words = shlex.join(map(str, command))
        raise SetupError(f"{output[-8000:].rstrip()}\n{title} failed. The command was: {words}")


def is_made(folder: Path, recipe: str) -> bool:
    """Whether making(folder, recipe) has finished, and nothing was made there since."""
    return stamp(folder).exists() and stamp(folder).read_text(encoding="utf-8") == recipe


@contextmanager
def making(folder: Path, recipe: str) -> Iterator[None]:
    """Removes the folder, and records its recipe once the block has made it anew."""
    stamp(folder).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    folder.parent.mkdir(parents=True, exist_ok=True)
    yield
    stamp(folder).write_text(recipe, encoding="utf-8")


def stamp(folder: Path) -> Path:
    return folder / ".recipe"
