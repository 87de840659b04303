"""Tell what was written to a table since the last load, without reading its old rows.

There are two kinds of evidence. An increasing key tells new rows from old ones exactly, but not
every table has one. The server's counters cover every table, but only on a primary, and they lag.
"""

from collections.abc import Collection, Mapping
from datetime import date, datetime, timedelta
from time import monotonic, sleep
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable, Identifier
from pydantic import BaseModel
from sqlalchemy import Connection

from etl.config.sources import TableSource
from etl.db import sql
from etl.feeds.calendar import DAY, start_of
from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import counters, snapshot
from etl.feeds.table.census import Census
from etl.feeds.table.counters import Counters, Writes
from etl.feeds.table.time_bins import EARLIEST
from etl.feeds.table.viewlog import ViewLog

# A row that commits just after a load has an old key, and a time from the application's clock.
CLOCK_SKEW = timedelta(minutes=1)


class LastCensus(BaseModel):
    """What a load notes for the next."""

    address: str
    clock: datetime
    rows: int
    future_rows: int
    undated_rows: int
    # The key's column, and its highest value on the newest day.
    key_column: str | None
    key: int | None
    counters: Counters | None
    # The rows that had come and gone, and that the counters had yet to show.
    lagging_inserts: int
    lagging_deletes: int


class Turnover(NamedTuple):
    """The rows that have come and gone since the last load. A row that has moved is both."""

    came: int
    gone: int


class Findings(NamedTuple):
    noted: LastCensus
    # The rows that each counted day has lost, and the same for the days that no purge has reached.
    lost: dict[date, int]
    unpurged: dict[date, int]
    # Whether a counted row has been given another time. None if the evidence cannot tell.
    have_moved: bool | None


def record(connection: Connection, source_id: int, census: Census, noted: LastCensus) -> None:
    statement = """update warehouse.sources
    set census_on = :today, last_census = :noted::jsonb where id = :id"""
    values = {"id": source_id, "today": census.today, "noted": noted.model_dump_json()}
    sql.run_text(connection, statement, **values)


def rows_lost(census: Census, ledger: Ledger, kept: Mapping[date, int]) -> dict[date, int]:
    """The rows that each counted day has lost since the last load.

    `kept` has the rows up to a day's stored last time, for each day that was recounted.
    """
    lost = {
        day: stored.source_rows - kept.get(day, census.rows_on(day))
        for day, stored in ledger.items()
        if census.expects(day)
    }
    return {day: rows for day, rows in lost.items() if rows > 0}


