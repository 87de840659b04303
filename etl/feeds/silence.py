"""Raise an alert while a source that used to have rows regularly has none, or hardly any."""

from collections.abc import Collection, Mapping
from datetime import date
from itertools import islice
from shlex import quote
from statistics import median, median_low

from sqlalchemy import Connection

from etl.feeds import alerts
from etl.feeds.alerts import Alert
from etl.feeds.calendar import DAY, days_from
from etl.feeds.ledger import Ledger

KIND = "no_rows"
# What is usual is learnt from the last busy days alone, so that an outage never becomes usual.
# Fewer than FEWEST_DAYS show no pattern.
DAYS_COMPARED, FEWEST_DAYS = 56, 5
# The longest holiday in days, by how many days of a usual week are not busy. An office that closes
# for the weekend may also close for two weeks. A source with more such days is never called
# silent.
HOLIDAY = {0: 3, 1: 8, 2: 16}
# A day is not busy if its count has fallen this many times from the usual.
FALL = 10
# A source that ended longer ago than this when it was first seen is an archive.
LONGEST_SILENCE = 365 * DAY


def update_alert(
    connection: Connection,
    subject: str,
    name: str,
    ledger: Ledger,
    today: date,
    options: str = "",
    use: Mapping[date, int] | None = None,
) -> None:
    """`options` are appended to the `etl source retire` command that the remedy suggests.

    `use` has each day's count without monitors and the like, if the subject can tell them.
    """
    rows = {day: stored.events for day, stored in ledger.items() if stored.events and day <= today}
    if rows and today - max(rows) > LONGEST_SILENCE:
        return
    use = use if use and max(use.values()) >= FALL else rows
    faded = faded_after({day: use.get(day, 0) for day in rows}, today)
    is_empty, found = is_silent(rows, today), []
    if is_empty or faded:
        message = (
            f"The source used to have rows regularly, and has none after {max(rows)}."
            if is_empty
            else f"The source has had at most a tenth of its usual use on every day after {faded}."
        )
        remedy = (
            "Check that it is still written to, and is not a standby that has stopped; "
            f"if it has ended, run `etl source retire {quote(name)}{options}`."
        )
        # With a key of its own, a fall that was accepted does not hide a later silence.
        key = "" if is_empty else "faded"
        found.append(Alert(KIND, message, remedy, since=faded or max(rows), key=key))
    alerts.replace(connection, subject, name, [KIND], found)


def is_silent(rows: Mapping[date, int], today: date) -> bool:
    """Whether the source has been empty for longer than a holiday. `rows` has no empty day."""
    # An office's odd weekend visitor does not shorten its holidays.
    holiday = _holiday(_busy_days(rows)) or _holiday(rows)
    return bool(holiday and (today - max(rows)).days - 1 > holiday)


def faded_after(use: Mapping[date, int], today: date) -> date | None:
    """The last busy day, if use has all but stopped since for longer than the longest holiday."""
    busy = _busy_days(use)
    is_regular = _holiday(busy) and _usual(busy) >= FALL
    return max(busy) if is_regular and (today - max(busy)).days - 1 > HOLIDAY[2] else None


def _busy_days(counts: Mapping[date, int]) -> dict[date, int]:
    busy: dict[date, int] = {}
    for day, count in counts.items():
        if count * FALL > _usual(busy):
            busy[day] = count
    return busy


def _usual(busy: dict[date, int]) -> float:
    return median(islice(reversed(busy.values()), DAYS_COMPARED)) if len(busy) >= FEWEST_DAYS else 0


def _holiday(busy: Collection[date]) -> int | None:
    """The longest holiday of a source that is busy on these days. None if they show no pattern."""
    if len(busy) < FEWEST_DAYS:
        return None
    first, last = min(busy), max(busy)
    starts = [max(first, day - 6 * DAY) for day in sorted(busy)[-DAYS_COMPARED:]]
    weeks = [days_from(start, min(start + 6 * DAY, last)) for start in starts]
    return HOLIDAY.get(median_low(sum(day not in busy for day in week) for week in weeks))
