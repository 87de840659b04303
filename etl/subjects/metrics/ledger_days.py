"""Tell `feeds.table.states` what only a metric's plan knows of its days."""

from collections.abc import Collection, Iterator
from datetime import date
from itertools import takewhile

from etl.feeds import alerts, ledger
from etl.feeds.calendar import DAY, day_of, days_from
from etl.feeds.ledger import Day
from etl.feeds.table import states
from etl.subjects.metrics import NAME, store
from etl.subjects.metrics.comparison import MetricComparison
from etl.subjects.metrics.days import NOTHING
from etl.subjects.metrics.reader import SourceTotals
from etl.subjects.metrics.rule import MetricPlan


def judge(comparison: MetricComparison) -> states.JudgedDays:
    """The days' states. A metric's days also close by the clock, so a quiet day is a zero."""
    plan, totals, retention_days = comparison.plan, comparison.totals, comparison.retention_days
    stored = comparison.ledger
    census, kept, today = totals.census, {*plan.kept}, totals.census.today
    known, withdrawn = states.before_the_clock_ran_ahead(census, stored, today)
    # The first days were doubted only for a purge, which retention_days may now rule out.
    first_days = takewhile(lambda day: not (known[day].whole or day in kept), known)
    expired = states.last_day_expired(census, retention_days)
    whole = {day: True for day in first_days if retention_days and day > expired}
    if withdrawn and today - DAY in known and known[today - DAY].whole:
        # The clock that ran ahead may have made today look older than retention_days.
        whole[today] = True
    # A day that is kept before it is over may have lost rows that no load saw.
    may_lack = kept | (known.keys() & _after_a_loss(comparison))
    whole |= {day: False for day in may_lack if not known[day].closed}
    known = {
        day: _with_counts(each, plan, totals)._replace(whole=whole.get(day, each.whole))
        for day, each in known.items()
    }
    edge = max(known, default=date.min)
    until, doubted = _last_day_heard(totals), set[date]()
    if resumed := _resumed(plan, totals):
        # After a restore, nothing is known until rows resume.
        doubted.update(days_from(edge, resumed) if resumed < date.max else ())
        until = until if resumed < date.max else date.min
    horizon = retention_days
    if known and not retention_days and (until - edge).days in (0, 1):
        # Assume that no purge fits between two nightly loads, however few rows are left to show it.
        horizon = (today - edge).days + 2
    judged = states.judge(census, known, {}, horizon, doubted, until=until)
    after = known | {each.day: _with_counts(each, plan, totals) for each in judged.days}
    gone = {*withdrawn, *judged.withdrawn}
    changed = [after[day] for day in sorted(after.keys() - gone) if after[day] != stored.get(day)]
    return states.JudgedDays(changed, sorted(gone), judged.lost)


def lift_doubts(comparison: MetricComparison, source_id: int, settled: Collection[date]) -> None:
    """Trust the days that were doubted only because the `settled` days were kept.

    Those are the days themselves and, after what passed for a restore, all up to the next rows.
    """
    if not settled:
        return
    connection, census = comparison.work.connection, comparison.totals.census
    purged = states.oldest_day(census) if census.days else date.max
    if comparison.retention_days:
        purged = states.last_day_expired(census, comparison.retention_days)
    now, trusted, goes_on = store.read(connection, source_id), set(), False
    for day, before in comparison.stored.items():
        is_trusted = (goes_on or day in settled) and day in now and now[day].declined is None
        goes_on = is_trusted and bool(before.frozen or not before.events)
        if is_trusted and day > purged:
            trusted.add(day)
    days = ledger.read(connection, source_id)
    ledger.write(connection, source_id, [days[day]._replace(whole=True) for day in trusted])
    alerts.clear(connection, NAME, comparison.name, [states.LOST], trusted)


def _after_a_loss(comparison: MetricComparison) -> Iterator[date]:
    """The days of sums that follow a kept day which has changed again, as in a second restore.

    While such a day is open, its new rows may hide that it has lost some too.
    """
    stored, totals = comparison.stored, comparison.totals
    oldest = states.oldest_day(totals.census)
    for day in comparison.plan.kept:
        before, found = stored[day], totals.days.get(day, NOTHING)
        has_changed = before.frozen and before.declined != (found.digest or 0)
        if has_changed and day > oldest and totals.may_be_sums(before) and day + DAY in stored:
            yield day + DAY


def _with_counts(day: Day, plan: MetricPlan, totals: SourceTotals) -> Day:
    if not (planned := plan.days.get(day.day)) or day.day > totals.census.today:
        return day
    rows = totals.days.get(day.day, NOTHING).rows
    return day._replace(events=planned.events, source_rows=rows, last_time=planned.last_time)


def _last_day_heard(totals: SourceTotals) -> date:
    """The first day that may still gain rows. The days before it are over."""
    if not totals.heard_until:
        return date.min
    day = day_of(totals.heard_until, totals.census.zone)
    newest = max(totals.days, default=day)
    # A table of daily sums gets yesterday's at some time today.
    is_late = newest < day - DAY and totals.is_midnight(totals.days[newest].last_time)
    return day - DAY if is_late else day


def _resumed(plan: MetricPlan, totals: SourceTotals) -> date | None:
    """After a restore, the first day with a row later than those counted: `date.max` if none."""
    if not plan.restored:
        return None
    for day, found in totals.days.items():
        # Rows without times show that they are new only by their day.
        is_new = found.rows > found.old_rows or day > min(plan.restored)
        if is_new and day >= max(plan.restored):
            return day
    return date.max
