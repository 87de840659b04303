"""Time all of enrichment on a throwaway warehouse: read, parse, classify and store.

python benchmarks/enrich.py CSV [COUNT]

The strings are the longest cell of each row of CSV, made distinct by a number.
"""

import csv
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from etl.config import Settings
from etl.db import embedded, sql
from etl.db.warehouse import Warehouse, open_for_writing
from etl.operations.runs import Runner
from etl.subjects.usage import NAME
from etl.subjects.usage.enrich import enrich

FILL = """
insert into warehouse.useragents (digest, ua_string)
select sha256(n::text::bytea), (:agents::text[])[1 + n % :kinds] || ' n' || n
from generate_series(1, :count) as n
"""


def processor_seconds(backend: int) -> float:
    """CPU seconds of this process and its server session, which a busy machine distorts little."""
    user, system = Path(f"/proc/{backend}/stat").read_text().rpartition(")")[2].split()[11:13]
    return time.process_time() + (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(warehouse: Warehouse) -> None:
    with Runner(warehouse, "enrich").work(NAME) as work:
        backend = sql.driver(work.connection).info.backend_pid
        start, used = time.perf_counter(), processor_seconds(backend)
        parsed = enrich(work).new
        seconds, used = time.perf_counter() - start, processor_seconds(backend) - used
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{parsed:,} agents: {seconds:.3f} s, {used:.3f} s of processor time, {memory} MB")
    warehouse.tidy()


def main(path: str, count: str = "100000") -> None:
    with Path(path).open(encoding="utf-8") as file:
        _, *agents = (max(row, key=len) for row in csv.reader(file))
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        try:
            settings = Settings.model_validate({"warehouse": {"home": home}})
            with open_for_writing(settings) as warehouse:
                with warehouse.writing() as connection:
                    sql.run_text(
                        connection, FILL, agents=agents, kinds=len(agents), count=int(count)
                    )
                measure(warehouse)
                # Again, to time a run with nothing to enrich.
                measure(warehouse)
        finally:
            embedded.stop(Path(home))


if __name__ == "__main__":
    main(*sys.argv[1:])
