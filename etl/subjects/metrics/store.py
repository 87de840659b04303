"""Read and write what the warehouse keeps of a metric, beside its ledger."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection

from etl.db import sql
from etl.subjects.metrics.days import StoredDay

OFFERED = sql.Union("metrics/offered", [{}])


def read(connection: Connection, source_id: int) -> dict[date, StoredDay]:
    """The metric's days, oldest first."""
    rows = sql.run(connection, "metrics/read_days", source_id=source_id)
    return {row.day: StoredDay(*row) for row in rows}


def write(connection: Connection, source_id: int, days: Collection[StoredDay]) -> None:
    """Store a metric's own fields of these days, which the ledger must already have."""
    if days:
        arrays = dict(zip(StoredDay._fields, map(list, zip(*days, strict=True)), strict=True))
        sql.run(connection, "metrics/write_days", source_id=source_id, **arrays)


def stage(connection: Connection, figures: Iterable[Sequence[Any]]) -> None:
    """Hold the source's figures, in place of any staged before, until the transaction ends."""
    sql.run_text(connection, "drop table if exists pg_temp.staged_figures")
    sql.run(connection, "metrics/create_staged")
    sql.copy(connection, "copy staged_figures from stdin", figures)
    sql.run_text(connection, "analyze staged_figures")


def replace(
    connection: Connection,
    source_id: int,
    days: Collection[date],
    stored: Mapping[date, StoredDay],
    extended: Collection[date] = (),
) -> None:
    """Give `days` the staged figures. Earlier figures, even a zero, are kept as revisions."""
    values = {"source_id": source_id, "offered": OFFERED, "extended": [*extended]}
    revised = [day for day in days if day in stored and (stored[day].events or stored[day].closed)]
    sql.run(connection, "metrics/add_revisions", **values, days=revised, replaced=True)
    sql.run(connection, "metrics/replace_facts", **values, days=[*days])


def decline(connection: Connection, source_id: int, days: Collection[date]) -> None:
    """Record the staged figures of `days` as declined revisions, and change no stored figure."""
    values = {"source_id": source_id, "offered": OFFERED, "extended": []}
    sql.run(connection, "metrics/add_revisions", **values, days=[*days], replaced=False)
