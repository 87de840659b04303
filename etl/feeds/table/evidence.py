"""Gather the evidence of what was written to a table since the last load.

An increasing key tells new rows from old ones exactly, but not every table has one. The server's
counters cover every table, but only on a primary, and they lag. This module only measures; its
callers have the rules.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel
from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.calendar import TICK
from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import counters, snapshot
from etl.feeds.table.census import Census
from etl.feeds.table.counters import Counters, Writes
from etl.feeds.table.increasing_key import IncreasingKey
from etl.feeds.table.viewlog import ViewLog

# A row that commits just after a load has an old key, and a time from the application's clock.
CLOCK_SKEW = timedelta(minutes=10)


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
    # The rows that had gone, and whose deletes the counters had yet to show.
    lagging_deletes: int
    # While the table has no new rows: see `shutdown.Shutdown`.
    watched_until: date | None = None


class Balance(NamedTuple):
    """The census against the counters. A row that has moved has both come and gone.

    A negative figure means that the counters show more writes than the census does.
    """

    came_without_insert: int
    gone_without_delete: int
    updates: int
    counters: Counters

    @property
    def is_all_deleted(self) -> bool:
        """Whether deletes explain the rows that have gone, so that none can have moved."""
        # A move between partitions is counted as a delete and an insert, and not as an update.
        if self.counters.has_partitions:
            return False
        # Deletes of rows that no load saw may hide a move, but only if there was an update.
        return self.gone_without_delete == 0 or (self.gone_without_delete < 0 and not self.updates)


class RedatedRows(NamedTuple):
    """The counted rows that, by their keys, have been given a time after the last load."""

    at_least: int
    at_most: int


@dataclass(frozen=True)
class Evidence:
    log: ViewLog
    key: IncreasingKey | None
    # None if the source was confirmed, has a new address, or its clock has gone back.
    last: LastCensus | None = None
    census_on: date | None = None

    @classmethod
    def of(cls, warehouse: Connection, known: Source | None, log: ViewLog, zone: ZoneInfo) -> Self:
        key = IncreasingKey.of(log, zone)
        if known and not known.confirmed:
            query = "select census_on, last_census from warehouse.sources where id = :id"
            census_on, noted = sql.run_text(warehouse, query, id=known.id).one()
            last = noted and LastCensus.model_validate(noted)
            if last and last.address == log.address and last.clock <= log.clock:
                return cls(log, key, last, census_on)
        return cls(log, key)

    @property
    def writes(self) -> Writes | None:
        """What the counters showed just before the snapshot. None if they cannot be compared."""
        return self._writes_until(self.log.counters)

    @property
    def is_table(self) -> bool:
        """Whether the times are stored. A view or a query may compute them, as with `max`."""
        log = self.log
        return bool(self.key or (log.table.part and log.counters and not log.counters.has_views))

    @property
    def is_plain(self) -> bool:
        """Whether a row can come only by an insert or a move, and go only by a delete or a move."""
        writes = self.writes
        return bool(self.is_table and not self.log.source.where and writes and writes.is_intact)

    def balance(
        self,
        census: Census,
        lost: Mapping[date, int],
        wait_while: Callable[[Balance], bool] = lambda _: False,
    ) -> Balance | None:
        """None without counters. `wait_while` gives those that lag some time to catch up."""
        balance = self._balance(census, lost, self.log.counters)
        readings = counters.while_they_lag(self.log.connection, self.log.relation)
        with snapshot.reading(self.log.name):
            while balance and wait_while(balance) and (now := next(readings, None)):
                balance = self._balance(census, lost, now)
        return balance

    def redated_rows(self, census: Census) -> RedatedRows | None:
        """None without a key. With no index on time, this scans the table."""
        key, last = self.key, self.last
        if not (key and last and last.key is not None and last.key_column == key.column):
            return None
        # A standby that lags has yet to see the last moments before its clock.
        seen_to = min(census.counted_to or last.clock, last.clock)
        redated, surely, undated = key.up_to(last.key, seen_to + TICK, last.clock + CLOCK_SKEW)
        # Their time was in the future, or has only now been set.
        uncounted = last.future_rows + max(last.undated_rows - undated, 0)
        return RedatedRows(max(surely - uncounted, 0), max(redated - uncounted, 0))

    def for_next_load(self, census: Census, lost: Mapping[date, int]) -> LastCensus:
        balance = self.balance(census, lost) if self.is_plain else None
        gone = balance.gone_without_delete if balance else 0
        return LastCensus(
            address=self.log.address,
            clock=census.clock,
            rows=_rows_in(census),
            future_rows=census.future_rows,
            undated_rows=census.undated_rows,
            key_column=self.key.column if self.key else None,
            key=self.key.highest_on(max(census.days)) if self.key and census.days else None,
            counters=self.log.counters,
            lagging_deletes=min(max(gone, 0), sum(lost.values())),
        )

    def _writes_until(self, now: Counters | None) -> Writes | None:
        before = self.last and self.last.counters
        return now.since(before) if now and before else None

    def _balance(
        self, census: Census, lost: Mapping[date, int], now: Counters | None
    ) -> Balance | None:
        if not (now and (last := self.last) and (writes := self._writes_until(now))):
            return None
        rows_gone = sum(lost.values())
        came = _rows_in(census) - last.rows + rows_gone - writes.inserted
        gone = rows_gone + last.lagging_deletes - writes.deleted
        # A row whose time is blanked has left its day, but will not count again.
        blanked = max(min(census.undated_rows - last.undated_rows, gone), 0)
        return Balance(came - blanked, gone - blanked, writes.updated, now)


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


def _rows_in(census: Census) -> int:
    dated = sum(held.rows for held in census.unbounded().days.values())
    return dated + census.future_rows + census.undated_rows
