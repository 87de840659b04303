"""Give one source's views to another. No total changes, unless two logs count in other units."""

from collections.abc import Collection
from datetime import date
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.config.sources import DaysCounted
from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.calendar import DAY, TICK, start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import IMPORTED, Source
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS, NAME, row_losses
from etl.subjects.usage.rollups import roll_up
from etl.words import counted, span


def merge(work: Work, old: Source, into: Source) -> list[str]:
    """Merge `old` into `into`. Returns a sentence for each total that changes."""
    connection, ids = work.connection, {"from_id": old.id, "into_id": into.id}
    theirs, ours = ledger.read(connection, old.id), ledger.read(connection, into.id)
    apart = f"run `etl source retire {old.name}`, and reports will add the two"
    if (old.address == LOGS_ADDRESS) != (into.address == LOGS_ADDRESS):
        raise EtlError(
            f"Only one of {old.name} and {into.name} is access logs, whose days are judged by "
            f"their files; {apart}."
        )
    bounds: DaysCounted = work.settings.sources.get(into.name) or DaysCounted()
    if outside := [day for day in theirs if theirs[day].events and not bounds.counts(day)]:
        raise EtlError(
            f"Source {old.name} has {span(outside)}, outside the first_day and last_day of "
            f"{into.name}, so a reload would drop those views; {apart}."
        )
    changes = []
    if old.address == LOGS_ADDRESS:
        _merge_logs(connection, old, into, theirs.keys(), theirs.keys() & ours.keys())
        before, after = _views(theirs) + _views(ours), _views(ledger.read(connection, into.id))
        if before != after:
            changes.append(
                f"The two count in other units, so their {counted(before, 'view')} will be "
                f"{after:,}."
            )
    elif into.address == IMPORTED and (shared := theirs.keys() & ours.keys()):
        raise EtlError(
            f"Both {old.name} and {into.name} have {span(shared)}, and an import of either's file "
            f"would then differ from those days; {apart}."
        )
    elif into.address != IMPORTED and (later := [n for n in theirs if ours and n >= min(ours)]):
        raise EtlError(
            f"Source {old.name} has {span(later)}, when {into.name} had already begun, and a "
            f"load of {into.name} would take those views for deleted rows; merge the earlier "
            f"source into the later, or {apart}."
        )
    else:
        row_losses.note_merge(connection, old.id, into.id, work.zone)
        move_views(connection, old.id, into.id, theirs)
        if any(sql.run(connection, "people/move", **ids).scalars().all()):
            changes.append(
                "Where both have counted the people of a month or of the latest 30 days, the "
                f"smaller count will go, since their users may be the same. To keep both, {apart}."
            )
        newest = max(ours, default=date.min)
        handed = (_merged_day(day, newest, work.zone) for day in theirs.values())
        ledger.write(connection, into.id, handed)
    sources.absorb(connection, NAME, old, into)
    roll_up(connection, into.id, theirs.keys())
    return changes


def _views(days: Ledger) -> int:
    return sum(day.events for day in days.values())


def _merged_day(day: Day, newest: date, zone: ZoneInfo) -> Day:
    """A merged day as its new source stores it. `newest` is that source's own last day."""
    if not day.closed and day.day < newest:
        day = day._replace(closed=True, whole=False)
    if day.events and not day.last_time:
        # The day was imported whole, so a table's rows of that day must not count as new.
        day = day._replace(last_time=start_of(day.day + DAY, zone) - TICK)
    return day


def move_views(connection: Connection, from_id: int, into_id: int, days: Collection[date]) -> None:
    for statement in ("usage/move/views", "segments/move"):
        sql.run(connection, statement, from_id=from_id, into_id=into_id, days=list(days))


def follow_facts(connection: Connection, source_id: int, days: Collection[date], unit: str) -> None:
    """Give these days of a log's ledger the views and the unit that their facts now have."""
    # Read separately, since Citus would run an update that reads the facts on another connection.
    after = min(days) - DAY if days else date.max
    rows = sql.run(connection, "usage/daily_requests", source_id=source_id, after=after).all()
    views = {row.day: row.views for row in rows}
    without_kinds = {row.day for row in rows if row.requests is None}
    sql.run(
        connection,
        "usage/move/follow_facts",
        source_id=source_id,
        days=list(days),
        views=[views.get(day, 0) for day in days],
        units=["requests" if day in without_kinds else unit for day in days],
    )


def _merge_logs(
    connection: Connection,
    old: Source,
    into: Source,
    days: Collection[date],
    shared: Collection[date],
) -> None:
    ids = {"from_id": old.id, "into_id": into.id}
    # A source that has not been loaded since the first release has no unit yet.
    settle = "update warehouse.sources set unit = coalesce(unit, 'pages') where id = :id"
    unit = sql.run_text(connection, f"{settle} returning unit", id=into.id).scalar_one()
    for statement in ("usage/change_unit", "segments/change_unit"):
        sql.run(connection, statement, source_id=old.id, unit=unit)
    for one, other in ((old, into), (into, old)):
        plain = sql.run(connection, "usage/days_without_kinds", source_id=one.id, days=list(shared))
        values = {"source_id": other.id, "days": plain.scalars().all()}
        for statement in ("usage/move/drop_kinds", "segments/drop_kinds"):
            sql.run(connection, statement, **values)
    move_views(connection, old.id, into.id, days)
    sql.run(connection, "usage/move/days", **ids)
    follow_facts(connection, into.id, days, unit)
    sql.run(connection, "feeds/files/move", **ids)
    # Confirmations carry over for logs, whose files are still read after the merge. A table's or an
    # import's traffic ends with the merge, so its confirmations do not.
    theirs, ours = (sources.distinct_from(connection, each.id) for each in (old, into))
    for other_id in theirs - ours - {into.id}:
        sources.set_distinct(connection, into.id, other_id)
