"""The stored breakdown. A writer holds the lock of usage."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection

from etl.db import sql

FRAGMENTS = {
    name: sql.Union(f"segments/{name}", [{}]) for name in ("staged_counts", "counted_agents")
}


def add(connection: Connection, statement: str, **values: Any) -> None:
    """Run a statement that adds staged counts to the breakdown, if any of them has a segment."""
    query = "select exists(select from pg_temp.staged_counts where segment is not null)"
    if sql.run_text(connection, query).scalar_one():
        sql.run(connection, f"segments/{statement}", **values, **FRAGMENTS)


def clear(connection: Connection, source_id: int, days: Collection[date]) -> None:
    statement = (
        "delete from warehouse.segment_views "
        "where source_id = :source_id and day = any(:days::date[])"
    )
    sql.run_text(connection, statement, source_id=source_id, days=list(days))


def keep_snapshot(
    connection: Connection, part_days: Sequence[date | None], is_earlier: Sequence[bool] = ()
) -> None:
    """Copy the staged parts that have a day to the snapshot of the source's segments."""
    sql.run(connection, "segments/create_snapshot")
    sql.run(
        connection, "segments/fill_snapshot", part_days=list(part_days), is_earlier=list(is_earlier)
    )


def replace_whole_days(connection: Connection, source_id: int, days: Collection[date]) -> set[date]:
    """Give whole days the snapshot's segments. Returns the days that changed."""
    values = {"source_id": source_id, "days": list(days)}
    changed = set(sql.run(connection, "segments/changed_whole_days", **values).scalars())
    if changed:
        clear(connection, source_id, changed)
        for statement in ("segments/add_snapshot", "segments/note_for_people"):
            sql.run(connection, statement, source_id=source_id, days=list(changed), **FRAGMENTS)
    return changed


def losses(
    connection: Connection,
    source_id: int,
    days: Collection[date],
    part_days: Sequence[date],
    *,
    by_name: bool = False,
) -> Counter[date]:
    """The views that would lose their segment if the staged counts replaced `days`.

    With `by_name`, views that would move to another segment count too.
    """
    values = {"source_id": source_id, "days": list(days), "part_days": list(part_days)}
    return Counter(dict(sql.run(connection, "segments/losses", **values, by_name=by_name).all()))
