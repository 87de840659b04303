"""One snapshot of a metric's query: its days, their digests, and the figures of those wanted."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable
from sqlalchemy import Connection

from etl.config import Settings
from etl.config.sources import TableSource
from etl.db import sql
from etl.errors import EtlError, UsageError
from etl.feeds.calendar import TICK, day_of, start_of
from etl.feeds.ledger import Ledger
from etl.feeds.table import relation, snapshot
from etl.feeds.table.census import Census, take_census
from etl.feeds.table.query import Query, read_query
from etl.feeds.table.rows import all_rows
from etl.subjects.metrics.columns import Columns, roles_of
from etl.subjects.metrics.days import SourceDay, StoredDay

MOST_ROWS = 5_000_000
MOST_ROWS_A_DAY = 100_000


@dataclass(frozen=True)
class SourceTotals:
    census: Census
    # The days that have rows, oldest first.
    days: dict[date, SourceDay]
    definition: str
    # Values that are NaN or infinite.
    unusable_values: int
    session_zone: ZoneInfo
    # Two times for each day: that of its first row, and the end of its stored part.
    edges: Sequence[datetime]
    # The source has every row up to this time, which on a standby may be long ago or unknown.
    heard_until: datetime | None

    def is_midnight(self, moment: datetime | None) -> bool:
        """Whether `moment` is midnight in any zone in which a query may truncate times to days."""
        zones = (self.census.zone, self.session_zone, ZoneInfo("UTC"))
        return any(moment and moment == start_of(day_of(moment, zone), zone) for zone in zones)

    def may_be_sums(self, day: StoredDay) -> bool:
        return day.first_time == day.last_time and self.is_midnight(day.last_time)


@dataclass(frozen=True)
class MetricReader:
    source_name: str
    source: TableSource
    connection: Connection
    address: str
    clock: datetime
    query: Query
    relation: Composable
    columns: Columns

    def totals(self, zone: ZoneInfo, ledger: Ledger) -> SourceTotals:
        """Sum up each day on the source, so that an unchanged one sends a single row."""
        session_zone = self.source.timezone or zone.key
        with snapshot.reading(self.source_name):
            sql.configure(self.connection, timezone=session_zone)
            census = take_census(
                self.connection, self.relation, self._time(zone), zone, self.clock, ledger
            )
            heard_until = sql.run(self.connection, "feeds/heard_until", now=self.clock).scalar()
        edges = []
        for day, held in census.days.items():
            counted_to = ledger[day].last_time if day in ledger else None
            cut = max(counted_to + TICK, held.first_time) if counted_to else held.first_time
            edges += [held.first_time, min(cut, held.last_time + TICK)]
        dates, days, unusable, rows = list(census.days), {}, 0, 0
        for number, groups, not_numbers, *found in self._run("totals", census, edges, dates):
            days[dates[number - 1]] = SourceDay(groups, *found)
            unusable, rows = unusable + not_numbers, rows + groups
            if groups > MOST_ROWS_A_DAY or rows > MOST_ROWS:
                raise self._too_fine()
        definition = self.query.definition(session_zone)
        return SourceTotals(
            census, days, definition, unusable, ZoneInfo(session_zone), edges, heard_until
        )

    def figures(self, totals: SourceTotals, days: Collection[date]) -> Iterator[tuple[Any, ...]]:
        """These days' figures, as `metrics/create_staged` describes them."""
        dates = list(totals.days)
        for number, *rest in self._run("figures", totals.census, totals.edges, days):
            yield dates[number - 1], *rest

    def _run(
        self, statement: str, census: Census, edges: Sequence[datetime], days: Collection[date]
    ) -> Iterator[tuple[Any, ...]]:
        if not (held := {*days} & census.days.keys()):
            return
        fragments = {"relation": self.relation, "time": self._time(census.zone)}
        with snapshot.reading(self.source_name):
            yield from sql.stream(
                self.connection,
                f"metrics/{statement}",
                events=sql.Union("metrics/events", [fragments | self.columns.fragments()]),
                edges=edges,
                wanted=[number for number, day in enumerate(census.days, 1) if day in held],
                first_edge=census.days[min(held)].first_time,
                last_edge=census.days[max(held)].last_time + TICK,
                names=[column.name for column in self.columns.breakdowns],
                most_rows=MOST_ROWS,
            )

    def _time(self, zone: ZoneInfo) -> Composable:
        return relation.instant(self.columns.time, self.source_name, self.source, zone)

    def _too_fine(self) -> UsageError:
        columns = [self.columns.subject, *self.columns.breakdowns]
        return UsageError(
            f"Its columns {', '.join(column.name for column in columns if column)} make more than "
            f"{MOST_ROWS_A_DAY:,} rows a day or {MOST_ROWS:,} in all; leave out any that differs "
            "from row to row, such as an id."
        )


@contextmanager
def open_reader(settings: Settings, name: str, now: datetime | None) -> Iterator[MetricReader]:
    """Open the metric's query. Any error in the block is given the metric's name."""
    metric, databases = settings.metrics[name], settings.database_sources()
    try:
        if not (source := databases.get(metric.source)):
            raise UsageError(
                f'Its source "{metric.source}" is no database in {settings.origin}; '
                f"there is {', '.join(databases) or 'none'}."
            )
        query = read_query(metric.query, metric.query_file)
        rows = SQL("({}) as metric").format(SQL(query.text))
        with (
            snapshot.connect(metric.source, source) as connection,
            all_rows(connection, metric.source, source, rows),
        ):
            with snapshot.reading(metric.source):
                # The shortest text that gives the same float back.
                sql.configure(connection, extra_float_digits="1")
                columns = roles_of(relation.describe(connection, rows), query)
                clock = now or snapshot.clock(connection)
            address = snapshot.address(connection)
            yield MetricReader(
                metric.source, source, connection, address, clock, query, rows, columns
            )
    except EtlError as error:
        raise type(error)(f"Metric {name}: {error}") from error
