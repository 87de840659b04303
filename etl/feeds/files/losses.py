"""Log lines that are known to exist but were not counted, and so make their days partial."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.calendar import day_of
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import time_of

# Fewer bad lines than both of these in a day are the odd damage that any log has.
MANY_LINES, LARGE_PART = 10, 0.02


class Uncounted(NamedTuple):
    """The bad lines of a loaded file, or the new lines of a refused or unmatched one."""

    # The file's name when it was last seen.
    name: str
    # Empty for an unmatched file that was found to have nothing new.
    days: Sequence[date] = ()
    # Zero for an unmatched file.
    lines: int = 0
    first_time: datetime | None = None
    last_time: datetime | None = None
    # Set for a loaded file. The record is deleted with that file's position.
    file_id: int | None = None
    # An unmatched file's seal, so that it is read only once, or a refused one's head.
    seal: bytes | None = None


def read(connection: Connection, source_id: int) -> list[Uncounted]:
    rows = sql.run(connection, "feeds/files/read_losses", source_id=source_id)
    return [Uncounted(*row) for row in rows]


def add(connection: Connection, source_id: int, loss: Uncounted) -> None:
    values = loss._replace(days=list(loss.days))._asdict()
    sql.run(connection, "feeds/files/add_loss", source_id=source_id, **values)


def replace_unmatched(connection: Connection, source_id: int, losses: Iterable[Uncounted]) -> None:
    forget = "delete from warehouse.file_losses where source_id = :id and file_id is null"
    sql.run_text(connection, forget, id=source_id)
    for loss in losses:
        add(connection, source_id, loss)


def days_of_bad_lines(position: Position, zone: ZoneInfo) -> list[date]:
    """The days that lack many of the file's lines. A bad line is dated by those around it."""
    if len(position.skipped) < MANY_LINES or not position.sample:
        return []
    good, bad = Counter[date](), Counter[date]()
    for hour in position.sample.hours.values():
        good[day_of(time_of(hour.lines[0].second), zone)] += hour.records
    lines = sorted(position.sample, key=attrgetter("number"))
    ends = lines[0]._replace(number=0), lines[-1]._replace(number=position.lines + 1)
    for before, after in pairwise([ends[0], *lines, ends[1]]):
        if count := position.skipped.among(range(before.number, after.number)).bit_count():
            for day in {day_of(time_of(line.second), zone) for line in (before, after)}:
                bad[day] += count
    return sorted(day for day, n in bad.items() if n >= max(MANY_LINES, LARGE_PART * good[day]))
