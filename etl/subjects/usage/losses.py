"""Note the rows that a table's counted days have lost, and tell a selective purge from erasures."""

from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.alerts import Alert
from etl.feeds.calendar import HOUR
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import states
from etl.feeds.table.census import Census
from etl.feeds.table.purges import Load, Loss, LossHistory
from etl.subjects.usage.load_rule import Change


class Losses(NamedTuple):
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
    changes: Mapping[date, Change],
) -> Losses:
    purged = states.last_day_purged(census, ledger, retention_days)
    # Anonymising lowers agents too, but deletes nothing.
    agents = {day: min(changes[day].fallen_agents, lost[day]) for day in changes.keys() & lost}
    losses = [
        Loss(day, stored.source_rows, lost.get(day, 0), agents.get(day, 0))
        for day, stored in ledger.items()
        if stored.source_rows and day > purged and census.expects(day)
    ]
    history = _read(connection, source_id, census, ledger)
    purge = history.add(
        census.clock.astimezone(census.zone), losses, _has_lost_last_hour(census, ledger)
    )
    statement = "update warehouse.sources set loss_history = :history::jsonb where id = :id"
    sql.run_text(connection, statement, id=source_id, history=history.model_dump_json())
    doubted = [day for day in purge.doubted if census.expects(day) and day <= max(census.days)]
    return Losses(
        [each.day for each in losses if each.lost and each.day not in purge.thinned],
        sorted(day for day in doubted if ledger.get(day, Day(day)).whole),
    )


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


def _read(connection: Connection, source_id: int, census: Census, ledger: Ledger) -> LossHistory:
    if not census.counted_to:
        return LossHistory(first_day=min(census.days, default=None))
    query = "select loss_history from warehouse.sources where id = :id"
    if stored := sql.run_text(connection, query, id=source_id).scalar_one():
        return LossHistory.model_validate(stored)
    # Version 0.1 noted no loads, but the last of them ran at about the last time counted.
    last = census.counted_to.astimezone(census.zone)
    return LossHistory(loads={last.date(): Load(last.hour, lost_last_hour=False)})
