"""Take a census (a count of rows by day and hour), and choose the time ranges to recount."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from itertools import starmap
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable
from sqlalchemy import Connection

from etl.config.sources import DaysCounted
from etl.db import sql
from etl.feeds.alerts import Alert
from etl.feeds.calendar import DAY, HOUR, TICK, day_of, start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import time_bins
from etl.feeds.table.time_bins import EARLIEST
from etl.words import counted

# A union with an empty branch hides the column's statistics. With them, the planner expects a group
# for each row, and neither hashes nor runs in parallel.
ALL_ROWS = (SQL("true"), SQL("false"))
UNDATED = "undated_rows"
# Undated rows raise an alert once they are this many, and this share of the dated ones.
MANY_UNDATED, UNDATED_SHARE = 100, 0.01


class DayRows(NamedTuple):
    """What the source holds of one day."""

    rows: int
    first_time: datetime
    last_time: datetime
    # A checksum of the rows' times, which tells the same rows from equally many others.
    checksum: int | None = None
    # The rows in each hour of the day, up to the last hour that has any.
    hours: tuple[int, ...] = ()
    hour_checksums: tuple[int, ...] = ()


class CensusRow(NamedTuple):
    """A row of `feeds/census`. Rows that are undated or in the future have no times."""

    rows: int
    first_time: datetime | None
    last_time: datetime | None
    checksum: int | None
    is_future: bool | None
    has_last_counted: bool | None = None
    first_new_place: str | None = None


class TimeRange(NamedTuple):
    """Part of a day, from `start` up to but not including `end`."""

    day: date
    start: datetime
    end: datetime
    counted_before: bool = False


@dataclass
class Census:
    clock: datetime
    zone: ZoneInfo
    # The days that have rows, oldest first.
    days: dict[date, DayRows] = field(default_factory=dict)
    future_rows: int = 0
    undated_rows: int = 0
    # The time of the last row counted.
    counted_to: datetime | None = None
    # For each hour, the first page of the table that has a row later than `counted_to`.
    new_pages: list[int] = field(default_factory=list)
    # Whether the last row counted is still there, which it would not be after a restore.
    has_last_counted: bool = False
    # The source's first_day and last_day, and the days outside them that have rows.
    bounds: DaysCounted = field(default_factory=DaysCounted)
    other_days: dict[date, DayRows] = field(default_factory=dict)
    # The days that were not read. Their entries in `days` come from an earlier census.
    skipped: frozenset[date] = frozenset()

    def within(self, bounds: DaysCounted) -> "Census":
        days = {day: held for day, held in self.days.items() if bounds.counts(day)}
        others = {day: held for day, held in self.days.items() if day not in days}
        return replace(self, days=days, bounds=bounds, other_days=others)

    def unbounded(self) -> "Census":
        return replace(
            self, days=dict(sorted((self.days | self.other_days).items())), other_days={}
        )

    def first_page_of(self, time_ranges: Sequence[TimeRange]) -> int:
        """The table page at which a search for the rows of these time ranges may start."""
        are_new = self.counted_to is not None and time_ranges[0].start > self.counted_to
        return min(self.new_pages, default=0) if are_new else 0

    @property
    def today(self) -> date:
        return day_of(self.clock, self.zone)

    def filled(self, found: Iterable[CensusRow]) -> "Census":
        """Add these rows, which may come in any order, and return the census."""
        dated = []
        for rows, first_time, last_time, checksum, is_future, has_last, first_new_place in found:
            self.has_last_counted |= bool(has_last)
            if first_new_place:
                self.new_pages.append(int(first_new_place.strip("()").split(",")[0]))
            if is_future:
                self.future_rows += rows
            elif first_time and last_time:
                times = first_time.astimezone(UTC), last_time.astimezone(UTC)
                dated.append(DayRows(rows, *times, checksum))
            else:
                self.undated_rows += rows
        day = date.min
        for part in sorted(dated, key=lambda part: part.first_time):
            # Where clocks go back across midnight, the repeated time stays in the new day.
            day = max(day, day_of(part.first_time, self.zone))
            self.add(day, part)
        return self

    def add(self, day: date, part: DayRows) -> None:
        """Add a group of rows. Groups come in order of time, and none spans two hours."""
        first, last = part.first_time, part.last_time
        so_far = self.days.get(day) or DayRows(0, first, last)
        hours = [*so_far.hours, *[0] * (self.hour_of(day, first) + 1 - len(so_far.hours))]
        hours[-1] += part.rows
        checksums = [*so_far.hour_checksums, *[0] * (len(hours) - len(so_far.hours))]
        checksums[-1] += part.checksum or 0
        self.days[day] = DayRows(
            so_far.rows + part.rows,
            min(so_far.first_time, first),
            max(so_far.last_time, last),
            sum(checksums),
            tuple(hours),
            tuple(checksums),
        )

    def hour_of(self, day: date, moment: datetime) -> int:
        return (moment - start_of(day, self.zone)) // HOUR

    def rows_on(self, day: date) -> int:
        return self.days[day].rows if day in self.days else 0

    def expects(self, day: date) -> bool:
        """Whether the day would be in this census if it had rows."""
        return day <= self.today and self.bounds.counts(day)

    def alerts(self) -> Iterator[Alert]:
        dated = sum(held.rows for held in self.unbounded().days.values())
        if self.undated_rows >= max(MANY_UNDATED, UNDATED_SHARE * dated):
            message = f"{self.undated_rows:,} rows have no usable time, so they are not counted."
            yield Alert(UNDATED, message, "Check that time_column names a time that is always set.")

    def warnings(self) -> Iterator[str]:
        if self.future_rows:
            yield (
                f"{counted(self.future_rows, 'row')} dated in the future or at infinity: "
                "not counted until that time comes."
            )
        if self.undated_rows:
            yield (
                f"{counted(self.undated_rows, 'row')} with no usable time (NULL, -infinity or "
                f"before the year {EARLIEST.year}): not counted."
            )
        if not (self.days or self.other_days or self.future_rows or self.undated_rows):
            yield "The source is empty; stored counts are kept."


def take_census(
    connection: Connection,
    relation: Composable,
    time: Composable,
    zone: ZoneInfo,
    clock: datetime,
    ledger: Ledger,
    has_pages: bool = False,
    ranges: Sequence[Composable] = ALL_ROWS,
) -> Census:
    """Count the rows of each day and hour up to `clock`, of those that meet one of `ranges`."""
    today = day_of(clock, zone)
    # A clock that has stepped back must not hide rows that were already counted.
    counted_to = ledger[today].last_time if today in ledger else None
    bins = time_bins.expression(connection, zone, max(clock, counted_to or clock) + TICK)
    newest = max((day.last_time for day in ledger.values() if day.last_time), default=None)
    place = SQL("ctid" if has_pages else "null::text")
    arguments = _arguments(relation, time, ranges, bins) | {"place": place, "counted_to": newest}
    rows = starmap(CensusRow, sql.stream(connection, "feeds/census", **arguments))
    return Census(clock, zone, counted_to=newest).filled(rows)


def estimated_cost(
    connection: Connection, relation: Composable, time: Composable, ranges: Sequence[Composable]
) -> float:
    """The source planner's estimated cost for a census of these ranges."""
    explain = f"explain (format json) {sql.text_of('feeds/census')}"
    arguments = _arguments(relation, time, ranges, SQL("occurred_at"))
    [explained] = sql.run_text(connection, explain, **arguments).scalar_one()
    return float(explained["Plan"]["Total Cost"])


