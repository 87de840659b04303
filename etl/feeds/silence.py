"""Raise an alert while a source that used to have rows daily, or on working days, has none."""

from collections.abc import Collection
from datetime import date
from shlex import quote
from statistics import median_high

from sqlalchemy import Connection

from etl.feeds import alerts
from etl.feeds.alerts import Alert
from etl.feeds.calendar import DAY, days_from
from etl.feeds.ledger import Ledger

KIND = "no_rows"
WEEKS_COMPARED = 4
# Fewer days with rows show no pattern.
FEWEST_DAYS = 5
# The longest holiday in days, by how many days of a usual week have no rows. An office that closes
# for the weekend may also close for two weeks. A source with more empty days is never called
# silent.
HOLIDAY = {0: 3, 1: 8, 2: 16}
# A source that ended longer ago than this when it was first seen is an archive.
LONGEST_SILENCE = 365 * DAY


def update_alert(
    connection: Connection, subject: str, name: str, ledger: Ledger, today: date, options: str = ""
) -> None:
    """`options` are appended to the `etl source retire` command that the remedy suggests."""
    busy = {day for day, stored in ledger.items() if stored.events and day <= today}
    if busy and today - max(busy) > LONGEST_SILENCE:
        return
    found = []
    if is_silent(busy, today):
        message = f"The source used to have rows regularly, and has none after {max(busy)}."
        remedy = (
            "Check that it is still written to, and is not a standby that has stopped; "
            f"if it has ended, run `etl source retire {quote(name)}{options}`."
        )
        found.append(Alert(KIND, message, remedy, since=max(busy)))
    alerts.replace(connection, subject, name, [KIND], found)


def is_silent(busy: Collection[date], today: date) -> bool:
    """Whether the source has been empty for longer than a holiday.

    `busy` are the days with rows.
    """
    if len(busy) < FEWEST_DAYS:
        return False
    first, last = min(busy), max(busy)
    ends = [last - 7 * DAY * number for number in range(WEEKS_COMPARED)]
    weeks = [days_from(max(first, end - 6 * DAY), end) for end in ends if end >= first]
    weekend = median_high(sum(day not in busy for day in week) for week in weeks)
    return weekend in HOLIDAY and (today - last).days - 1 > HOLIDAY[weekend]
