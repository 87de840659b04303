"""Read the source server's own counts of the rows inserted, updated and deleted.

They include writes that were rolled back. They are outside the snapshot, and lag behind it: a
session reports at most once a second, and ten seconds after it has gone idle at the latest. It
reports nothing while it is in a transaction.
"""

from collections.abc import Iterator
from time import monotonic, sleep
from typing import NamedTuple

from psycopg.sql import SQL, Composable
from sqlalchemy import Connection

from etl.db import sql

# In seconds.
LONGEST_LAG = 11


class Writes(NamedTuple):
    inserted: int
    updated: int
    deleted: int
    # Whether no table was truncated, rewritten or dropped, which counts no deletes.
    is_intact: bool


class Counters(NamedTuple):
    reset_at: str
    has_views: bool
    has_partitions: bool
    # Whether another program is in a transaction, and so cannot report what it committed before.
    may_be_held_back: bool
    # The inserts, updates and deletes of each table or partition, by the number of its file.
    by_file: dict[str, list[int]]

    def since(self, before: "Counters") -> Writes | None:
        """None if the counters were reset in between."""
        rises = [
            [
                now - then
                for now, then in zip(counts, before.by_file.get(file, (0, 0, 0)), strict=True)
            ]
            for file, counts in self.by_file.items()
        ]
        if self.reset_at != before.reset_at or min(map(min, rises)) < 0:
            return None
        inserted, updated, deleted = map(sum, zip(*rises, strict=True))
        return Writes(inserted, updated, deleted, before.by_file.keys() <= self.by_file.keys())


def read(connection: Connection, relation: Composable) -> Counters | None:
    """The counters of the tables under `relation`. None where there are none, as on a standby."""
    # Planning a query locks the tables that it reads, which is the only way to list them.
    sql.driver(connection).execute(SQL("select from {} where false").format(relation))
    sql.run_text(connection, "select pg_stat_clear_snapshot()")
    found = sql.run(connection, "feeds/write_counters").first()
    return Counters(*found) if found else None


def while_they_lag(connection: Connection, relation: Composable) -> Iterator[Counters | None]:
    """Read the counters again and again, until every idle session must have reported."""
    deadline = monotonic() + LONGEST_LAG
    while monotonic() < deadline:
        sleep(0.2)
        yield read(connection, relation)
