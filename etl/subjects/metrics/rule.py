"""Decide which days of a metric follow the source, and which keep their stored figures.

Within `retention_days` a day follows the source, and past it the day is kept. Without it, the last
seven days follow as far as refunds could explain their fall, and an older day is kept if it loses
rows, or changes while its rows may be sums. The oldest day held never falls, nor do the newest if
refunds could not explain it, as after a restore.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from itertools import takewhile

from etl.feeds.calendar import DAY
from etl.feeds.table import states
from etl.subjects.metrics.days import NOTHING, SourceDay, StoredDay
from etl.subjects.metrics.reader import SourceTotals
from etl.subjects.metrics.refunds import Refunds

FOLLOWING_DAYS = 7


@dataclass
class MetricPlan:
    # Every day that is stored or in the source, as it will be after the load.
    days: dict[date, StoredDay] = field(default_factory=dict)
    # The days whose figures are replaced by the source's.
    replaced: list[date] = field(default_factory=list)
    # The days that keep their stored figures although the source's differ.
    kept: list[date] = field(default_factory=list)
    # The kept days that are open, and gain the rows after their last time.
    extended: list[date] = field(default_factory=list)
    # The kept days for which the source has new figures, to be recorded as revisions.
    declined: list[date] = field(default_factory=list)
    # The newest days, if a restore or an emptying took their rows and the source has not resumed.
    restored: list[date] = field(default_factory=list)
    # The days that an earlier load kept, and on which the source has proved right.
    settled: list[date] = field(default_factory=list)


def plan_days(
    stored: Mapping[date, StoredDay], totals: SourceTotals, retention_days: int | None
) -> MetricPlan:
    rule, plan = _Rule(stored, totals, retention_days), MetricPlan()
    for day in sorted({*stored, *totals.days}):
        before, found = stored.get(day, StoredDay(day)), totals.days.get(day, NOTHING)
        if day > totals.census.today:
            # The clock is wrong, or was. Either way the totals say nothing of this day.
            plan.days[day] = before
        elif found.is_same_as(before) or rule.lets_follow(before, found):
            plan.days[day] = following(before, totals)
            plan.replaced += [] if found.is_same_as(before) else [day]
            if rule.is_settled(before, found):
                plan.settled.append(day)
        else:
            plan.days[day] = after = rule.kept(before, found)
            plan.kept.append(day)
            if after.events > before.events:
                plan.extended.append(day)
            # A purged day has no figures to decline.
            if after.declined != before.declined and (
                found.rows or (after.disputed and not before.disputed)
            ):
                plan.declined.append(day)
            if day in rule.cut and after.frozen and after.disputed:
                plan.restored.append(day)
    return plan


def following(before: StoredDay, totals: SourceTotals) -> StoredDay:
    """The day as the source has it."""
    found = totals.days.get(before.day, NOTHING)
    return StoredDay(
        before.day,
        found.rows,
        found.last_time,
        before.closed,
        totals.definition,
        found.digest,
        found.first_time,
        found.total,
    )


class _Rule:
    def __init__(
        self, stored: Mapping[date, StoredDay], totals: SourceTotals, retention_days: int | None
    ) -> None:
        census = totals.census
        self.totals, self.retention_days = totals, retention_days
        self.expired = states.last_day_expired(census, retention_days)
        self.oldest = states.oldest_day(census) if census.days else date.max
        self.last_week = census.today - FOLLOWING_DAYS * DAY
        past = [each for day, each in stored.items() if day <= census.today]
        refunds = Refunds(past, totals)
        self.cut = self._cut_off([each for each in reversed(past) if each.last_time])
        self.is_restored = not refunds.explain_the_end(self.cut)
        self.thinned = {
            each.day
            for each in past
            if each.closed and each.day > self.oldest and not each.frozen
            if not (self._is_redefined(each) or refunds.explain(each))
        }

    def lets_follow(self, before: StoredDay, found: SourceDay) -> bool:
        day = before.day
        if not before.events:
            return True
        if day <= self.expired:
            return False
        falls, is_redefined = self._falls(before, found), self._is_redefined(before)
        if before.frozen or (before.disputed and not self.retention_days):
            is_new_query = is_redefined and before.declined not in (None, found.digest)
            return not falls and (before.is_unfinished or is_new_query)
        if falls and self._is_guarded(day):
            return False
        if self.retention_days or is_redefined:
            return True
        if day >= self.last_week:
            # A purge that thins one day has mostly begun on the next.
            return not (falls and self.thinned & {day, day - DAY})
        if self.totals.may_be_sums(before):
            return before.is_unfinished and not falls
        return found.keeps_all_of(before)

    def is_settled(self, before: StoredDay, found: SourceDay) -> bool:
        # A sum that outgrows its kept figure may still lack what it had lost.
        may_lack = (
            before.frozen and self.totals.may_be_sums(before) and not found.is_same_as(before)
        )
        return before.declined is not None and not may_lack

    def kept(self, before: StoredDay, found: SourceDay) -> StoredDay:
        day = before.day
        is_final = day <= self.expired or self._is_guarded(day)
        after = before._replace(
            frozen=before.frozen or (is_final and self._falls(before, found)),
            disputed=day > self.expired and (before.disputed or self._is_odd(before, found)),
            declined=found.digest or Decimal(0),
        )
        if before.closed or self._is_redefined(before):
            return after
        if found.rows == found.old_rows:
            return after._replace(digest=None)
        return after._replace(
            events=before.events + found.rows - found.old_rows,
            total=before.total + found.total - found.old_total,
            last_time=found.last_time,
            digest=None,
        )

    def _is_odd(self, before: StoredDay, found: SourceDay) -> bool:
        """Whether the source differs in a way that a purge of the oldest rows does not explain."""
        day = before.day
        if self._is_redefined(before):
            return False
        if day > self.oldest and found.rows:
            return True
        if (found.digest or 0) == before.declined:
            return False
        if self.retention_days or day > self.oldest or (day in self.cut and day >= self.last_week):
            return True
        if self.totals.may_be_sums(before):
            return found.rows > before.events
        return found.keeps_the_start_of(before)

    def _is_guarded(self, day: date) -> bool:
        return day <= self.oldest or (self.is_restored and day in self.cut)

    def _is_redefined(self, before: StoredDay) -> bool:
        """Whether the query has changed.

        It may then yield fewer rows although the source lost none.
        """
        return before.definition != self.totals.definition

    def _falls(self, before: StoredDay, found: SourceDay) -> bool:
        if self._is_redefined(before):
            # Under another query, only the rows' times can show that the day is all there.
            return self.totals.may_be_sums(before) or not found.keeps_all_of(before)
        return abs(found.total) < abs(before.total) or not found.keeps_all_of(before)

    def _cut_off(self, newest_first: Sequence[StoredDay]) -> dict[date, StoredDay]:
        """The newest days that have lost their end."""
        cut = {}
        for before in takewhile(lambda each: not self._is_redefined(each), newest_first):
            found, newest = self.totals.days.get(before.day, NOTHING), newest_first[0]
            # Sums do not show which end they have lost. On the oldest days, it is the start.
            hides_end = self.totals.may_be_sums(before) and before.day > max(
                self.oldest, self.expired
            )
            # An earlier restore is over once a later day follows the source.
            is_over = before.frozen and not newest.frozen
            may_be_cut = hides_end or not found.keeps_the_end_of(before)
            if may_be_cut and self._falls(before, found) and not is_over:
                cut[before.day] = before
            # The rows of an open day without times may all have come since a restore.
            if found.old_rows and (before.closed or not self.totals.may_be_sums(before)):
                break
        return cut
