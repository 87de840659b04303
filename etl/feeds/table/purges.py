"""Detect a selective purge: one that deletes some kinds of rows, such as guests', sooner.

A purge takes rows from the days that pass its age, whereas an erasure takes them from all of a
user's days. So each age has odds, which rise when the days that have passed it lose more than their
neighbours, and fall when they do not. Once they are high, the days counted later are doubted.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from pydantic import BaseModel

from etl.feeds.calendar import DAY, HOUR, days_from

# A loss is compared with those of so many days on either side.
NEIGHBOURS = 7
# One erased user can look just like one run of a purge, so each load's evidence has a limit.
LIMIT, CERTAIN = 10, 5000
LARGE_SHARE, LARGE_ROWS = 1 / 3, 10
LONGEST_WAIT, LOADS_KEPT = 35 * DAY, 200


class DayLoss(NamedTuple):
    """The rows that a counted day has lost, and their share of those that it held."""

    rows: float = 0
    share: float = 0

    def is_large(self, usual: "DayLoss") -> bool:
        return self.share - usual.share >= LARGE_SHARE and self.rows >= LARGE_ROWS

    def score(self, usual: "DayLoss") -> float:
        """It is 1 at one and a half times the usual loss, as new users erase themselves most."""
        if not self.rows:
            return -1
        # Both in rows and as a share, so that neither a busy day nor a quiet one stands out.
        times = min(self.rows / usual.rows, self.share / usual.share) if usual.rows else LIMIT
        return min((times / 1.5) ** 3, 2 * LIMIT if self.is_large(usual) else LIMIT)


class DailyLoad(NamedTuple):
    """The first load of a date."""

    time: datetime
    # Whether the last hour that earlier loads counted had lost rows.
    lost_last_hour: bool = False
    # The share that most days had lost, even the oldest, and that day's age before the loss.
    share_of_all: float = 0
    oldest_age: int = 0

    @property
    def day(self) -> date:
        return self.time.date()


class Backfill(NamedTuple):
    """Days that were counted at once, as by a first load or a reload."""

    first: date
    last: date
    counted_on: date


class Purge(NamedTuple):
    # The days that it has thinned since the last load, and those that it may have thinned unseen.
    thinned: frozenset[date] = frozenset()
    doubted: frozenset[date] = frozenset()


class LossHistory(BaseModel):
    """When a source's days were counted, and what their losses have shown."""

    backfills: list[Backfill] = []
    loads: list[DailyLoad] = []
    # The odds of a purge at each age in days, and at every age that is not listed.
    odds: dict[int, float] = {}
    other_odds: float = 1
    # When losses were last weighed, how many rows they were, and what the days have lost since.
    weighed_on: date = date.max
    weighed_rows: float = 0
    pending: dict[date, DayLoss] = {}

    def add(self, load: DailyLoad, losses: Mapping[date, DayLoss]) -> Purge:
        """Note a load, with the `losses` of the days that are still held, oldest first."""
        lost = {day: loss for day, loss in losses.items() if loss.rows}
        for day, loss in lost.items():
            rows, share = self.pending.get(day, DayLoss())
            self.pending[day] = DayLoss(rows + loss.rows, share + loss.share)
        if not self.loads or load.day < self.loads[-1].day:
            # The last load's clock was ahead, or this one's is behind. To forget both is safe.
            self.loads = self.loads[:-1] or [load]
            return Purge()
        if load.day > self.loads[-1].day:
            self._add_date(load, losses)
        if not (age := self.age()):
            return Purge()
        before = self.loads[-2:][0].day
        thinned = frozenset(days_from(before - (age + 1) * DAY, load.day - (age - 1) * DAY))
        # A purge that has stopped, or has yet to run again, casts no new doubt.
        if not (shares := [lost[day].share for day in thinned & lost.keys()]):
            return Purge(thinned)
        # Only its first run thins days that were long past its age. It spared all earlier counts.
        broad = (each for each in self.loads if each.share_of_all > median(shares) / 3)
        first_runs = (each.day for each in broad if each.oldest_age > age + 1)
        return Purge(thinned, frozenset(self.counted_late(max(first_runs, default=date.min))))

    def age(self) -> int | None:
        """The purge's age in days, if there is one. Of several, the youngest is the safe one."""
        return min((age for age, odds in self.odds.items() if odds >= CERTAIN), default=None)

    def counts(self, age: int = 1) -> Iterator[Backfill]:
        """The counts that may have come too late for a purge at this age."""
        yield from self.backfills
        for before, load in pairwise(self.loads):
            if load.time - before.time > age * DAY + HOUR or load.lost_last_hour:
                yield Backfill(before.day, load.day, load.day)

    def counted_late(self, since: date) -> Iterator[date]:
        """The days that had rows as old as the purge's age when they were counted."""
        if age := self.age():
            for first, last, counted_on in self.counts(age):
                if counted_on >= since:
                    yield from days_from(first, min(last, counted_on - age * DAY))

    def _add_date(self, load: DailyLoad, losses: Mapping[date, DayLoss]) -> None:
        days, before = list(losses), self.loads[-1].day
        since = self.weighed_on = min(self.weighed_on, before)
        # A load that loses far less than the last may lie between two runs of a weekly purge.
        rows = sum(loss.rows for loss in self.pending.values())
        if days and (10 * rows > self.weighed_rows or load.day - since >= LONGEST_WAIT):
            shares = [self.pending.get(day, DayLoss()).share for day in days]
            share_of_all = min(median(shares), *shares[:NEIGHBOURS])
            load = load._replace(share_of_all=share_of_all, oldest_age=(since - days[0]).days)
            self._weigh(days, since, load.day)
            self.weighed_on, self.weighed_rows, self.pending = load.day, rows, {}
        # Where loads are losing many rows to a purge, there is no time to wait.
        for age in range(1, (load.day - before).days):
            passed, usual = _compare(losses, days, before - age * DAY, load.day - age * DAY)
            if 2 * sum(loss.is_large(usual) for loss in passed) > len(passed):
                self.odds[age] = CERTAIN * LIMIT**2
        self.loads.append(load)
        if len(self.loads) > LOADS_KEPT:
            oldest = self.loads.pop(0).day
            self.backfills = [each for each in self.backfills if each.counted_on > oldest]

    def _weigh(self, days: Sequence[date], since: date, today: date) -> None:
        ages = (range(max((since - day).days, 1), (today - day).days + 1) for day in self.pending)
        for age in set(self.odds).union(*ages):
            passed, usual = _compare(self.pending, days, since - age * DAY, today - age * DAY)
            # With no older day, it may be a purge of all rows that is half done.
            if passed and days[0] < since - age * DAY:
                factor = max(fmean(loss.score(usual) for loss in passed), 1 / LIMIT)
                # A monthly purge runs seldom, and few users fill so many days and no others.
                factor **= 2 if len(passed) > 3 * NEIGHBOURS else 1
                odds = self.odds.get(age, self.other_odds) * factor
                self.odds[age] = min(odds, CERTAIN * LIMIT**2)
        # Odds stay within two loads of even and of certain, as a purge may begin or end.
        self.other_odds = max(self.other_odds / LIMIT, 1 / LIMIT**2)
        self.odds = {age: odds for age, odds in self.odds.items() if odds > self.other_odds}


def _compare(
    losses: Mapping[date, DayLoss], days: Sequence[date], first: date, last: date
) -> tuple[list[DayLoss], DayLoss]:
    """The losses of the days from `first` to `last`, and the mean loss on their worse side."""
    start, end = bisect_left(days, first), bisect_right(days, last)
    older, younger = days[max(start - NEIGHBOURS, 0) : start], days[end : end + NEIGHBOURS]
    # The two nearest days keep a purge from passing for one at a younger age.
    passed, *sides = (
        [losses.get(day, DayLoss()) for day in each]
        for each in (days[start:end], older, older[-2:], younger)
    )
    rows = max(fmean([loss.rows for loss in side] or [0]) for side in sides)
    share = max(fmean([loss.share for loss in side] or [0]) for side in sides)
    return passed, DayLoss(rows, share)
