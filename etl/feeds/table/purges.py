"""Detect a selective purge: one that deletes some kinds of rows, such as guests', sooner.

A purge by age leaves a step: the days that pass that age lose rows faster than their neighbours,
whereas an erasure takes rows from all of a user's days. Losses are summed over periods of a few
days, and a step at one age in most of the last periods is a purge. Every day that was counted
later than that age is then doubted.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

from pydantic import BaseModel

from etl.feeds.calendar import DAY, HOUR, days_from

# In a step, the median day loses STEP times the share that NEIGHBOURS days on either side do, and
# all of them lose at least FEWEST_ROWS.
STEP, NEIGHBOURS, FEWEST_ROWS = 2, 7, 15
# A day's loss is large if it is this share and this many rows.
LARGE_SHARE, LARGE_ROWS = 1 / 3, 10
# A purge is certain after this many steps in so many periods.
STEPS_NEEDED, PERIODS = 4, 5
SHORTEST_PERIOD, LONGEST_PERIOD = 5 * DAY, 35 * DAY
LOADS_KEPT = 200


class DayLoss(NamedTuple):
    """The rows that a counted day has lost, and their share of those that it held."""

    rows: int = 0
    share: float = 0

    def is_large(self, usual_share: float = 0) -> bool:
        return self.share - usual_share >= LARGE_SHARE and self.rows >= LARGE_ROWS


class DailyLoad(NamedTuple):
    """The first load of a date."""

    time: datetime
    # Whether the last hour that earlier loads counted had lost rows.
    lost_last_hour: bool = False

    @property
    def day(self) -> date:
        return self.time.date()


class Backfill(NamedTuple):
    """Days that were counted at once, as by a first load or a reload."""

    first: date
    last: date
    counted_on: date


class LossStep(NamedTuple):
    share: float
    # The number of ordinary steps that it counts as.
    weight: int


class LossPeriod(NamedTuple):
    end: date
    lost_rows: int = 0
    # By age in days.
    steps: Mapping[int, LossStep] = {}
    # The median share that the oldest days lost.
    oldest_share: float = 0


class Purge(NamedTuple):
    # The days that it has thinned since the last load, and those that it may have thinned unseen.
    thinned: frozenset[date] = frozenset()
    doubted: frozenset[date] = frozenset()


class LossHistory(BaseModel):
    """When a source's days were counted, and what they have lost since."""

    backfills: list[Backfill] = []
    loads: list[DailyLoad] = []
    periods: list[LossPeriod] = []
    # What the days have lost since the last period ended.
    pending: dict[date, DayLoss] = {}

    def add(self, load: DailyLoad, losses: Mapping[date, DayLoss]) -> Purge:
        """Note a load, with the `losses` of the days that are still held, oldest first."""
        today = load.day
        for day, loss in losses.items():
            if loss.rows:
                rows, share = self.pending.get(day, DayLoss())
                self.pending[day] = DayLoss(rows + loss.rows, share + loss.share)
        last = self.loads[-1].day if self.loads else date.min
        if today < last:
            # That load's clock was ahead, or this one's is behind. To forget both is safe.
            self.loads = self.loads[:-1] or [load]
            self.periods = [period for period in self.periods if period.end != last]
            return Purge()
        if today > last:
            self.loads.append(load)
            self._forget_old_loads()
        if self._is_period_over(today):
            self._end_period(today, list(losses))
        if not (age := self.age()):
            return Purge()
        before = self.loads[-2:][0].day
        thinned = frozenset(days_from(before - (age + 1) * DAY, today - (age - 1) * DAY))
        # A purge that has stopped, or has yet to run again, casts no new doubt.
        has_run = any(losses[day].rows for day in thinned & losses.keys())
        return Purge(thinned, frozenset(self.counted_late() if has_run else ()))

    def age(self) -> int | None:
        """The purge's age in days, if there is one. Of several, the youngest is the safe one."""
        weights: Counter[int] = Counter()
        for period in self.periods[-PERIODS:]:
            weights.update({age: step.weight for age, step in period.steps.items()})
        return min((age for age in weights if weights[age] >= STEPS_NEEDED), default=None)

    def counted_late(self) -> Iterator[date]:
        """The days that had rows as old as the purge's age, which no load had counted."""
        if not (age := self.age()):
            return
        counts = list(self.backfills)
        for before, load in pairwise(self.loads):
            if load.time - before.time > age * DAY + HOUR or load.lost_last_hour:
                counts.append(Backfill(before.day, load.day, load.day))
        since = self._first_run(age)
        for first, last, counted_on in counts:
            if counted_on >= since:
                yield from days_from(first, min(last, counted_on - age * DAY))

    def _first_run(self, age: int) -> date:
        """When the purge began, if that was seen. Only its first run thins the oldest days too."""
        share = max(period.steps[age].share for period in self.periods if age in period.steps)
        others = [period for period in self.periods if age not in period.steps]
        return max((each.end for each in others if each.oldest_share > share / 2), default=date.min)

    def _forget_old_loads(self) -> None:
        if len(self.loads) > LOADS_KEPT:
            oldest = self.loads.pop(0).day
            self.backfills = [each for each in self.backfills if each.counted_on > oldest]
            self.periods = [period for period in self.periods if period.end > oldest]

    def _last_period(self) -> LossPeriod:
        return self.periods[-1] if self.periods else LossPeriod(self.loads[0].day)

    def _is_period_over(self, today: date) -> bool:
        last, losses = self._last_period(), self.pending.values()
        if 10 * sum(loss.rows for loss in losses) < last.lost_rows:
            # A weekly or monthly purge may have yet to run again.
            return today - last.end >= LONGEST_PERIOD
        return today - last.end >= (DAY if any(map(DayLoss.is_large, losses)) else SHORTEST_PERIOD)

    def _end_period(self, today: date, days: Sequence[date]) -> None:
        start = self._last_period().end
        ages = {
            age
            for day in self.pending
            for age in range(max((start - day).days, 1), (today - day).days + 1)
        }
        steps = {age: step for age in ages if (step := self._step(age, start, today, days))}
        lost_rows = sum(loss.rows for loss in self.pending.values())
        self.periods.append(
            LossPeriod(today, lost_rows, steps, median(self._shares(days[:NEIGHBOURS])))
        )
        self.pending = {}

    def _step(self, age: int, start: date, today: date, days: Sequence[date]) -> LossStep | None:
        """The step of the days that have passed this age since `start`, if they form one."""
        first, end = bisect_left(days, start - age * DAY), bisect_right(days, today - age * DAY)
        older, younger = days[max(first - NEIGHBOURS, 0) : first], days[end : end + NEIGHBOURS]
        # A day that no load counted in time had no such rows left to lose.
        passed = [day for day in days[first:end] if self._next_load(day, start) <= day + age * DAY]
        losses = [self.pending.get(day, DayLoss()) for day in passed]
        if sum(loss.rows for loss in losses) < FEWEST_ROWS:
            return None
        share = median(loss.share for loss in losses)
        # The two nearest days keep a purge from passing for one at a younger age.
        usual = max(fmean(self._shares(each)) for each in (older, older[-2:], younger))
        is_large = 2 * sum(loss.is_large(usual) for loss in losses) > len(losses)
        if is_large and (today - self.loads[-2].day).days > age:
            # Loads are losing many rows to it, so there is no time to wait.
            return LossStep(share, STEPS_NEEDED)
        # With no older day, it may be a purge of all rows that is half done.
        return LossStep(share, 1) if older and share > STEP * usual else None

    def _next_load(self, day: date, start: date) -> date:
        return self.loads[bisect_left(self.loads, max(day, start), key=lambda load: load.day)].day

    def _shares(self, days: Sequence[date]) -> list[float]:
        return [self.pending.get(day, DayLoss()).share for day in days] or [0]
