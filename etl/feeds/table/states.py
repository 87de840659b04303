"""Decide the state of each day of a table, for any subject.

A day is open until the source has a row of a later day that is not in the future. It is then
complete, unless a purge may have reached it before a load did, or a restore has removed the last
rows counted.

If the source still holds the last counted days in full, the purge has not reached them. Otherwise
it is assumed to have reached `retention_days` or, without that setting, the oldest day held.
"""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from itertools import pairwise
from operator import ge
from typing import NamedTuple

from etl.feeds.alerts import Alert
from etl.feeds.calendar import DAY, day_of, days_from
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table.census import Census

LOST = "lost_rows"
# Rows before a longer silence may be strays that a purge has missed.
LONGEST_QUIET = timedelta(days=7)
# Early rows are strays if their rate is under this share of the later rate. The first share applies
# before such a silence, and the second without one.
STRAY_SHARE_APART, STRAY_SHARE = 0.1, 0.01
# A longer gap is not an outage but a stray date, and is not filled with missing days.
LONGEST_OUTAGE = timedelta(days=5 * 365)
# An empty source is assumed to keep the rows of today and yesterday.
SHORTEST_RETENTION = 2 * DAY
# A purge that counts days by the local clock reaches this much further once summer time begins.
SUMMER_TIME = timedelta(hours=1)


class JudgedDays(NamedTuple):
    # The ledger's rows that change.
    days: list[Day]
    # Empty days to remove from the ledger, which a clock that ran ahead had added.
    withdrawn: list[date]
    # Days since the last load that a purge or a restore may have reached before this one.
    lost: list[date]


def judge(
    census: Census,
    ledger: Ledger,
    events: Mapping[date, int],
    retention_days: int | None,
    doubted: Collection[date] = (),
    *,
    until: date = date.min,
    watched_until: date = date.min,
) -> JudgedDays:
    """Decide the days' states, given the new count (`events`) of each recounted day.

    `doubted` are days that the caller knows not to be whole. Days before `until` are over even if
    the source has no later row. `watched_until` is that of a `shutdown.Shutdown`.
    """
    # Days outside first_day and last_day still show how far the purge and the source have come.
    bounds, census = census.bounds, census.unbounded()
    if not (census.days or (ledger and until > date.min)):
        return JudgedDays([], [], [])
    latest = max([until, *census.days])
    if latest == bounds.last_day < census.today:
        latest += DAY
    known, withdrawn = before_the_clock_ran_ahead(census, ledger, latest)
    # Where the last load left off.
    edge = next((day for day in known if not known[day].closed), max(known, default=None))
    purged = last_day_expired(census, retention_days) if retention_days else oldest_day(census)
    reached = _last_day_reached(census, known, edge, purged)
    if edge and edge <= watched_until:
        reached = min(purged, edge - DAY)
    # A new day before the edge is a stray, unless the ledger's first day was whole.
    behind = purged if known and known[min(known)].whole else date.max
    start = oldest_day(census)
    if edge and start - edge <= LONGEST_OUTAGE:
        start = edge
    newest = max(latest, edge or latest)

    days, lost = [], []
    for day in sorted(filter(bounds.counts, {*census.days, *known, *days_from(start, latest)})):
        now = known.get(day) or Day(day, whole=edge is None or day > edge or day > behind)
        if held := census.days.get(day):
            last_time = max(held.last_time, now.last_time or held.last_time)
            now = now._replace(source_rows=held.rows, last_time=last_time)
        if not now.closed and now.whole and day <= reached and (day < newest or day not in known):
            now = now._replace(whole=False)
            lost += [day] if edge else []
        now = now._replace(
            events=events.get(day, now.events),
            closed=now.closed or day < newest,
            whole=now.whole and day not in doubted,
        )
        if now != ledger.get(day):
            days.append(now)
    return JudgedDays(days, withdrawn, lost)


def lost_alert(days: Collection[date], retention_days: int | None) -> Alert:
    """The alert for the days that `judge` returns as `lost`."""
    setting = "" if retention_days else ", and set retention_days to the days that it keeps"
    return Alert(
        LOST,
        "A purge or a restore may have taken rows of these days before a load counted them.",
        f"Load more often than the source purges{setting}. After a restore, accept this alert.",
        days,
    )


