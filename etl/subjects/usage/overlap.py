"""Refuse counts that another source already holds, whatever kinds of source the two are.

On such a day, one source's counts lie within the other's, agent by agent. A small site's may do so
by chance, so a second sign is needed: one table is made of the other, or they share their last
time, or their rare agents. Call `verify` after the counts are stored and before the commit.

Two servers behind one balancer share their agents and their health checks. So two logs must also
have the same lines, or the very same count for nearly every agent.

An import may have been cut in another zone or counted by another rule, which would hide an overlap.
So it may share no day with another source, unless the user confirms that they differ.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import date, timedelta
from itertools import product
from shlex import quote
from typing import NamedTuple

from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.calendar import DAY, day_of, start_of
from etl.feeds.files import positions, similarity
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import IMPORTED, Source
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS, NAME
from etl.words import span

# Filters, caches and midnight make two records of the same views differ a little.
NEARLY_ALL = 0.9
# An agent with no more views than this in a day is rare.
RARE_VIEWS = 3
# Evidence needs this many telling agents, and this many for each agent that the other lacks.
TELLING_AGENTS, COMMON_FOR_EACH_APART = 15, 5
# Fewer views than this can agree by chance, or by a schedule if they end on the minute.
TELLING_VIEWS, SCHEDULED_VIEWS = 10, 100
# Earlier days are compared too, until there are so many views.
VIEWS_COMPARED = 1000


class DayOverlap(NamedTuple):
    """How far one source's agents of a day also appear in the other source."""

    day: date
    agents: int
    # The agents with at least as many views in the other source, and those with none there.
    within: int
    absent: int
    # The agents `within` that are rare in the other source, or have the very same count there.
    telling: int
    equal_agents: int
    views: int
    equal_views: int


def relatives_of(work: Work, log: ViewLog) -> list[str]:
    known = sources.known(work.connection, NAME).values()
    others = [each.address for each in known if each.name != log.name]
    return log.relatives(others) if others else []


def verify(
    work: Work, name: str, added: Mapping[date, int], relatives: Collection[str] = ()
) -> None:
    """Raise if the views just `added` to source `name` seem to be another source's too.

    `relatives` are the addresses of the sources that it is made of, or is a part of.
    """
    _verify(work, name, sources.known(work.connection, NAME).values(), added, relatives)


def verify_against_imports(work: Work, name: str, added: Mapping[date, int]) -> None:
    known = sources.known(work.connection, NAME).values()
    _verify(work, name, [each for each in known if each.address == IMPORTED], added, ())


def _verify(
    work: Work,
    name: str,
    among: Iterable[Source],
    added: Mapping[date, int],
    relatives: Collection[str],
) -> None:
    connection = work.connection
    this = sources.require(connection, NAME, name)
    others = [each for each in among if each.id != this.id]
    distinct = sources.distinct_from(connection, this.id)
    ours = ledger.read(connection, this.id) if others and added else {}
    for other in others if ours else ():
        if other.id in distinct:
            continue
        pair = _Pair(work, this, other, ours, ledger.read(connection, other.id))
        if days := pair.repeated(added, other.address in relatives):
            if not this.confirmed:
                raise EtlError(pair.refusal(days))
            sources.set_distinct(connection, this.id, other.id)


