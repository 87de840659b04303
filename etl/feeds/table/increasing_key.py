"""Tell a table's new rows from its old ones by a key that a sequence fills."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Self
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable, Identifier

from etl.config.sources import TableSource
from etl.db import sql
from etl.feeds.calendar import DAY, start_of
from etl.feeds.ledger import Ledger
from etl.feeds.table import snapshot
from etl.feeds.table.time_bins import EARLIEST
from etl.feeds.table.viewlog import ViewLog


@dataclass(frozen=True)
class IncreasingKey:
    log: ViewLog
    zone: ZoneInfo
    column: str

    @classmethod
    def of(cls, log: ViewLog, zone: ZoneInfo) -> Self | None:
        """The table's key. One of its values is stored, so it is never the user's id."""
        if not (table := log.table.identifier):
            return None
        user = log.source.user_column or TableSource.model_fields["user_column"].default
        with snapshot.reading(log.name):
            names = sql.run(log.connection, "feeds/increasing_keys", table=table.as_string())
        others = (name for name in names.scalars() if name.lower() != user.replace('"', "").lower())
        return next((cls(log, zone, name) for name in others), None)

    def highest_on(self, day: date) -> int | None:
        """The highest key of the newest day. Other days may have imported rows with any key."""
        highest: int | None = self._run(
            sql.text_of("feeds/highest_key"), range=self._on_days(day, day)
        ).scalar_one()
        return highest

    def days_with_new_rows(self, days: Collection[date], ledger: Ledger) -> set[date]:
        """Those of the old `days` that may have been inserted into since the last load."""
        # Start from the last two days counted, to allow for transactions that were still open.
        latest = [day for day in ledger if ledger[day].source_rows][-2:]
        # Without the sum, the planner would walk up the key's index from the table's first row.
        query = 'select min(:"key" + 0) from :"relation" where :"range"'
        lowest = self._run(query, range=self._on_days(latest[0], latest[-1])).scalar_one()
        if lowest is None:
            return set(days)
        days = sorted(days)
        numbers = self._run(
            """select distinct width_bucket(:"time", :starts::timestamptz[]) from :"relation"
            where :"key" >= :lowest and :"range" """,
            time=self.log.time(self.zone),
            starts=[start_of(day, self.zone) for day in days],
            lowest=lowest,
            range=self._on_days(days[0], days[-1]),
        )
        return {days[number - 1] for number in numbers.scalars()}

    def up_to(self, last_key: int, new_from: datetime, surely_new_from: datetime) -> Sequence[int]:
        """Count the rows up to `last_key` whose time is new, is surely new, and is missing."""
        log, zone = self.log, self.zone
        too_early = log.between(zone, None, EARLIEST)
        return self._run(
            sql.text_of("feeds/old_keys_with_new_times"),
            last_key=last_key,
            is_new=log.between(zone, new_from, None),
            is_surely_new=log.between(zone, surely_new_from, None),
            is_undated=SQL("({} is null or {})").format(log.time_column.identifier, too_early),
        ).one()

    def _on_days(self, first: date, last: date) -> Composable:
        start, end = start_of(first, self.zone), start_of(last + DAY, self.zone)
        return self.log.between(self.zone, start, end)

    def _run(self, query: str, **values: Any) -> sql.Rows:
        names = {"key": Identifier(self.column), "relation": self.log.relation}
        with snapshot.reading(self.log.name):
            return sql.run_text(self.log.connection, query, **names, **values)
