"""Sites that purge or erase rows, with no database, to measure how well a purge is told.

`python -m tests.usage.purge_simulation` prints the figures of docs/reference/loading.md. Times are
in days.
"""

from bisect import bisect
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from etl.feeds.table.purges import Backfill, DailyLoad, DayLoss, LossHistory

FIRST_LOAD = 45
GAPS = {"frequent": [1 / 8], "daily": [1], "weekly": [7], "irregular": [1, 1, 2, 3, 5, 9, 14]}


def at(time):
    return datetime(2025, 1, 6, tzinfo=UTC) + timedelta(days=time)


@cache
def day(number):
    return at(number).date()


def first_loaded_on(number):
    return LossHistory(backfills=[Backfill(day(0), day(number), day(number))])


class Visit(NamedTuple):
    time: float
    deleted: float
    rows: int
    is_purged: bool


@dataclass
class Site:
    # Visits a day, each of about three rows. Weekends and one week of holidays have a third.
    visits: int
    loads: str
    # A purge takes this share of the visits at `age` days, every so many nights from night `start`.
    share: float = 0
    age: int = 3
    every: int = 1
    start: int = 0
    # Users erased in a week. A third had come within three days, the others within two months.
    erasures: float = 0
    seed: int = 0
    weeks: int = field(default=12, repr=False)
    # How many times as many rows each visit has, and the days that an erasure is put off.
    scale: int = field(default=1, repr=False)
    grace: int = field(default=0, repr=False)

    def run(self):
        """The days that lost rows unseen to the purge, and the days doubted."""
        history, doubted = first_loaded_on(FIRST_LOAD), set()
        for load, losses in self.seen_by_loads():
            doubted |= history.add(load, losses).doubted
        return self.short, {(each - day(0)).days for each in doubted}

    def seen_by_loads(self):
        self.random, self.last_load = Random(repr(self)), FIRST_LOAD + 7 * self.weeks
        self.holiday = self.random.randrange(FIRST_LOAD - 10, self.last_load)
        self.hour = self.random.choice([1, 2, 4, 22]) / 24
        loads = list(self._load_times())
        # By the number of the load that is the first to see each visit, or to miss it.
        came, went, self.short = defaultdict(list), defaultdict(list), set()
        for visit in [*self._purged(), *self._erased()]:
            first, last = bisect(loads, visit.time), bisect(loads, visit.deleted)
            if first < last:
                came[first].append(visit)
                went[last].append(visit)
            elif visit.is_purged and last < len(loads):
                self.short.add(int(visit.time))

        held, intact = Counter(), {}
        for number, (last, now) in enumerate(pairwise([-1, *loads])):
            gone = Counter()
            for visit in went[number]:
                gone[int(visit.time)] += visit.rows
            intact |= {day(each): DayLoss() for each in range(len(intact), int(last) + 1)}
            losses = intact.copy()
            for each, lost in gone.items():
                kept = 3 * self._visits_on(each) * (1 - self.share) * min(last - each, 1)
                losses[day(each)] = DayLoss(lost, lost / (held[each] + self.scale * kept))
            lost_last_hour = any(visit.time >= last - 1 / 24 for visit in went[number])
            yield DailyLoad(at(now), lost_last_hour), losses
            for sign, visits in ((1, came[number]), (-1, went[number])):
                for visit in visits:
                    held[int(visit.time)] += sign * visit.rows

    def _load_times(self):
        number = FIRST_LOAD
        while number <= self.last_load:
            yield number + (self.random.random() if self.loads == "irregular" else 3 / 24)
            number += self.random.choice(GAPS[self.loads])

    def _visits_on(self, number):
        is_quiet = number % 7 > 4 or 0 <= number - self.holiday < 7
        return self.visits / 3 if is_quiet else self.visits

    def _rows(self):
        return self.scale * (1 + int(self.random.expovariate(0.4)))

    def _moments(self, start, end, each_day):
        while each_day and (start := start + self.random.expovariate(each_day)) < end:
            yield start

    def _purged(self):
        for number in range(self.last_load + 1):
            for time in self._moments(number, number + 1, self.share * self._visits_on(number)):
                night = max(-((self.hour - time - self.age) // self.every) * self.every, self.start)
                yield Visit(time, night + self.hour, self._rows(), is_purged=True)

    def _erased(self):
        for until in self._moments(FIRST_LOAD, self.last_load, self.erasures / 7):
            came = max(until - self.random.uniform(0, self.random.choice([3, 60, 60])), 0)
            left = self.random.choice([until, self.random.uniform(came, until)])
            for time in [came, *self._moments(came, left, self.random.choice([0.1, 0.5, 2]))]:
                yield Visit(time, until + self.grace, self._rows(), is_purged=False)


def measure():
    print("Erasures alone: weeks, visits a day, users erased a week, scale, sites with an alert")
    kinds = (10, 1, 1), (10, 3, 1), (100, 1, 1), (100, 1, 10), (100, 10, 1), (1000, 40, 1)
    for weeks, (visits, erasures, scale) in product((12, 52), kinds):
        sites = [
            Site(visits, loads, erasures=erasures, seed=n, weeks=weeks, scale=scale)
            for loads in GAPS
            for n in range(600, 625)
        ]
        alerted = sum(bool(site.run()[1]) for site in sites)
        print(weeks, visits, erasures, scale, f"{alerted} of {len(sites)}")
    print("Purges: visits a day, share, erased a week, sites found, days short, missed, extra")
    for visits, share, erasures in (
        (10, 0.1, 0),
        (10, 0.5, 1),
        (100, 0.05, 1),
        (100, 0.1, 1),
        (1000, 0.01, 1),
        (1000, 0.05, 40),
        (1000, 0.01, 40),
    ):
        cases = product(GAPS, (1, 3, 7, 14, 30))
        runs = [
            Site(visits, loads, share, age, erasures=erasures, seed=600).run()
            for loads, age in cases
        ]
        found = f"{sum(bool(doubted) for _, doubted in runs)} of {len(runs)}"
        days = [(len(short), len(short - doubted), len(doubted - short)) for short, doubted in runs]
        print(visits, share, erasures, found, *map(sum, zip(*days, strict=True)))


if __name__ == "__main__":
    measure()
