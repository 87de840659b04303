"""Note the rows that a table's counted days have lost, and tell a selective purge from erasures."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import groupby
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.alerts import Alert
from etl.feeds.calendar import DAY, HOUR
from etl.feeds.ledger import Day, Ledger
from etl.feeds.ledger import read as read_ledger
from etl.feeds.table import states
from etl.feeds.table.census import Census
from etl.feeds.table.purges import Backfill, DailyLoad, DayLoss, LossHistory


class AffectedDays(NamedTuple):
    # The days that have lost rows, and not to a purge.
    erased: list[date]
    # The days, so far taken as whole, that a selective purge may have thinned before any load.
    thinned_unseen: list[date]


def note(
    connection: Connection,
    source_id: int,
    census: Census,
    ledger: Ledger,
    retention_days: int | None,
    lost: Mapping[date, int],
) -> AffectedDays:
    purged = states.last_day_purged(census, ledger, retention_days)
    # A day that has lost every row was purged whole, or lost in a restore.
    losses = {
        day: DayLoss(lost.get(day, 0), lost.get(day, 0) / stored.source_rows)
        for day, stored in ledger.items()
        if lost.get(day, 0) < stored.source_rows and day > purged and census.expects(day)
    }
    history = _read(connection, source_id, census.zone, ledger)
    if not history.loads:
        oldest = min(census.days, default=census.today)
        history.backfills.append(Backfill(oldest, census.today, census.today))
    load = DailyLoad(census.clock.astimezone(census.zone), _has_lost_last_hour(census, ledger))
    purge = history.add(load, losses)
    _write(connection, source_id, history)
    first, last = min(ledger, default=date.max), max(census.days, default=date.min)
    doubted = [day for day in purge.doubted if census.expects(day) and first <= day <= last]
    return AffectedDays(
        [day for day in lost if day > purged and day not in purge.thinned],
        sorted(day for day in doubted if ledger.get(day, Day(day)).whole),
    )


def note_reload(
    connection: Connection, source_id: int, census: Census, events: Mapping[date, int]
) -> set[date]:
    """Note a reload's new counts. Returns the days that a known purge has thinned unseen."""
    ledger = read_ledger(connection, source_id)
    history = _read(connection, source_id, census.zone, ledger)
    reloaded = [ledger[day] for day in events.keys() & ledger]
    if days := [each.day for each in reloaded if events[each.day] < each.events or not each.whole]:
        history.backfills.append(Backfill(min(days), max(days), census.today))
        _write(connection, source_id, history)
    return set(history.counted_late(since=census.today))


def note_merge(connection: Connection, from_id: int, into_id: int, zone: ZoneInfo) -> None:
    """Keep when the merged days were counted, for a purge that later loads may yet find."""
    theirs, ours = (read_ledger(connection, each) for each in (from_id, into_id))
    history = _read(connection, into_id, zone, ours)
    for count in _read(connection, from_id, zone, theirs).counts():
        history.backfills.append(count._replace(last=min(count.last, max(theirs))))
    _write(connection, into_id, history)


def alert(name: str, days: list[date]) -> Alert:
    return Alert(
        "selective_purge",
        "The source deletes some of its rows sooner than the rest, and may have taken those of "
        "these days before a load counted them.",
        f"Set retention_days under [sources.{name}] to the shortest time that any row is kept, "
        "and load more often than that.",
        days,
    )


def _has_lost_last_hour(census: Census, ledger: Ledger) -> bool:
    if not (census.has_last_counted and census.counted_to):
        return True
    stored = next(each for each in ledger.values() if each.last_time == census.counted_to)
    # New rows hide a loss in an hour that had only begun, so then the hour before it tells.
    first = max(census.hour_of(stored.day, census.counted_to - HOUR / 2), 0)
    held = census.days[stored.day].hours if stored.day in census.days else ()
    return any(now < then for now, then in zip(held[first:], stored.hours[first:], strict=False))


def _read(connection: Connection, source_id: int, zone: ZoneInfo, ledger: Ledger) -> LossHistory:
    if not (times := [day.last_time for day in ledger.values() if day.last_time]):
        return LossHistory()
    query = "select loss_history from warehouse.sources where id = :id"
    if stored := sql.run_text(connection, query, id=source_id).scalar_one():
        return LossHistory.model_validate(stored)
    # Version 0.1 noted no loads, but the last of them ran at about the last time counted.
    last = DailyLoad(max(times).astimezone(zone))
    return LossHistory(backfills=list(_never_thinned(ledger, last.day)), loads=[last])


def _never_thinned(ledger: Ledger, counted_on: date) -> Iterator[Backfill]:
    """Days that have lost no row may have been counted too late, and so may those beside them."""
    for is_intact, run in groupby(ledger.values(), lambda day: day.source_rows == day.events > 0):
        days = [each.day for each in run]
        if is_intact:
            yield Backfill(days[0] - DAY, days[-1] + DAY, counted_on)


def _write(connection: Connection, source_id: int, history: LossHistory) -> None:
    statement = "update warehouse.sources set loss_history = :history::jsonb where id = :id"
    sql.run_text(connection, statement, id=source_id, history=history.model_dump_json())
