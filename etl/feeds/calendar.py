"""Cut time into days, in Python, so that a server's zone and zone data cannot affect them."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
# PostgreSQL's smallest step of time.
TICK = timedelta(microseconds=1)


def day_of(moment: datetime, zone: ZoneInfo) -> date:
    return moment.astimezone(zone).date()


def start_of(day: date, zone: ZoneInfo) -> datetime:
    """The day's first instant, also where the clocks skip or repeat midnight."""
    return datetime.combine(day, time.min, zone).astimezone(UTC)


def days_from(first: date, last: date) -> Iterator[date]:
    """Each day from `first` to `last`, inclusive."""
    return map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
