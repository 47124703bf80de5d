#!/usr/bin/env python3
"""Times Lapidary beside DuckDB-Wasm in Chromium. docs/performance.md gives the method."""

import argparse
import shutil
import sys
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from wasm.bootstrap import build, testing
from wasm.bootstrap.server import open_server
from wasm.bootstrap.shell import BUILD, ROOT, Command, SetupError, run, watch

HERE = Path(__file__).resolve().parent
FOLDER = BUILD / "bench"
REPORT = ROOT / "docs" / "performance.md"
SAMPLE = BUILD / "examples/beverage-sales/samples/finance.actuals.beverage_sales.csv"


def write_years(years: int) -> int:
    """Writes the example's year that many times, each a year earlier. Gives the row count."""
    header, *rows = SAMPLE.read_text(encoding="utf-8").splitlines()
    lines = [f"{int(row[:4]) - back}{row[4:]}" for back in range(years) for row in rows]
    (FOLDER / f"sales-{len(lines)}.csv").write_text("\n".join([header, *lines, ""]), "utf-8")
    return len(lines)


def assemble() -> None:
    site = build.build_site()
    build.install_npm_packages(HERE)
    shutil.rmtree(FOLDER, ignore_errors=True)
    shutil.copytree(HERE / "page", FOLDER)
    shutil.copytree(site, FOLDER / "site")
    (FOLDER / "index.html").write_text("<!doctype html><title>Benchmark</title>\n", "utf-8")
    for name in ("lapidary.js", "lapidary.wasm"):
        shutil.copy(BUILD / "wasm" / name, FOLDER)
    for name in ("duckdb-browser-eh.worker.js", "duckdb-eh.wasm"):
        shutil.copy(HERE / "node_modules/@duckdb/duckdb-wasm/dist" / name, FOLDER)
    bundle = ["page/duckdb-engine.js", "--bundle", "--minify", "--format=esm", f"--outdir={FOLDER}"]
    run("Bundling DuckDB-Wasm", ["npm", "exec", "--no", "--", "esbuild", *bundle], HERE)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="visits to each page (default 5)")
    parser.add_argument("--years", type=int, nargs="*", default=[1, 35], help="28,800 rows each")
    parser.add_argument("--record", action="store_true", help="update docs/performance.md")
    options = parser.parse_args()
    testing.use_chromium()
    assemble()
    sizes = [str(write_years(years)) for years in options.years]
    with open_server(FOLDER, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}/"
        command: Command = ["node", "main.js", address, FOLDER, SAMPLE, str(options.rounds), *sizes]
        succeeded, figures = watch("Measuring", command, HERE)
    print(figures)
    if succeeded and options.record:
        method, heading, _ = REPORT.read_text(encoding="utf-8").partition("## Figures\n")
        REPORT.write_text(f"{method}{heading}\n{figures}", encoding="utf-8")
    return 0 if succeeded else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SetupError as problem:
        sys.exit(str(problem))
