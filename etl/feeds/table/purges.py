"""Detect a selective purge: one that deletes some kinds of rows, such as guests', sooner.

A purge by age leaves a step: the days that pass that age lose rows and their neighbours do not,
whereas an erasure takes rows from all of a user's days. Each step adds to the evidence for its age,
and each loss that is no step takes some away. Once there is enough, every day that had uncounted
rows of that age is doubted.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import pairwise
from math import log
from statistics import median
from typing import NamedTuple

from pydantic import BaseModel

from etl.feeds.calendar import DAY, days_from

# A step is a loss at over STEP times the rate of the NEIGHBOURS days on either side, and of the
# two older days that are nearest.
STEP, NEIGHBOURS = 3, 7
# The evidence needed, as the number of users whose erasures would leave the same steps.
ENOUGH = 12
# Many users may have one agent, so the loss of this share of a day also counts as a user.
USER_SHARE = 0.03
# A purge runs at least monthly.
LONGEST_PAUSE = 35 * DAY
LOADS_KEPT = 100


class Loss(NamedTuple):
    """What a counted day has lost since the last load."""

    day: date
    # The rows that it had then, those that are gone, and the number of agents that they were of.
    rows: int
    lost: int = 0
    agents: int = 0

    def after(self, earlier: "Loss | None") -> "Loss":
        """This loss and an earlier one of the same day, taken together."""
        _, _, lost, agents = earlier or Loss(self.day, 0)
        return Loss(self.day, self.rows + lost, self.lost + lost, self.agents + agents)


class Load(NamedTuple):
    """The first load of a date."""

    hour: int
    # Whether the last hour that earlier loads counted had lost rows.
    lost_last_hour: bool


class AgeEvidence(NamedTuple):
    """What speaks for a purge at one age."""

    # When the days that passed that age last lost rows, and how many.
    lost_on: date
    lost: int = 0
    users: float = 0
    # How much likelier the losses are with that purge than without, as a logarithm.
    fit: float = 0
    # When it seemed to run for the first time.
    since: date = date.min


class Purge(NamedTuple):
    # The days that it has thinned since the last load, and those that it may have thinned unseen.
    thinned: frozenset[date] = frozenset()
    doubted: frozenset[date] = frozenset()


class LossHistory(BaseModel):
    """What a source's loads have seen of its deletions."""

    # The oldest day that the first load counted, while that load is among `loads`.
    first_day: date | None = None
    loads: dict[date, Load] = {}
    by_age: dict[int, AgeEvidence] = {}
    # What has been lost since the first load of the last date. It is weighed with the next date's.
    pending: dict[date, Loss] = {}
    # The age, in days, of the purge that was found on the last date.
    age: int | None = None

    def add(self, now: datetime, losses: Sequence[Loss], lost_last_hour: bool) -> Purge:
        """Note a load at local time `now`, with the `losses` of the days held, oldest first."""
        today = now.date()
        if today < max(self.loads, default=today):
            # That load's clock was ahead, or this one's is behind. To forget a load is safe.
            del self.loads[max(self.loads)]
        last = max((day for day in self.loads if day < today), default=today - DAY)
        # A day that has lost every row was purged whole, or lost in a restore.
        losses = [
            each.after(self.pending.get(each.day)) for each in losses if each.lost < each.rows
        ]
        if today <= max(self.loads, default=date.min):
            self.pending = {each.day: each for each in losses if each.lost}
        else:
            self.loads[today] = Load(now.hour, lost_last_hour)
            self.pending, self.age = {}, self._best_age(losses, last, today)
        if len(self.loads) > LOADS_KEPT:
            self.first_day = None
            del self.loads[min(self.loads)]
        if not self.age:
            return Purge()
        thinned = days_from(last - (self.age + 1) * DAY, today - (self.age - 1) * DAY)
        return Purge(frozenset(thinned), frozenset(self._counted_late(self.age)))

    def _best_age(self, losses: Sequence[Loss], last: date, today: date) -> int | None:
        ages = {
            age
            for each in losses
            if each.lost
            for age in range(max((last - each.day).days, 1), (today - each.day).days + 1)
        }
        fits = {age: self.by_age[age].fit for age in ages if self._weigh(age, losses, last, today)}
        # Of ages that fit about equally well, the youngest is the safe one.
        return min((age for age in fits if fits[age] >= 0.9 * max(fits.values())), default=None)

    def _weigh(self, age: int, losses: Sequence[Loss], last: date, today: date) -> bool:
        """Update the evidence for this age. Returns whether it is enough."""
        before = self.by_age.get(age, AgeEvidence(min(self.loads)))
        # A purge that runs less often than the loads takes several days at once.
        ran = min(max(before.lost_on, today - LONGEST_PAUSE), last)
        step = Step.among(losses, ran - age * DAY, today - age * DAY)
        lost, users = sum(each.lost for each in step.passed), step.users()
        if today - before.lost_on <= LONGEST_PAUSE and 10 * lost < before.lost:
            # It is an erasure between two runs of the purge.
            return False
        # A flood that is cleaned up leaves a step once, and so does a restore, on a single day. So
        # one load is enough only if several days were thinned, and the purge would outrun it.
        if ran < last or (today - last).days <= age or step.days_thinned < min(len(losses), 2):
            users = min(users, ENOUGH / 2)
        total = min(max(before.users + users, 0), 2 * ENOUGH)
        fit = before.fit + step.fit() if total else 0
        # Only a purge's first run takes as much from the oldest days, and of more than one user.
        oldest = losses[:NEIGHBOURS]
        is_first = (
            len(step.older) == NEIGHBOURS
            and STEP * _usual_share(oldest) > _share(step.passed)
            and median(each.lost for each in oldest) > ENOUGH > 2 * before.users
        )
        self.by_age[age] = AgeEvidence(today, lost, total, fit, today if is_first else before.since)
        return total >= ENOUGH

    def _counted_late(self, age: int) -> Iterator[date]:
        """The days that had rows of this age which no load had counted."""
        usual_hour = median(load.hour for load in self.loads.values())
        first = {self.first_day: Load(0, lost_last_hour=True)} if self.first_day else {}
        for (last, before), (day, load) in pairwise([*first.items(), *sorted(self.loads.items())]):
            # A load later in the day than usual may come after that day's purge, and not before.
            reached = day - max(age - (load.hour > usual_hour + 1), 1) * DAY
            is_late = load.lost_last_hour or load.hour > before.hour + 1
            if day >= self.by_age[age].since and (reached > last or is_late):
                yield from days_from(last, reached)


