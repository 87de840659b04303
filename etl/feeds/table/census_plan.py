"""Choose the days that a load can skip, so that its cost does not grow with a table's history.

A load reads the recent days, the days near the purge, and every other day once per cycle. A skipped
day keeps the figures that the ledger last saw, so no rule mistakes it for empty.

Such a partial census is used only if the days read show nothing but new traffic and the expected
purge. Any other change may affect the skipped days too, so then every day is read.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from itertools import zip_longest
from typing import NamedTuple

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.calendar import DAY, HOUR, start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import states
from etl.feeds.table.census import Census, DayRows, differs

RECENT = 90 * DAY
CYCLE_DAYS = 180
# A day is read from this long before its purge is due, or twice the gap between loads if longer.
BEFORE_PURGE = 8 * DAY
# A purge that has not run for well over a year is no longer expected.
LONGEST_BETWEEN_PURGES = 400 * DAY
# Until one has been seen, a monthly purge is expected.
LONGEST_BEFORE_FIRST_PURGE = 40 * DAY


class CensusHistory(NamedTuple):
    """What the loads so far have seen of a source."""

    census_on: date | None = None
    # Its oldest day then, even if that is before `first_day`.
    oldest_day: date | None = None
    # When a purge was last seen to have run, and until when the next is expected.
    purged_on: date | None = None
    purge_due_by: date | None = None


def read(connection: Connection, source_id: int) -> CensusHistory:
    query = """select census_on, oldest_day, purged_on, purge_due_by
    from warehouse.sources where id = :id"""
    return CensusHistory(*sql.run_text(connection, query, id=source_id).one())


def record(connection: Connection, source_id: int, census: Census, ledger: Ledger) -> None:
    """Note a load's census, given the ledger from before it."""
    history = _after(read(connection, source_id), census.unbounded(), ledger)
    statement = """update warehouse.sources
    set (census_on, oldest_day, purged_on, purge_due_by)
        = (:census_on, :oldest_day, :purged_on, :purge_due_by) where id = :id"""
    sql.run_text(connection, statement, id=source_id, **history._asdict())


def _after(history: CensusHistory, census: Census, ledger: Ledger) -> CensusHistory:
    today, oldest, before = census.today, states.oldest_day(census), history.oldest_day
    if not before:
        # A purge may have run just before the first load.
        return CensusHistory(today, oldest, today, today + LONGEST_BEFORE_FIRST_PURGE)
    # The oldest day also advances when traffic grows, and its first rows come to look like strays.
    has_kept_its_rows = before in ledger and census.rows_on(before) >= ledger[before].source_rows
    if oldest > before and not has_kept_its_rows:
        return CensusHistory(today, oldest, today, today + LONGEST_BETWEEN_PURGES)
    return history._replace(census_on=today, oldest_day=oldest)


def as_last_seen(census: Census, ledger: Ledger) -> Census:
    """A copy of `census` whose days are those that the source held at the previous load."""
    days = {
        day: _rows_of(stored, stored.last_time, census)
        for day, stored in ledger.items()
        if stored.source_rows and stored.last_time and census.expects(day)
    }
    return replace(census, days=days)


def _rows_of(stored: Day, last_time: datetime, census: Census) -> DayRows:
    first_hour = next((hour for hour, rows in enumerate(stored.hours) if rows), 0)
    first_time = start_of(stored.day, census.zone) + first_hour * HOUR
    return DayRows(stored.source_rows, first_time, last_time, stored.checksum, stored.hours)


class CensusPlan(NamedTuple):
    """The days that one load skips, and what it expects of the days that it reads."""

    ledger: Ledger
    last_seen: Census
    skipped: frozenset[date]
    # From this day on, late rows are ordinary.
    recent: date
    # The last day that may be purged: going by the purges seen so far, and by retention_days.
    purged: date
    expired: date

    def complete(self, read: Census) -> Census | None:
        """Add the skipped days to the census of those `read`. None if every day must be read."""
        assumed = {day: rows for day, rows in self.last_seen.days.items() if day in self.skipped}
        days = dict(sorted((read.days | assumed).items()))
        census = replace(read, days=days, skipped=self.skipped)
        if states.oldest_day(census) > max(self.purged + DAY, states.oldest_day(self.last_seen)):
            return None
        compared = {*days, *self.last_seen.days} - self.skipped
        return census if all(self._is_expected(day, census) for day in compared) else None

    def _is_expected(self, day: date, census: Census) -> bool:
        stored, held = self.ledger.get(day, Day(day)), census.days.get(day)
        hours = zip_longest(held.hours if held else (), stored.hours, fillvalue=0)
        if not held or held.rows < stored.source_rows or any(now < then for now, then in hours):
            return day <= max(self.purged, self.expired)
        return day >= self.recent or not differs(stored, held)


def plan(
    empty: Census, ledger: Ledger, history: CensusHistory, retention_days: int | None
) -> CensusPlan | None:
    """Choose the days to skip; None for none. `empty` has the source's clock, zone and bounds."""
    today, last_seen = empty.today, as_last_seen(empty, ledger)
    census_on, oldest_day, purged_on, purge_due_by = history
    if not (census_on and census_on <= today and last_seen.days):
        return None
    gap = today - census_on
    ahead = max(BEFORE_PURGE, 2 * gap)
    # A late row may have come just after the last load, so "recent" counts back from that load.
    recent = min(census_on, max(last_seen.days)) - RECENT
    oldest, purged = states.oldest_day(last_seen), date.min
    if oldest_day and purged_on and purge_due_by and today <= purge_due_by:
        # The next purge may take any day that is now as old as the oldest that the last one left.
        purged = oldest_day + max(today - purged_on, gap) + DAY
    first = max(oldest, purged) + ahead
    expired = states.last_day_expired(empty, retention_days)
    skipped = frozenset(
        day
        for day, stored in ledger.items()
        if first < day < recent
        and not -gap <= day - expired <= ahead
        and not _has_turn(day, census_on, today)
        and empty.expects(day)
        # After an upgrade or a reload, the ledger lacks the hours that a census notes.
        and stored.closed
        and sum(stored.hours) == stored.source_rows
    )
    return CensusPlan(ledger, last_seen, skipped, recent, purged, expired) if skipped else None


def _has_turn(day: date, after: date, until: date) -> bool:
    """Whether `day` is due for its periodic read on a date in (`after`, `until`].

    Adding the two dates makes the reads fall on days of every age, so that a selective purge is
    seen.
    """
    wait = -(day.toordinal() + after.toordinal() + 1) % CYCLE_DAYS + 1
    return wait <= (until - after).days


def with_assumed(read: Census, rows: Mapping[date, int]) -> Census:
    """`read`, with so many rows on each of the days that it skipped."""
    starts = {day: start_of(day, read.zone) for day in rows if rows[day]}
    assumed = {day: DayRows(rows[day], start, start) for day, start in starts.items()}
    return replace(read, days=dict(sorted((read.days | assumed).items())), skipped=frozenset(rows))