def _arguments(
    relation: Composable, time: Composable, ranges: Sequence[Composable], bins: Composable
) -> dict[str, Any]:
    return {
        "relation": relation,
        "time": time,
        "ranges": sql.Union("feeds/census_range", [{"range": each} for each in ranges]),
        "bin": bins,
        "place": SQL("null::text"),
        "counted_to": None,
    }


def times_around(
    skipped: Collection[date], zone: ZoneInfo
) -> list[tuple[datetime | None, datetime | None]]:
    """The time ranges that cover all but the `skipped` days. The outermost ends are None."""
    ends = [start_of(day, zone) for day in sorted(skipped) if day - DAY not in skipped]
    starts = [start_of(day + DAY, zone) for day in sorted(skipped) if day + DAY not in skipped]
    return list(zip([None, *starts], [*ends, None], strict=True))


def whole_day(day: date, held: DayRows) -> TimeRange:
    return TimeRange(day, held.first_time, held.last_time + TICK)


def purge_edge(census: Census, ledger: Ledger) -> date | None:
    """The source's oldest day, if a counted day before it has been purged."""
    first = min(census.days, default=date.min)
    return first if any(ledger[day].events for day in ledger if day < first) else None


def days_to_recount(census: Census, ledger: Ledger) -> list[date]:
    """Each day that differs from the last census."""
    days = [day for day in census.days if differs(ledger.get(day, Day(day)), census.days[day])]
    # A purge takes part of the oldest day before every load, which is no reason to recount it.
    shrunk = [
        day for day in days if day in ledger and census.rows_on(day) < ledger[day].source_rows
    ]
    if shrunk == [edge := purge_edge(census, ledger)] and edge:
        has_later_rows = census.days[edge].last_time > (ledger[edge].last_time or EARLIEST)
        days = [day for day in days if day != edge or has_later_rows]
    return days


def time_ranges_of(days: Iterable[date], census: Census, ledger: Ledger) -> list[TimeRange]:
    """Split each day at its stored last time: into the part counted before, and the rest."""
    time_ranges = []
    for day in days:
        _, start, end, _ = whole = whole_day(day, census.days[day])
        if not (last_time := ledger.get(day, Day(day)).last_time):
            time_ranges.append(whole)
            continue
        cut = min(max(start, last_time + TICK), end)
        time_ranges.append(TimeRange(day, start, cut, counted_before=True))
        if cut < end:
            time_ranges.append(TimeRange(day, cut, end))
    return time_ranges


def differs(stored: Day, held: DayRows) -> bool:
    if not stored.last_time or held.rows != stored.source_rows or held.last_time > stored.last_time:
        return True
    # A skipped day has no checksums in the census, and a reloaded one has none in the ledger.
    checksums = zip(held.hour_checksums, stored.hour_checksums, strict=False)
    return any(now != then for now, then in checksums)
