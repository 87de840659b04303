"""Decide which days of a metric follow the source, and which keep their stored figures.

Within `retention_days`, or without it in the last seven days, a day follows the source. Past
`retention_days` a day is kept; without it, an older day takes edits and new rows, but is kept if
it loses rows, or changes while its rows may be sums. The oldest day held never falls, and neither
do the days that an emptied or restored source has lost.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from etl.feeds.calendar import DAY
from etl.feeds.table import states
from etl.subjects.metrics.days import NOTHING, SourceDay, StoredDay
from etl.subjects.metrics.reader import SourceTotals

FOLLOWING_DAYS = 7
# If only one day has lost its last rows, fewer than these are refunds and no restore. So are more,
# if the time cut off is under an hour, and too short for that many rows at the day's own pace.
RESTORED_ROWS, RESTORED_TIME = 10, timedelta(hours=1)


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
        self.follows_from = self.expired + DAY if retention_days else self.last_week
        self.cut, self.is_restored = self._cut_off(stored)

    def lets_follow(self, before: StoredDay, found: SourceDay) -> bool:
        day, is_recent = before.day, before.day >= self.follows_from
        if not before.events:
            return True
        if day <= self.expired:
            return False
        falls, is_redefined = self._falls(before, found), self._is_redefined(before)
        if before.frozen or (before.disputed and not is_recent):
            is_new_query = is_redefined and before.declined not in (None, found.digest)
            return not falls and (before.is_unfinished or is_new_query)
        if falls and self._is_guarded(day):
            return False
        if is_recent or is_redefined:
            return True
        if self._may_be_sums(before):
            return before.is_unfinished and not falls
        return found.keeps_all_of(before)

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
        if self._may_be_sums(before):
            return found.rows > before.events
        return found.keeps_the_start_of(before)

    def _is_guarded(self, day: date) -> bool:
        return day <= self.oldest or (self.is_restored and day in self.cut)

    def _is_redefined(self, before: StoredDay) -> bool:
        """Whether the query has changed.

        It may then yield fewer rows although the source lost none.
        """
        return before.definition != self.totals.definition

    def _may_be_sums(self, before: StoredDay) -> bool:
        return before.first_time == before.last_time and self.totals.is_midnight(before.last_time)

    def _falls(self, before: StoredDay, found: SourceDay) -> bool:
        if self._is_redefined(before):
            # Under another query, only the rows' times can show that the day is all there.
            return self._may_be_sums(before) or not found.keeps_all_of(before)
        return found.total < before.total or not found.keeps_all_of(before)

    def _cut_off(self, stored: Mapping[date, StoredDay]) -> tuple[set[date], bool]:
        """The newest days that have lost their last rows, and whether a restore did that."""
        days, lost, newest, is_long = set[date](), 0, None, False
        for before in reversed([*stored.values()]):
            found = self.totals.days.get(before.day, NOTHING)
            if not before.last_time or before.day > self.totals.census.today:
                continue
            if self._is_redefined(before):
                break
            newest = newest or before.last_time
            least = min(RESTORED_TIME, RESTORED_ROWS * found.old_pace or RESTORED_TIME)
            is_long = newest - (found.old_last_time or before.last_time) >= least
            has_its_end = found.keeps_the_end_of(before) and not self._may_be_sums(before)
            if not has_its_end and self._falls(before, found):
                days.add(before.day)
                lost += before.events - found.old_rows
            if found.old_rows:
                break
        return days, len(days) > 1 or (is_long and lost >= RESTORED_ROWS)
