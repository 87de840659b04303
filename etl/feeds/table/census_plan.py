"""Choose the days that a load can skip, so that its cost does not grow with a table's history.

A load reads the newest and the oldest days, and every other day once per cycle. A skipped day keeps
the figures that the ledger last saw, so no rule mistakes it for empty.

Such a partial census is used only if the days read show nothing but new traffic and a purge of the
oldest. Any other change may affect the skipped days too, so then every day is read.
"""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime
from itertools import zip_longest
from typing import NamedTuple

from etl.feeds.calendar import DAY, HOUR, start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import states
from etl.feeds.table.census import Census, DayRows, differs

RECENT = 90 * DAY
CYCLE_DAYS = 180
# So many of the oldest days are read, or twice the gap between loads, to see where a purge ends.
BEFORE_PURGE = 8 * DAY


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
    # The last day that has rows older than retention_days.
    expired: date

    def complete(self, read: Census) -> Census | None:
        """Add the skipped days to the census of those `read`. None if every day must be read."""
        assumed = {day: rows for day, rows in self.last_seen.days.items() if day in self.skipped}
        days = dict(sorted((read.days | assumed).items()))
        census = replace(read, days=days, skipped=self.skipped)
        if (oldest := states.oldest_day(census)) >= min(self.skipped):
            return None
        compared, purged = {*days, *self.last_seen.days} - self.skipped, max(oldest, self.expired)
        return census if all(self._is_expected(day, census, purged) for day in compared) else None

    def _is_expected(self, day: date, census: Census, purged: date) -> bool:
        stored, held = self.ledger.get(day, Day(day)), census.days.get(day)
        hours = zip_longest(held.hours if held else (), stored.hours, fillvalue=0)
        if not held or held.rows < stored.source_rows or any(now < then for now, then in hours):
            return day <= purged
        return day >= self.recent or not differs(stored, held)


def plan(
    empty: Census, ledger: Ledger, census_on: date | None, retention_days: int | None
) -> CensusPlan | None:
    """Choose the days to skip; None for none. `empty` has the source's clock, zone and bounds."""
    today, last_seen = empty.today, as_last_seen(empty, ledger)
    if not (census_on and census_on <= today and last_seen.days):
        return None
    gap = today - census_on
    ahead = max(BEFORE_PURGE, 2 * gap)
    # A late row may have come just after the last load, so "recent" counts back from that load.
    recent = min(census_on, max(last_seen.days)) - RECENT
    first = states.oldest_day(last_seen) + ahead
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
    return CensusPlan(ledger, last_seen, skipped, recent, expired) if skipped else None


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
