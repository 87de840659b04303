"""Decide whether a silence between log files is a missing file (a gap) or only quiet traffic."""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from functools import cache, partial
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.feeds.calendar import DAY, day_of, days_from
from etl.feeds.files import coverage, hourly_traffic, rotation
from etl.feeds.files.coverage import Coverage
from etl.feeds.files.hourly_traffic import (
    SATURDAY,
    WINDOW,
    HourlyTraffic,
    Silence,
    interrupts_traffic,
)
from etl.feeds.files.intervals import Interval
from etl.feeds.files.positions import Seen

AN_HOUR = timedelta(hours=1)
# A restart may take this long.
SHORTEST_GAP = timedelta(minutes=15)
# The shortest silence that one lost daily file leaves.
DAILY_GAP = timedelta(hours=23)
# A silence is put down to chance unless it lasts this many times the usual wait for a record.
WAITS_FOR_A_GAP = 10
# A silence less likely than this is a gap. The second limit applies if the files' names show no
# missing rotation.
CHANCE, CHANCE_IN_ORDER = 1e-4, 1e-7


class JudgedGaps(NamedTuple):
    # The covered intervals. A file seems to be missing between any two.
    intervals: list[Interval]
    # The gaps during which the log, going by its usual traffic, certainly had lines.
    certain: list[Silence]


def judge(
    connection: Connection,
    source_id: int,
    new: Sequence[Interval],
    files: Mapping[Path, Seen | None],
    zone: ZoneInfo,
    now: datetime,
) -> JudgedGaps:
    """Add a load's intervals to the source's, and find the gaps.

    `files` are all that the load saw.
    """
    stored = coverage.read(connection, source_id)
    ends = {each.last_time for each in files.values() if each}
    records, unseen = cache(partial(hourly_traffic.read, connection, source_id)), stored.cut - ends

    def is_pause(end: datetime, then: datetime) -> bool:
        # No restart is likely to begin just where a load last saw a file that has since gone.
        is_cut = end in unseen and then > end and interrupts_traffic(records(), Silence(end, then))
        return then - end < SHORTEST_GAP and not is_cut

    intervals = coverage.joined([*stored.intervals, *new], is_pause)
    cut = {
        each.last_time
        for each in intervals
        if each.last_time in unseen or (each.last_time in ends and _is_being_written(each, now))
    }
    between = {
        Silence(a.last_time, b.first_time, _rate(a) if a.last_time in cut else None): (a, b)
        for a, b in pairwise(intervals)
    }
    unknown = [s for s in between if s.cut_at_rate or s.end - s.start > coverage.LONGEST_QUIET]
    traffic = HourlyTraffic(records() if between else {}, unknown, zone)
    order = _Order(files, stored.intervals[-1].last_time if stored.intervals else None)
    gaps, certain, settled = set(), [], set()
    for silence, (before, after) in between.items():
        has_days_off, is_in_order = (
            traffic.keeps_office_hours(silence),
            order.lacks_no_file(silence),
        )
        if has_days_off and is_in_order:
            settled.add(silence.start)
        elif traffic.rules_out(silence, CHANCE_IN_ORDER if is_in_order else CHANCE):
            gaps.add(silence.start)
            certain.append(silence)
        elif _is_long(before, after, has_days_off, zone):
            gaps.add(silence.start)
        elif silence.end + WINDOW < min(intervals[-1].last_time, now):
            settled.add(silence.start)
    kept = coverage.joined(intervals, lambda end, _: end in settled)
    if (judged := Coverage(kept, cut - settled)) != stored:
        coverage.write(connection, source_id, judged)
    return JudgedGaps(coverage.joined(kept, lambda end, _: end not in gaps), certain)


def days_touched(silence: Silence, zone: ZoneInfo) -> list[date]:
    return list(days_from(day_of(silence.start, zone), day_of(silence.end, zone)))


class _Order:
    """The files of one load, indexed by their first and last times."""

    def __init__(self, files: Mapping[Path, Seen | None], read_until: datetime | None) -> None:
        self._paths, self._read_until = files.keys(), read_until
        self._ends: dict[datetime | None, list[Path]] = defaultdict(list)
        # By the live log's name, so that each server's files stay apart.
        self._starts: dict[Path, list[tuple[datetime, Path]]] = defaultdict(list)
        for path, seen in files.items():
            if seen and seen.first_time:
                self._ends[seen.last_time].append(path)
                insort(self._starts[rotation.live_name(path)], (seen.first_time, path))

    def lacks_no_file(self, silence: Silence) -> bool:
        """Whether the file that ends at the silence is present, and so is its next rotation."""
        for path in self._ends.get(silence.start, ()):
            starts = self._starts[rotation.live_name(path)]
            later = starts[bisect_right(starts, silence.start, key=itemgetter(0)) :]
            follows = rotation.follows(later[0][1], path, self._paths) if later else None
            # The oldest files expire first, so while this one exists no newer one has expired.
            if follows or (follows is None and silence.start == self._read_until):
                return True
        return False


def _is_being_written(interval: Interval, now: datetime) -> bool:
    wait = interval.length / max(interval.records - 1, 1)
    return bool(wait) and abs(now - interval.last_time) <= min(WAITS_FOR_A_GAP * wait, AN_HOUR)


def _rate(interval: Interval) -> float:
    return interval.records / max(interval.length / AN_HOUR, 1)


def _is_long(before: Interval, after: Interval, has_days_off: bool, zone: ZoneInfo) -> bool:
    """Whether the silence is long enough to be a gap, whatever the log's usual traffic."""
    first, last = day_of(before.last_time, zone) + DAY, day_of(after.first_time, zone) - DAY
    if any(day.weekday() < SATURDAY or not has_days_off for day in days_from(first, last)):
        return True
    gap, covered = after.first_time - before.last_time, before.length + after.length
    waits = before.records + after.records - 2
    is_unusual = bool(covered) and gap / covered * waits > WAITS_FOR_A_GAP
    return gap >= DAILY_GAP and is_unusual and not has_days_off