def oldest_day(census: Census) -> date:
    """The oldest day that the source holds, leaving aside stray survivors of its purge."""
    days = list(census.days) or [census.today - SHORTEST_RETENTION]
    start, before, after = days[0], 0, sum(held.rows for held in census.days.values())
    for day, following in pairwise(days):
        before, after = before + census.rows_on(day), after - census.rows_on(day)
        rate = before / (following - start).days
        later_rate = after / max(days[-1] - following + DAY, LONGEST_QUIET).days
        is_apart = following - day > LONGEST_QUIET + DAY and rate < STRAY_SHARE_APART * later_rate
        if is_apart or following - day > LONGEST_OUTAGE:
            start, before = following, 0
    run = [day for day in days if day >= start]
    least = STRAY_SHARE * sum(map(census.rows_on, run)) / len(run)
    return next(day for day in run if census.rows_on(day) >= least)


def last_day_expired(census: Census, retention_days: int | None) -> date:
    """The last day that has rows older than `retention_days`."""
    if not retention_days:
        return date.min
    return day_of(census.clock - timedelta(days=retention_days) + SUMMER_TIME, census.zone)


def last_day_purged(census: Census, ledger: Ledger, retention_days: int | None) -> date:
    """The last day on which a purge of the oldest rows explains a loss."""
    oldest = oldest_day(census.unbounded())
    has_purged = any(stored.events for day, stored in ledger.items() if day < oldest)
    return max(oldest if has_purged else date.min, last_day_expired(census, retention_days))


def is_intact_from(day: date, census: Census, ledger: Ledger, retention_days: int | None) -> bool:
    """Whether the purge has yet to reach a recent day without rows, and nothing was restored."""
    census, edge = census.unbounded(), ledger[max(ledger)]
    # The oldest day held says nothing of the empty days before it.
    purged = min(oldest_day(census), census.today - SHORTEST_RETENTION)
    purged = last_day_expired(census, retention_days) if retention_days else purged
    counted = [stored for stored in ledger.values() if stored.events]
    return purged < day and (edge.day <= purged or not _is_restored(census, edge, counted, purged))


def before_the_clock_ran_ahead(
    census: Census, ledger: Ledger, latest: date
) -> tuple[Ledger, list[date]]:
    """Reopen the days from `latest` on, if only a future date had closed them.

    Returns the ledger, and the empty days removed from it.
    """
    later = [stored for stored in ledger.values() if stored.day > latest]
    ahead = [stored for stored in later if stored.events]
    if not later or (ahead or later)[0].day <= census.today:
        return ledger, []
    empty = [stored for stored in later if not stored.events]
    was_leap = len(empty) > len(ahead) and all(each.whole for each in empty)
    if ahead and ahead[0].closed and not was_leap:
        # The later days hold ordinary traffic, so the clock was right then and is wrong now.
        return ledger, []
    known = {
        day: stored if day < latest else stored._replace(closed=False)
        for day, stored in ledger.items()
        if day <= latest or stored.events
    }
    return known, [stored.day for stored in empty]


def _last_day_reached(census: Census, ledger: Ledger, edge: date | None, reached: date) -> date:
    later = [day for day in census.days if edge and day > edge]
    if not edge or (later and later[0] - edge > LONGEST_OUTAGE):
        return reached
    counted = [stored for stored in ledger.values() if stored.events and stored.day <= edge]
    if _is_spared(census, counted):
        reached = min(reached, edge - DAY)
    if later and _is_restored(census, ledger[edge], counted, reached):
        # The restore may also have removed rows that no load saw, up to where rows resume.
        return next((day for day in later if day >= reached), reached)
    return reached


def _is_spared(census: Census, counted: list[Day]) -> bool:
    """Whether the source shows that its purge has yet to reach the last day counted.

    That day alone is evidence only if it is yesterday or today, and follows an empty day: an
    unordered purge may miss the few rows counted of it so far.
    """
    is_held = [census.rows_on(stored.day) >= stored.events for stored in counted[-2:]]
    if len(counted) > 1 and is_held[0]:
        return counted[-2].whole or is_held[1]
    if not any(is_held) or counted[-1].day < census.today - DAY:
        return False
    last = counted[-1]
    # Its later rows may outnumber those that a purge has taken from its first hours.
    has_its_hours = all(map(ge, census.days[last.day].hours, last.hours))
    return has_its_hours and all(each.day != last.day - DAY for each in counted[-2:])


def _is_restored(census: Census, edge: Day, counted: list[Day], reached: date) -> bool:
    """Whether all rows after some moment are gone. An erasure takes earlier ones as well."""
    held = census.days.get(edge.day)
    if not edge.last_time or (held and held.last_time >= edge.last_time):
        return False
    kept = [stored for stored in counted if stored.day > reached and stored.day in census.days]
    return len(kept) < 2 or census.rows_on(kept[-2].day) >= kept[-2].source_rows
