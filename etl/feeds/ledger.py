"""The ledger: what has been counted of each day of each source, and how far to trust it."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from etl.db import sql


class Day(NamedTuple):
    day: date
    # The count that the warehouse holds. Only a reload lowers it.
    events: int = 0
    # The rows that the source held at the last census. A rise reveals late rows.
    source_rows: int = 0
    # The time of the latest row counted.
    last_time: datetime | None = None
    # Whether the source has had a row of a later day.
    closed: bool = False
    # Whether it is certain that no row was purged before it was counted.
    whole: bool = True
    # A checksum of the counted rows' times. None unless the table held exactly those rows when the
    # count last changed.
    checksum: int | None = None
    # The time of the earliest row counted, if an imported file gave it.
    first_time: datetime | None = None
    # The table's rows in each hour at the last census, and a checksum of each hour's times. They
    # reveal a loss that a gain would hide.
    hours: tuple[int, ...] = ()
    hour_checksums: tuple[int, ...] = ()


Ledger = dict[date, Day]


def read(connection: Connection, source_id: int) -> Ledger:
    """The source's days, oldest first."""
    rows = sql.run(connection, "feeds/read_days", source_id=source_id)
    return {row.day: Day._make([*row[:-2], *map(tuple, row[-2:])]) for row in rows}


def write(connection: Connection, source_id: int, days: Iterable[Day]) -> None:
    """Store `days`, over any that the ledger has for the same dates."""
    if columns := [list(column) for column in zip(*days, strict=True)]:
        arrays = dict(zip(Day._fields, columns, strict=True))
        # As text, since an array's rows must all have one length.
        for name in ("hours", "hour_checksums"):
            arrays[name] = [",".join(map(str, hours)) for hours in arrays[name]]
        sql.run(connection, "feeds/write_days", source_id=source_id, **arrays)


def forget(connection: Connection, source_id: int, days: Iterable[date]) -> None:
    statement = (
        "delete from warehouse.days where source_id = :source_id and day = any(:days::date[])"
    )
    sql.run_text(connection, statement, source_id=source_id, days=list(days))
