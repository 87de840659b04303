"""A log's usual traffic by hour, used to judge a silence between two of its files."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.files.sample import HOUR

# A silence is compared with this much time before it and after it.
WINDOW = timedelta(weeks=4)
HOURS_IN_WINDOW = WINDOW // timedelta(hours=1)
# With fewer days than this, an hour of the day is evidence only if it always had lines.
DAYS_FOR_A_RATE = 4
# A silence of up to SHORT_HOURS is a gap if it usually would have had at least MANY_LINES.
SHORT_HOURS, MANY_LINES = 3, 100
# An office's log is busy for 3 to 18 hours a day. An hour is busy if it has lines on over a
# quarter of the days that have any.
WORKING_HOURS, OFTEN = range(3, 19), 0.25
SATURDAY = 5


class Silence(NamedTuple):
    start: datetime
    end: datetime
    # The lines per hour of the preceding file, if that was still being written when last seen.
    cut_at_rate: float | None = None

    @property
    def hours(self) -> range:
        """The hours that the silence touches, numbered from 1970."""
        return range(int(self.start.timestamp() // HOUR), math.ceil(self.end.timestamp() / HOUR))

    def part_of(self, hour: int) -> float:
        start, end = self.start.timestamp() / HOUR, self.end.timestamp() / HOUR
        return min(end, hour + 1) - max(start, hour)


def read(connection: Connection, source_id: int) -> dict[int, int]:
    """The source's lines in each hour that has any."""
    hours, records = sql.run(connection, "feeds/files/read_hours", source_id=source_id).one()
    return dict(zip(hours or (), records or (), strict=True))


def add(connection: Connection, source_id: int, records: Mapping[int, int]) -> None:
    if records:
        arrays = {"hours": list(records), "records": list(records.values())}
        sql.run(connection, "feeds/files/add_hours", source_id=source_id, **arrays)


def interrupts_traffic(records: Mapping[int, int], silence: Silence) -> bool:
    """Whether a short silence would have had many lines, at the rate of the hours just before."""
    hours = silence.hours
    least = min(records.get(hour, 0) for hour in range(hours.start - SHORT_HOURS, hours.start))
    # Lines may be a second apart only because their times are rounded.
    seconds = (silence.end - silence.start).total_seconds() - 1
    return len(hours) <= SHORT_HOURS and least * seconds / HOUR >= MANY_LINES


class HourlyTraffic:
    """A log's lines by hour. The `unknown` silences are left out of its usual traffic."""

    def __init__(
        self, records: Mapping[int, int], unknown: Collection[Silence], zone: ZoneInfo
    ) -> None:
        self._records, self._unknown = records, unknown
        # The first and last hours have been read only in part.
        self._known = range(min(records, default=0) + 1, max(records, default=0))
        self._local = cache(lambda hour: datetime.fromtimestamp(hour * HOUR, zone))
        self._around = cache(self._read_around)

    def keeps_office_hours(self, silence: Silence) -> bool:
        """Whether the log has lines for only a part of each day, and so may have days off."""
        by_hour = self._around(silence)
        days = {day for each in by_hour.values() for day, records in each.items() if records}
        busy = sum(
            sum(map(bool, each.values())) > OFTEN * len(days & each.keys())
            for each in by_hour.values()
        )
        return busy in WORKING_HOURS and not (silence.cut_at_rate and len(by_hour) < 24)

    def rules_out(self, silence: Silence, least_chance: float) -> bool:
        """Whether the chance of no line during the whole silence is under `least_chance`."""
        if silence.cut_at_rate and interrupts_traffic(self._records, silence):
            return True
        chance, has_weekends = 1.0, self.keeps_office_hours(silence)
        for hour in silence.hours[:HOURS_IN_WINDOW]:
            part, usual = silence.part_of(hour), list(self._usual(silence, hour, has_weekends))
            if not usual and silence.cut_at_rate:
                # This hour of the day was never observed, so go by the file's last known rate.
                chance *= (1 + silence.cut_at_rate * part) ** -2
            elif usual and len(silence.hours) <= SHORT_HOURS and self._is_short(hour, part, usual):
                return True
            elif usual and part == 1:
                chance *= _chance_of_none(usual)
            if chance < least_chance:
                return True
        return False

    def _is_short(self, hour: int, part: float, usual: list[int]) -> bool:
        least = min(usual)
        return least * part >= MANY_LINES and self._records.get(hour, 0) < least * (1 - part / 2)

    def _usual(self, silence: Silence, hour: int, has_weekends: bool) -> Iterator[int]:
        """The log's lines at the same hour on comparable days: weekdays, Saturdays or Sundays."""
        local = self._local(hour)
        kind = max(local.weekday(), SATURDAY - 1)
        for day, records in self._around(silence).get(local.hour, {}).items():
            if not has_weekends or max(day.weekday(), SATURDAY - 1) == kind:
                yield records

    def _read_around(self, silence: Silence) -> dict[int, Counter[date]]:
        """The lines at each hour of the clock, by day, in the weeks before and after."""
        own, found = silence.hours, defaultdict[int, Counter[date]](Counter)
        near = {*range(own.start - HOURS_IN_WINDOW, own.start)}
        near.update(range(own.stop, own.stop + HOURS_IN_WINDOW))
        for other in self._unknown:
            if other.start - WINDOW < silence.end and other.end + WINDOW > silence.start:
                first, stop = other.hours.start, other.hours.stop
                reached = max(first, own.start - HOURS_IN_WINDOW)
                near.difference_update(range(reached, min(stop, own.stop + HOURS_IN_WINDOW)))
        for hour in filter(self._known.__contains__, near):
            local = self._local(hour)
            found[local.hour][local.date()] += self._records.get(hour, 0)
        return found


def _chance_of_none(usual: list[int]) -> float:
    """The chance of an hour with no line, given its `usual` counts on other days.

    Lines come in bursts, so the number of days is better evidence than the number of lines.
    """
    days = len(usual)
    if silent := usual.count(0):
        return (silent + 1) / (days + 1) if days >= DAYS_FOR_A_RATE else 1
    return max(1 / (1 + days * (1 + min(usual))), (1 + days) ** -3)
