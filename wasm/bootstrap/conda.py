"""Installs conda-forge packages in folders under build/, and nowhere else."""

from __future__ import annotations

import os
import shutil
import sys
from pathlib import Path

from . import pins
from .shell import BUILD, Command, add_to_path, is_made, making, run


def installer(folder: Path, packages: list[str]) -> Command:
    for name in ("micromamba", "mamba", "conda"):
        # A shell function often stands in for the program, which only the variable then names.
        variable = "CONDA_EXE" if name == "conda" else "MAMBA_EXE"
        if program := shutil.which(name) or shutil.which(os.environ.get(variable, name)):
            channel = ["--override-channels", "--channel", "conda-forge"]
            return [program, "create", "--yes", "--prefix", folder, *channel, *packages]
    rattler = BUILD / "rattler"
    if not is_made(rattler, pins.RATTLER):
        with making(rattler, pins.RATTLER):
            pip = [sys.executable, "-m", "pip", "install", "--target", str(rattler), pins.RATTLER]
            run("Fetching an installer, since micromamba, mamba and conda are missing", pip)
    script = Path(__file__).with_name("rattler_install.py")
    return ["env", f"PYTHONPATH={rattler}", sys.executable, script, folder, *packages]


def use_packages(name: str, packages: list[str]) -> Path:
    """Puts the packages' programs first on PATH, installing them in build/NAME if need be."""
    folder = BUILD / name
    # Installed programs hold their own path, so a folder that has moved is no use.
    recipe = " ".join([str(folder), *packages])
    if not is_made(folder, recipe):
        with making(folder, recipe):
            title = f"Installing {', '.join(packages)} in build/{name}"
            run(title, installer(folder, packages))
    add_to_path(folder / "bin")
    return folder
