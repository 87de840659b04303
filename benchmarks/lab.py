"""The server that the benchmarks run on, and how they time and print."""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from etl.db import sql

ETL = str(Path(sys.executable).with_name("etl"))


class Measured(NamedTuple):
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Lab:
    """A PostgreSQL server, a scratch folder, and the sizes asked for."""

    server_url: str
    folder: Path
    views: int
    agents: int
    runs: int

    def url(self, database: str) -> str:
        return re.sub(r"(://[^/]*)/[^?]*", rf"\1/bench_{database}", self.server_url, count=1)

    def exists(self, database: str) -> bool:
        query = "select 1 from pg_database where datname = :name"
        return bool(_execute(self.server_url, query, {"name": f"bench_{database}"}))

    def drop(self, database: str) -> None:
        _execute(self.server_url, f"drop database if exists bench_{database} with (force)", {})

    def create(self, database: str, like: str | None = None) -> None:
        self.drop(database)
        template = f"template bench_{like} strategy file_copy" if like else ""
        _execute(self.server_url, f"create database bench_{database} {template}", {})

    def rename(self, database: str, name: str) -> None:
        _execute(self.server_url, f"alter database bench_{database} rename to bench_{name}", {})

    def execute(self, database: str, text: str, **values: Any) -> list[tuple[Any, ...]]:
        return _execute(self.url(database), text, values)

    def run(self, database: str, name: str, **values: Any) -> list[tuple[Any, ...]]:
        """Run `benchmarks/sql/<name>.sql`."""
        return self.execute(database, statements(name), **values)

    def environment(self, warehouse: str, source: str | None = None) -> dict[str, str]:
        """The environment in which `etl` uses these databases and nothing else."""
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("ETL_")}
        chosen = {"ETL_WAREHOUSE_URL": self.url(warehouse)}
        return inherited | chosen | ({"ETL_SOURCE_URL": self.url(source)} if source else {})

    def etl(
        self,
        *arguments: str,
        warehouse: str,
        source: str | None = None,
        user_column: str | None = None,
        more: str = "",
    ) -> Measured:
        """Time the whole `etl` process. It counts people only if given their column."""
        environment = self.environment(warehouse, source)
        if source:
            settings = self.folder / "source.toml"
            settings.write_text(
                f"[sources.app]\nurl = {json.dumps(self.url(source))}\n"
                f"user_column = {json.dumps(user_column or False)}\n{more}\n"
            )
            environment["ETL_CONFIG"] = str(settings)
        return self.process([ETL, *arguments], environment)

    def process(self, command: list[str], env: Mapping[str, str] | None = None) -> Measured:
        """A command's time and peak memory. It must succeed."""
        # A child's peak memory starts at its parent's size, so start it from a small process.
        measure = [sys.executable, "-S", str(Path(__file__).with_name("measure.py"))]
        printed = subprocess.check_output([*measure, *command], env=env, cwd=self.folder, text=True)
        return Measured(*map(float, printed.split()))

    def in_turn(self, rivals: Mapping[str, Callable[[], float]]) -> dict[str, float]:
        """Each rival's median seconds. They take turns, so that a slow minute hits them all."""
        times: dict[str, list[float]] = {name: [] for name in rivals}
        for _ in range(self.runs):
            for name, rival in rivals.items():
                _execute(self.server_url, "checkpoint", {})
                times[name].append(rival())
        return {name: statistics.median(seconds) for name, seconds in times.items()}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # Root's server runs under another account, which cannot enter a private temporary folder.
    with tempfile.TemporaryDirectory(prefix="etl-bench-", dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def statements(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(what: str, figure: str, remark: str = "") -> None:
    print(f"{what:<52}{figure:>12}   {remark}".rstrip(), flush=True)


def require(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"Wrong result: it should hold that {claim}.")


def _execute(url: str, text: str, values: Mapping[str, Any]) -> list[tuple[Any, ...]]:
    # Binding on the client lets a file hold several statements.
    with psycopg.connect(url, autocommit=True, cursor_factory=psycopg.ClientCursor) as connection:
        cursor = connection.execute(*sql.bind(text, values))
        return cursor.fetchall() if cursor.description else []
