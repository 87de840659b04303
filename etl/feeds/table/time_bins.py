"""Put a source's times into bins, none of which spans two hours of the warehouse's days."""

from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable
from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.calendar import HOUR, start_of

# Earlier times are placeholders, such as Go's zero time in the year 1.
EARLIEST = datetime(1000, 1, 1, tzinfo=UTC)
FIRST_WITH_DATE_BIN = 14_00_00
BIN = """case
    when occurred_at >= {end} then 'infinity'
    when occurred_at >= {earliest} then {start}
end"""
DATE_BIN = "date_bin({width}, occurred_at, {earliest})"
ARITHMETIC = "to_timestamp(floor(date_part('epoch', occurred_at) / {seconds}) * {seconds})"


def expression(connection: Connection, zone: ZoneInfo, end: datetime) -> Composable:
    """Where the bin of `occurred_at` starts: infinity from `end` on, and null if undated."""
    width = _width(zone, end.year)
    has_date_bin = sql.driver(connection).info.server_version >= FIRST_WITH_DATE_BIN
    start = SQL(DATE_BIN if has_date_bin else ARITHMETIC).format(
        width=width, seconds=width.seconds, earliest=EARLIEST
    )
    return SQL(BIN).format(end=end, earliest=EARLIEST, start=start)


def _width(zone: ZoneInfo, last_year: int) -> timedelta:
    """An hour, or a quarter of one for a zone such as India's, whose hours are not those of UTC."""
    seasons = (date(year, month, 1) for year in range(1970, last_year + 2) for month in (1, 7))
    return HOUR / 4 if any(start_of(day, zone).minute for day in seasons) else HOUR
