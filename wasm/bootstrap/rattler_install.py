"""`rattler_install.py FOLDER PACKAGE...`: what `conda create` does, by py-rattler."""

import asyncio
import sys

import rattler


async def create(folder: str, packages: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
    print(f"Downloading {len(records)} packages", flush=True)
    await rattler.install(records, folder, execute_link_scripts=True)


if __name__ == "__main__":
    asyncio.run(create(sys.argv[1], sys.argv[2:]))