class Step(NamedTuple):
    """The days that have passed an age since a purge last ran, between their neighbours."""

    older: Sequence[Loss]
    passed: Sequence[Loss]
    younger: Sequence[Loss]

    @classmethod
    def among(cls, losses: Sequence[Loss], first: date, last: date) -> "Step":
        start = bisect_left(losses, first, key=lambda each: each.day)
        end = bisect_right(losses, last, key=lambda each: each.day)
        older = losses[max(start - NEIGHBOURS, 0) : start]
        return cls(older, losses[start:end], losses[end : end + NEIGHBOURS])

    @property
    def days_thinned(self) -> int:
        return sum(each.lost > 0 for each in self.passed)

    def users(self) -> float:
        """The evidence for a purge, or against it if negative."""
        neighbours = max(self.older, self.older[-2:], self.younger, key=_share)
        ratio = STEP * _share(neighbours) / _share(self.passed)
        # The purge reaches only a part of the first day and of the last.
        spared = sum(not each.lost for each in self.passed[1:-1])
        if ratio > 1:
            return 2 * (1 / ratio - 1) * max(_by_agents(neighbours), _by_share(neighbours)) - spared
        # With no older day to compare, many agents may as well be many erasures.
        by_agents = _by_agents(self.passed) if self.older else 0
        # A large share is the less open to chance, so the neighbours take less from it.
        return max((1 - ratio) * by_agents, (1 - ratio**2) * _by_share(self.passed)) - spared

    def fit(self) -> float:
        others = [*self.older, *self.younger]
        together = _likelihood([*self.passed, *others])
        return max(_likelihood(self.passed) + _likelihood(others) - together, 0)


def _share(losses: Sequence[Loss]) -> float:
    return sum(each.lost for each in losses) / max(sum(each.rows for each in losses), 1)


def _usual_share(losses: Sequence[Loss]) -> float:
    return median(_share([each]) for each in losses)


def _likelihood(losses: Sequence[Loss]) -> float:
    # By days and not by rows, or a day that was thinned before would fit into any step.
    lost = sum(each.lost for each in losses)
    return lost * log(lost / len(losses)) if lost else 0


def _by_agents(losses: Sequence[Loss]) -> float:
    # A run of days counts too. One user may come on all of them, so it takes three loads.
    days = sum(each.lost > 0 for each in losses)
    return max(*(each.agents for each in losses), min(days, ENOUGH / 3) if days > 2 else 0)


def _by_share(losses: Sequence[Loss]) -> float:
    return min(_usual_share(losses) / USER_SHARE, sum(each.lost for each in losses) / 2)
