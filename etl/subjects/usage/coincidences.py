"""Tell by their counts whether one source holds some or all of another's views.

If it does, the whole has nearly all of each agent's views in the part, and the two coincide.
Each coincidence earns points, about one for each halving of its chance between different sites.
Bots that name themselves are left out, since monitors and scanners ask the same of every site.
"""

from collections.abc import Collection
from datetime import date, datetime
from itertools import accumulate, groupby, product
from math import log2
from typing import NamedTuple

from etl.db import sql
from etl.feeds.calendar import DAY, start_of
from etl.feeds.files import positions, similarity
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import Source
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS

# Points add up over a few days only, since in time chance would reach any sum.
ENOUGH_POINTS, DAYS_ADDED_UP = 12, 7
# Filters, caches and midnight give even a true part a few agents that the whole lacks.
POINTS_FOR_EXCESS = -5
# An application and its web server may stamp one request almost this far apart.
SECONDS_APART = 3
# A day with this many views needs no earlier one to decide.
BUSY_VIEWS = 2**ENOUGH_POINTS


class DayComparison(NamedTuple):
    """One source's day, taken as a part of the other's."""

    comparison: int
    day: date
    views: int
    whole_views: int | None
    # The views that the whole has too, agent by agent.
    views_within: int
    # The views and agents with the very same count in the whole.
    equal_views: int
    equal_agents: int
    # The agents that have fewer views in the whole.
    excess_agents: int
    # The other agents that are rare in the whole, each weighed by the share that it has of their
    # views, and all agents, each weighed by the square of the share that it lacks.
    rare_agents: float
    lacking_agents: float


class Pair(NamedTuple):
    this: Source
    other: Source
    ours: Ledger
    theirs: Ledger

    def are_beside(self) -> bool:
        """Whether the two are tables of one database."""
        database = self.this.address.partition(" ")[0]
        return self.this.address != LOGS_ADDRESS and self.other.address.startswith(f"{database} ")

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
    for _, group in groupby(map(DayComparison._make, rows), lambda each: each.comparison):
        found, points = list(group), []
        may_be_copy = _may_be_copy(pair, found)
        for each in found:
            points.append(_points(work, pair, each, may_be_copy))
            best = max(accumulate(reversed(points[-DAYS_ADDED_UP:])))
            if each.day in changed and best >= ENOUGH_POINTS:
                return True
    return False


def _may_be_copy(pair: Pair, found: list[DayComparison]) -> bool:
    """Whether the part has no agent in excess, and no later end, on any day that both closed."""
    part, whole = (pair.ours, pair.theirs) if found[0].comparison % 2 else (pair.theirs, pair.ours)
    ends = {
        day: (part[day].last_time, whole[day].last_time)
        for day in pair.shared_days()
        if part[day].closed and whole[day].closed
    }
    is_later = any(ours and theirs and ours > theirs for ours, theirs in ends.values())
    return not (is_later or any(each.excess_agents for each in found if each.day in ends))


def _points(work: Work, pair: Pair, found: DayComparison, may_be_copy: bool) -> float:
    ours, theirs = pair.ours[found.day], pair.theirs[found.day]
    logs = [pair.this.address, pair.other.address].count(LOGS_ADDRESS)
    end = _points_for_end(ours, theirs, start_of(found.day, work.zone))
    is_same_end = end is not None if logs else ours.last_time == theirs.last_time
    # Two logs or two tables may be servers behind one balancer, which share their visitors and
    # their rate, but neither their lines nor their times.
    if logs == 1 or (not logs and (is_same_end or may_be_copy)):
        points = found.equal_agents + found.rare_agents + POINTS_FOR_EXCESS * found.lacking_agents
    else:
        points = found.equal_agents + POINTS_FOR_EXCESS * found.excess_agents
    if logs == 2 and not (is_same_end and _may_share_lines(work, pair, found.day)):
        return points
    # The same views end together, unless a log's last line is no view.
    if logs or end is not None:
        points += log2(found.views) * found.equal_views / found.views
    # The last view may be a monitor's, or of an agent that the whole lacks.
    points += (end or 0) * min(1, found.views_within / min(ours.events, theirs.events))
    # One source may cut or rewrite its agents, even so that a bot is no longer known as one.
    if found.views == found.whole_views or ours.events == theirs.events:
        return max(points, log2(found.views) if is_same_end else 0)
    return points


def _points_for_end(ours: Day, theirs: Day, midnight: datetime) -> float | None:
    """The points for ending a day together, as two busy sites do by chance. None if they do not."""
    if not (ours.last_time and theirs.last_time):
        return 0
    end, apart = ours.last_time, abs(ours.last_time - theirs.last_time).total_seconds()
    if apart >= SECONDS_APART:
        return None
    usual_wait = (end - midnight).total_seconds() / min(ours.events, theirs.events)
    window = 0.001 if end.microsecond and not apart else 2 * SECONDS_APART
    return log2(max(1, usual_wait / window))


def _may_share_lines(work: Work, pair: Pair, day: date) -> bool:
    """Whether two logs' files are alike. One that version 0.1 read has no sample, so may be."""
    seconds = range(*(int(start_of(n, work.zone).timestamp()) for n in (day, day + DAY)))
    files = (positions.overlapping(work.connection, each.id, seconds, {}) for each in pair[:2])
    samples = ((ours.sample, theirs.sample) for ours, theirs in product(*files))
    return any(not all(both) or similarity.are_alike(*both) for both in samples)
