"""Tell by their counts whether one source holds some or all of another's views.

If it does, no agent has more views in the part than in the whole, and they coincide in other ways.
Each coincidence earns points, about one for each halving of its chance between different sites.
Bots that name themselves are left out, since monitors and scanners ask the same of every site.
"""

from collections import defaultdict
from collections.abc import Collection
from datetime import date, datetime
from itertools import accumulate
from math import log2
from typing import NamedTuple

from etl.db import sql
from etl.feeds.calendar import start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import Source
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS

# Points add up over a few days only, since in time chance would reach any sum.
ENOUGH_POINTS, DAYS_ADDED_UP = 12, 7
# Filters, caches and midnight give even a true part a few agents in excess.
POINTS_FOR_EXCESS = -5
# An application and its web server may stamp one request almost this far apart.
SECONDS_APART = 3
# A day with this many views needs no earlier one to decide.
BUSY_VIEWS = 1000


class DayComparison(NamedTuple):
    """One source's day, taken as a part of the other's."""

    comparison: int
    day: date
    views: int
    # The views of the agents that have at least as many in the whole.
    views_within: int
    # The views and agents with the very same count in the whole.
    equal_views: int
    equal_agents: int
    # The agents that have more views in the whole but are rare there, and those that have fewer.
    rare_agents: int
    excess_agents: int

    def points(self, are_logs: bool) -> float:
        # Servers behind one balancer share their visitors, and so their rare agents.
        agents = self.equal_agents + (0 if are_logs else self.rare_agents)
        size = log2(self.views) * self.equal_views / self.views
        return agents + size + POINTS_FOR_EXCESS * self.excess_agents


class Pair(NamedTuple):
    this: Source
    other: Source
    ours: Ledger
    theirs: Ledger

    def shared_days(self) -> dict[date, int]:
        """The days on which both have views, with the smaller count."""
        both = sorted(self.ours.keys() & self.theirs.keys())
        smaller = {day: min(self.ours[day].events, self.theirs[day].events) for day in both}
        return {day: views for day, views in smaller.items() if views}


def are_beyond_chance(work: Work, pair: Pair, changed: Collection[date]) -> bool:
    """Whether a run of days that ends on a `changed` one earns enough points."""
    shared = pair.shared_days()
    days = [*changed, *(day for day in [*shared][-DAYS_ADDED_UP:] if shared[day] < BUSY_VIEWS)]
    ids = {"source_id": pair.this.id, "other_id": pair.other.id}
    rows = sql.run(work.connection, "usage/compare_sources", **ids, days=days).all()
    are_logs = pair.this.address == pair.other.address == LOGS_ADDRESS
    earned = defaultdict[int, list[float]](list)
    for each in map(DayComparison._make, rows):
        day, points = each.day, earned[each.comparison]
        end = _points_for_end(pair.ours[day], pair.theirs[day], start_of(day, work.zone))
        # The last view may be a monitor's, or of an agent that the whole lacks.
        points.append(each.points(are_logs) + end * min(1, each.views_within / shared[day]))
        if day in changed and max(accumulate(reversed(points[-DAYS_ADDED_UP:]))) >= ENOUGH_POINTS:
            return True
    return False


def _points_for_end(ours: Day, theirs: Day, midnight: datetime) -> float:
    """The points for ending a day at the same moment, which two busy sites do by chance."""
    if not (ours.last_time and theirs.last_time):
        return 0
    apart = abs(ours.last_time - theirs.last_time).total_seconds()
    usual_wait = (ours.last_time - midnight).total_seconds() / min(ours.events, theirs.events)
    window = 0.001 if ours.last_time.microsecond and not apart else 2 * SECONDS_APART
    return log2(max(1, usual_wait / window)) if apart < SECONDS_APART else 0
