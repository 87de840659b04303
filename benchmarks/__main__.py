"""Run the benchmarks: `python -m benchmarks [SECTION ...] [--views N]`."""

import argparse
import compileall
import os
from contextlib import ExitStack
from pathlib import Path

import etl
from benchmarks import (
    collector,
    forecast,
    history,
    imports,
    loads,
    logs,
    online,
    people,
    scan,
    segments,
)
from benchmarks.lab import Lab, scratch_folder
from etl.db import embedded

SECTIONS = {
    "loads": loads.run,
    "history": history.run,
    "scale": loads.scale,
    "people": people.run,
    "segments": segments.run,
    "logs": logs.run,
    "imports": imports.run,
    "collector": collector.run,
    "online": online.run,
    "scan": scan.run,
    "forecast": forecast.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; default: all")
    parser.add_argument("--views", type=int, default=10_000_000, help="other sizes follow this")
    parser.add_argument("--agents", type=int, default=15_000)
    parser.add_argument("--runs", type=int, default=3, help="each time is the median of these")
    parser.add_argument("--server", metavar="URL", help="keeps its data in databases bench_*")
    asked = parser.parse_args()
    if unknown := set(asked.sections) - SECTIONS.keys():
        parser.error(f"there is no section {min(unknown)}")
    # Compile first, as an installation does, so that no timing includes it.
    compileall.compile_dir(Path(etl.__file__).parent, quiet=1)
    with ExitStack() as stack:
        folder = stack.enter_context(scratch_folder())
        url = asked.server or stack.enter_context(embedded.running(folder / "home", create=True))
        lab = Lab(url, folder, asked.views, asked.agents, asked.runs)
        lab.create("warehouse")
        [(version,)] = lab.execute("warehouse", "show server_version")
        print(f"PostgreSQL {version}, {os.cpu_count()} cores, medians of {lab.runs}")
        for name in asked.sections or SECTIONS:
            print(f"\n== {name}", flush=True)
            SECTIONS[name](lab)


if __name__ == "__main__":
    main()
