"""Open a view log in one snapshot, and build the SQL expressions for its rows and columns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable
from sqlalchemy import Connection

from etl.config.sources import TableSource
from etl.db import sql
from etl.errors import UsageError
from etl.feeds.ledger import Ledger
from etl.feeds.segments import LONGEST_SEGMENT, NOT_RECORDED
from etl.feeds.table import counters, hints, relation, snapshot
from etl.feeds.table.address import Address
from etl.feeds.table.census import ALL_ROWS, Census, estimated_cost, take_census, times_around
from etl.feeds.table.counters import Counters
from etl.feeds.table.relation import Column, Table
from etl.feeds.table.rows import UnderlyingTable, all_rows
from etl.feeds.table.slices import has_pages

# A full census finds every late row at once, so skip days only to save this share of its cost.
LEAST_SAVING = 0.5


@dataclass(frozen=True)
class ViewLog:
    name: str
    source: TableSource
    connection: Connection
    clock: datetime
    table: Table
    time_column: Column
    agent_column: Column
    place: Address
    # The tables and views that the relation reads.
    parts: Sequence[UnderlyingTable]
    # Decodes the source's text, which is fetched as bytes.
    text: Callable[[bytes], str]
    # From before the snapshot, so that they count no write that it cannot see.
    counters: Counters | None

    @property
    def address(self) -> str:
        return str(self.place)

    @property
    def relation(self) -> Composable:
        """The SQL that follows `from`."""
        return self.table.relation

    def time(self, zone: ZoneInfo) -> Composable:
        """The time as an instant. A date's instant depends on the zone in which days are cut."""
        return relation.instant(self.time_column, self.name, self.source, zone)

    def between(self, zone: ZoneInfo, start: datetime | None, end: datetime | None) -> Composable:
        """The condition for the rows from `start` up to but not including `end`."""
        written_in = relation.zone_of(self.time_column, self.name, self.source, zone)
        return relation.between(self.time_column, written_in, start, end)

    def outside(self, zone: ZoneInfo, days: Collection[date]) -> list[Composable]:
        """Conditions that together select every dated row outside these days."""
        return [self.between(zone, *ends) for ends in times_around(days, zone)]

    @property
    def user(self) -> Composable:
        """The user's id, or null. The column, and the right to read it, are needed only here."""
        if not self.source.user_column:
            raise UsageError(f"Source {self.name} has user_column = false, so it tells of no user.")
        column = self.table.column(self.source.user_column, "user_column")
        if column.is_text:
            return SQL("nullif({}::text, '')").format(column.identifier)
        return column.identifier

    @property
    def segment(self) -> Composable:
        """The segment, or null. Read its values only after `column_check` has passed the column."""
        if not self.source.segment_column:
            return SQL("null::text")
        column = self.table.column(self.source.segment_column, "segment_column")
        if column.name.lower() == str(self.source.user_column).replace('"', "").lower():
            raise UsageError(
                f"segment_column of source {self.name} is {column.name}, its user_column, and no "
                "user's id may reach the warehouse; name a column of customers, sites or products."
            )
        name = SQL("left(btrim({}::text), {})").format(column.identifier, LONGEST_SEGMENT)
        return SQL("nullif(nullif({} collate \"C\", ''), {})").format(name, NOT_RECORDED)

    def stream(self, statement: str, zone: ZoneInfo, **more: Any) -> Iterator[tuple[Any, ...]]:
        """The rows of a statement, which may name :"relation", :"time" and :"agent"."""
        names = {
            "relation": self.relation,
            "time": self.time(zone),
            "agent": hints.agent_of(self.table, self.agent_column, self.source),
        }
        with snapshot.reading(self.name):
            yield from sql.stream(self.connection, statement, **names | more)

    def census(self, zone: ZoneInfo, ledger: Ledger, skipped: Collection[date] = ()) -> Census:
        """Take a census of all days but the `skipped` ones."""
        with snapshot.reading(self.name):
            # Leaving out ctid allows an index-only scan.
            paged = not skipped and has_pages(self.connection, self.table.identifier)
            ranges, time = self._census_ranges(zone, skipped), self.time(zone)
            census = take_census(
                self.connection, self.relation, time, zone, self.clock, ledger, paged, ranges
            )
        return census.within(self.source)

    def is_worth_skipping(self, zone: ZoneInfo, days: Collection[date]) -> bool:
        """Whether skipping `days` would save enough, by the planner, which knows indexes and
        partitions.
        """
        with snapshot.reading(self.name):
            full, partial = (
                estimated_cost(self.connection, self.relation, self.time(zone), ranges)
                for ranges in (ALL_ROWS, self._census_ranges(zone, days))
            )
        return partial < (1 - LEAST_SAVING) * full

    def _census_ranges(self, zone: ZoneInfo, skipped: Collection[date]) -> Sequence[Composable]:
        undated = SQL("{} is null").format(self.time_column.identifier)
        return [*self.outside(zone, skipped), undated] if skipped else ALL_ROWS

    def without_condition(self) -> "ViewLog":
        source = self.source.model_copy(update={"where": None})
        with snapshot.reading(self.name):
            return replace(self, table=relation.find_rows(self.connection, self.name, source))

    def relatives(self, addresses: Iterable[str]) -> list[str]:
        """Those `addresses` that read this table, one that it is made of, or one that contains it.

        Two different queries may well split one table's rows between them, and so are not
        relatives.
        """
        names: set[str] = set()
        with snapshot.reading(self.name):
            for part in self.parts:
                table = part.identifier.as_string()
                names.update(sql.run(self.connection, "feeds/relatives", table=table).scalars())
        return [
            str(other)
            for other in map(self.place.read, addresses)
            if other.server == self.place.server
            and names.intersection(other.tables.split(", "))
            and len({other.digest, self.place.digest} - {""}) < 2
        ]


@contextmanager
def open_view_log(
    name: str, source: TableSource, now: datetime | None = None, seconds: float | None = None
) -> Iterator[ViewLog]:
    """Open a view log.

    `now` replaces the source's clock; `seconds` may shorten `timeout_seconds`.
    """
    if seconds and seconds < source.timeout_seconds:
        source = source.model_copy(update={"timeout_seconds": seconds})
    with snapshot.connect(name, source) as connection:
        with snapshot.reading(name):
            # `all_rows` checks the policies below.
            sql.configure(connection, row_security="on")
            table = relation.find_rows(connection, name, source)
            time = table.column(source.time_column, "time_column")
            agent = table.text_column(source.agent_column, "agent_column")
            written = counters.read(connection, table.relation)
        with all_rows(connection, name, source, table.relation) as read:
            parts = [table.part] if table.part else read
            with snapshot.reading(name):
                clock = now or snapshot.clock(connection)
            # The zone is part of the address, since reading times in another would count some rows
            # twice.
            is_zoneless = time.type_name == "timestamp without time zone"
            written_in = f" in {source.timezone or 'UTC'}" if is_zoneless else ""
            place = Address(
                snapshot.address(connection),
                ", ".join(map(str, parts)),
                table.digest,
                f"{time.name}{written_in}, {agent.name}",
            )
            text = snapshot.decoder(connection)
            yield ViewLog(
                name, source, connection, clock, table, time, agent, place, parts, text, written
            )
