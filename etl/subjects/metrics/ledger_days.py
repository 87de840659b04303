"""Tell `feeds.table.states` what only a metric's plan knows of its days."""

from datetime import date
from itertools import takewhile

from etl.feeds.calendar import DAY, day_of, days_from
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import states
from etl.subjects.metrics.days import NOTHING
from etl.subjects.metrics.reader import SourceTotals
from etl.subjects.metrics.rule import MetricPlan


def judge(
    ledger: Ledger, plan: MetricPlan, totals: SourceTotals, retention_days: int | None
) -> states.JudgedDays:
    """The days' states. A metric's days also close by the clock, so a quiet day is a zero."""
    census, kept, today = totals.census, {*plan.kept}, totals.census.today
    known, withdrawn = states.before_the_clock_ran_ahead(census, ledger, today)
    # The first days were doubted only for a purge, which retention_days may now rule out.
    first_days = takewhile(lambda day: not (known[day].whole or day in kept), known)
    expired = states.last_day_expired(census, retention_days)
    whole = {day: True for day in first_days if retention_days and day > expired}
    if withdrawn and today - DAY in known and known[today - DAY].whole:
        # The clock that ran ahead may have made today look older than retention_days.
        whole[today] = True
    # A day that is kept before it is over may have lost rows that no load saw.
    whole |= {day: False for day in kept if not known[day].closed}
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
        horizon = (today - edge).days + 1
    judged = states.judge(census, known, {}, horizon, doubted, until=until)
    after = known | {each.day: _with_counts(each, plan, totals) for each in judged.days}
    gone = {*withdrawn, *judged.withdrawn}
    changed = [after[day] for day in sorted(after.keys() - gone) if after[day] != ledger.get(day)]
    return states.JudgedDays(changed, sorted(gone), judged.lost)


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
    later = (day for day, found in totals.days.items() if found.rows > found.old_rows)
    return next((day for day in later if day >= max(plan.restored)), date.max)