class _Pair(NamedTuple):
    work: Work
    this: Source
    other: Source
    ours: Ledger
    theirs: Ledger

    @property
    def is_in_use(self) -> bool:
        return self.other.name in self.work.settings.sources and not self.other.retired_at

    def repeated(self, added: Mapping[date, int], is_related: bool) -> Collection[date]:
        """The days whose views both sources seem to hold, if any has just changed."""
        shared = [day for day in self.ours if min(self._events(day))]
        if not (changed := [day for day in shared if added.get(day)]):
            return ()
        is_same_table = self.this.address == self.other.address and is_related
        if is_same_table or self.other.address == IMPORTED:
            return changed
        days, earlier = [*changed], [day for day in shared if not added.get(day)]
        while earlier and sum(min(self._events(day)) for day in days) < VIEWS_COMPARED:
            days.append(earlier.pop())
        rows = sql.run(
            self.work.connection,
            "usage/compare_sources",
            source_id=self.this.id,
            other_id=self.other.id,
            days=days,
            rare_views=RARE_VIEWS,
        )
        # A table that has left the settings may only have been renamed. A renamed log is known by
        # its files.
        has_log = LOGS_ADDRESS in (self.this.address, self.other.address)
        is_off_minute = any((end := self.ours[day].last_time) and end.second for day in days)
        telling = TELLING_VIEWS if is_off_minute else SCHEDULED_VIEWS
        fewest = telling if self.is_in_use or has_log else 1
        compared = list(map(DayOverlap._make, rows))
        found = same_days(compared, self.ours, self.theirs, is_related, fewest)
        if not found.intersection(changed):
            return self._archived(changed, added)
        if self.this.address == self.other.address == LOGS_ADDRESS:
            is_equal = any(
                each.equal_agents >= max(TELLING_AGENTS, NEARLY_ALL * each.agents)
                for each in compared
            )
            if not (is_equal or self._may_share_lines(found.intersection(changed))):
                return ()
        return found

    def _may_share_lines(self, days: Collection[date]) -> bool:
        """Whether two logs may have the same lines.

        A file that version 0.1 read has no sample, so may.
        """
        ends = (start_of(day, self.work.zone) for day in (min(days), max(days) + DAY))
        seconds = range(*(int(end.timestamp()) for end in ends))
        ours, theirs = (
            [
                file.sample
                for file in positions.overlapping(self.work.connection, each.id, seconds, {})
            ]
            for each in (self.this, self.other)
        )
        return any(not (a and b) or similarity.are_alike(a, b) for a, b in product(ours, theirs))

    def _events(self, day: date) -> tuple[int, int]:
        return self.ours[day].events, self.theirs.get(day, Day(day)).events

    def _archived(self, changed: Collection[date], added: Mapping[date, int]) -> list[date]:
        """The days on which this table gained rows long after their time, as an archive of the
        other would.
        """
        database, _, table = self.this.address.partition(" ")
        is_beside = "(" in table and self.other.address.startswith(f"{database} ")
        if not is_beside or max(self.ours) + DAY >= max(self.theirs):
            return []
        job = {"subject": NAME, "source": self.this.name}
        loaded_at = sql.run(self.work.connection, "runs/last_load_time", **job).scalar()
        past = day_of(loaded_at, self.work.zone) - DAY if loaded_at else date.min
        return [day for day in changed if day < past and added[day] <= self.theirs[day].events]

    def refusal(self, days: Collection[date]) -> str:
        name, other = self.this.name, self.other.name
        counted = [day for day in self.theirs if self.theirs[day].events]
        remedy = (
            f"give it only the days that {other} lacks, with last_day = {counted[0] - DAY}, or "
            f"with first_day = {counted[-1] + DAY} and last_day = {counted[-1]} for {other}"
        )
        if self.other.address == IMPORTED:
            return (
                f"Source {name} has views on {span(days)}, which the import {other} holds, and "
                f"would count them twice; set first_day = {counted[-1] + DAY} for {name}, or run "
                f"`etl source delete {quote(other)}`, load, and import again with --only-new-days. "
                f"If the two are other traffic, run `etl source confirm {quote(name)}`."
            )
        if "(" in self.this.address and "(" in self.other.address:
            rename = f"if it was renamed, run `etl source rename {quote(other)} {quote(name)}`"
            first = "keep one, or load one view over both" if self.is_in_use else rename
            remedy = f"{first}; or {remedy}"
        return (
            f"Source {name} seems to hold views already counted as source {other}, on "
            f"{span(days)}, which would count them twice; {remedy}. If the two really differ, run "
            f"`etl source confirm {quote(name)}`."
        )


def same_days(
    found: Collection[DayOverlap], ours: Ledger, theirs: Ledger, is_related: bool, fewest_views: int
) -> set[date]:
    """The days on which two sources agree beyond chance."""
    days, equal = set(), {}
    for each in found:
        if each.within < NEARLY_ALL * each.agents:
            continue
        our_time, their_time = ours[each.day].last_time, theirs[each.day].last_time
        apart = abs(our_time - their_time) if our_time and their_time else None
        has_same_row = our_time is not None and our_time.microsecond and not apart
        has_same_agents = each.telling >= max(TELLING_AGENTS, COMMON_FOR_EACH_APART * each.absent)
        if is_related or (has_same_row and their_time) or has_same_agents:
            days.add(each.day)
        is_same_second = apart is None or apart < timedelta(seconds=1)
        if is_same_second and each.equal_views >= NEARLY_ALL * each.views:
            equal[each.day] = each.equal_views
    return days.union(equal) if sum(equal.values()) >= fewest_views else days