class Evidence:
    """A source that was confirmed, has moved, or whose clock has gone back has no last load."""

    def __init__(
        self, warehouse: Connection, known: Source | None, log: ViewLog, zone: ZoneInfo
    ) -> None:
        self._log, self._zone, self._key = log, zone, _key_of(log)
        self._last: LastCensus | None = None
        self.census_on: date | None = None
        if known and not known.confirmed:
            query = "select census_on, last_census from warehouse.sources where id = :id"
            census_on, noted = sql.run_text(warehouse, query, id=known.id).one()
            last = noted and LastCensus.model_validate(noted)
            if last and last.address == log.address and last.clock <= log.clock:
                self._last, self.census_on = last, census_on
        self._writes = self._writes_until(log.counters)
        self._is_table = bool(log.table.part and log.counters and not log.counters.has_views)
        # Whether a row can leave the source only by a delete that the counters show, or a move.
        self._shows_deletes = bool(
            self._is_table and not log.source.where and self._writes and self._writes.is_intact
        )

    def days_maybe_written(self, days: Collection[date], ledger: Ledger) -> set[date]:
        """Those of the old `days` that must be read. `covers` then speaks for the rest."""
        if not self._key:
            return set() if self._writes else set(days)
        # Start from the last two days counted, to allow for transactions that were still open.
        latest = [day for day in ledger if ledger[day].source_rows][-2:]
        # Without the sum, the planner would walk up the key's index from the table's first row.
        query = 'select min(:"key" + 0) from :"relation" where :"range"'
        [lowest] = self._run(query, range=self._on_days(latest[0], latest[-1])).one()
        if lowest is None:
            return set(days)
        days = sorted(days)
        numbers = self._run(
            """select distinct width_bucket(:"time", :starts::timestamptz[]) from :"relation"
            where :"key" >= :lowest and :"range" """,
            time=self._log.time(self._zone),
            starts=[start_of(day, self._zone) for day in days],
            lowest=lowest,
            range=self._on_days(days[0], days[-1]),
        )
        return {days[number - 1] for number in numbers.scalars()}

    def covers(self, census: Census, lost: Mapping[date, int]) -> bool:
        """Whether the days that `census` has read account for every write."""
        if self._key:
            return not self._old_keys_with_new_times()[0]
        if not (self._last and self._writes):
            return False
        came, gone = self._turnover(self._last, census, lost)
        lag = self._last.lagging_inserts + came - self._writes.inserted
        # More new rows than inserts may be lag, if there was traffic, or else rows that have moved.
        today = census.days.get(census.today)
        most_lag = sum(today.hours[-2:]) if today and not self._writes.updated else 0
        return 0 <= lag <= most_lag and self._writes.deleted <= gone + self._last.lagging_deletes

    def findings(
        self, census: Census, lost: dict[date, int], unpurged_days: Collection[date]
    ) -> Findings:
        unpurged = {day: lost[day] for day in unpurged_days if day in lost}
        have_moved = self._have_moved(census, lost, sum(unpurged.values()))
        return Findings(self._noted(census, lost), lost, unpurged, have_moved)

    def _have_moved(self, census: Census, lost: Mapping[date, int], unpurged: int) -> bool | None:
        if not (self._last and lost):
            return None
        last, writes = self._last, self._writes
        came, gone = self._turnover(last, census, lost)
        # Between partitions, a move counts as a delete and an insert.
        is_counted = self._is_table and last.counters and len(last.counters.by_file) == 1
        if is_counted and writes and not writes.updated and writes.deleted >= gone:
            return False
        by_key, is_sure = self._old_keys_with_new_times()
        if by_key and is_sure and by_key <= gone:
            return True
        # A row whose time is blanked has gone, but will not count again.
        blanked = max(census.undated_rows - last.undated_rows, 0)
        turnover = Turnover(came - blanked, gone - blanked + last.lagging_deletes)
        deadline = monotonic() + counters.LONGEST_LAG
        while writes and self._exceeds(turnover, writes, unpurged):
            if monotonic() >= deadline:
                return True if writes.updated else None
            sleep(0.2)
            with snapshot.reading(self._log.name):
                writes = self._writes_until(counters.read(self._log.connection, self._log.relation))
        if is_counted and writes and self._shows_deletes and writes.deleted == turnover.gone:
            return False
        # A row that is given the date of the last load has no new time.
        return False if by_key == 0 and self._log.time_column.type_name != "date" else None

    def _noted(self, census: Census, lost: Mapping[date, int]) -> LastCensus:
        key, inserts, deletes = None, 0, 0
        if self._key and census.days:
            # Without coalesce, the planner may expect no row on so new a day, and scan the table.
            query = 'select max(:"key") from :"relation" where coalesce(:"range", false)'
            newest = max(census.days)
            [key] = self._run(query, range=self._on_days(newest, newest)).one()
        if self._last and self._writes:
            came, gone = self._turnover(self._last, census, lost)
            # A full census has found whatever the lag was hiding.
            if census.skipped:
                inserts = self._last.lagging_inserts + came - self._writes.inserted
            if self._shows_deletes:
                deletes = min(self._last.lagging_deletes + gone - self._writes.deleted, gone)
        return LastCensus(
            address=self._log.address,
            clock=census.clock,
            rows=_rows_in(census),
            future_rows=census.future_rows,
            undated_rows=census.undated_rows,
            key_column=self._key,
            key=key,
            counters=self._log.counters,
            lagging_inserts=0 if self._key else inserts,
            lagging_deletes=max(deletes, 0),
        )

    def _exceeds(self, turnover: Turnover, writes: Writes, unpurged: int) -> bool:
        """Whether rows have come or gone with no insert or delete, and no purge is the cause."""
        came, gone = turnover.came - writes.inserted, turnover.gone - writes.deleted
        if turnover.came <= 0:
            return False
        if self._shows_deletes:
            return gone > 0 and (unpurged > 0 or came > 0)
        # An update can hide a row from a condition, and a query can make many rows of one.
        return 0 < came <= unpurged or 0 < came == gone

    def _old_keys_with_new_times(self) -> tuple[int | None, bool]:
        """How many such rows there are, if that is known, and whether any is surely an old row."""
        last, log = self._last, self._log
        if not last or last.key is None or last.key_column != self._key:
            return None, False
        too_early = log.between(self._zone, None, EARLIEST)
        rows, below, undated = self._run(
            sql.text_of("feeds/old_keys_with_new_times"),
            last_key=last.key,
            is_new=log.between(self._zone, last.clock + CLOCK_SKEW, None),
            is_undated=SQL("({} is null or {})").format(log.time_column.identifier, too_early),
        ).one()
        # These were not counted: their time was in the future, or has only now been set.
        before = last.future_rows + max(last.undated_rows - undated, 0)
        return max(rows - before, 0), below > before

    def _writes_until(self, now: Counters | None) -> Writes | None:
        before = self._last and self._last.counters
        return now.since(before) if now and before else None

    def _turnover(self, last: LastCensus, census: Census, lost: Mapping[date, int]) -> Turnover:
        gone = sum(lost.values())
        return Turnover(_rows_in(census) - last.rows + gone, gone)

    def _on_days(self, first: date, last: date) -> Composable:
        start, end = start_of(first, self._zone), start_of(last + DAY, self._zone)
        return self._log.between(self._zone, start, end)

    def _run(self, query: str, **values: Any) -> sql.Rows:
        names = {"key": Identifier(self._key or ""), "relation": self._log.relation}
        with snapshot.reading(self._log.name):
            return sql.run_text(self._log.connection, query, **names, **values)


def _rows_in(census: Census) -> int:
    dated = sum(held.rows for held in census.unbounded().days.values())
    return dated + census.future_rows + census.undated_rows


def _key_of(log: ViewLog) -> str | None:
    """The table's increasing key. One of its values is stored, so it is never the user's id."""
    if not (table := log.table.identifier):
        return None
    user = log.source.user_column or TableSource.model_fields["user_column"].default
    with snapshot.reading(log.name):
        names = sql.run(log.connection, "feeds/increasing_keys", table=table.as_string()).scalars()
    return next((name for name in names if name.lower() != user.replace('"', "").lower()), None)
