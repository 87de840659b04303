"""Take a load's census: of only some days where that is safe and cheaper, or else of all.

With a key, a load reads each old day that has a row with a new key. Without one, the days that it
reads must account for every insert and delete that the server has counted.
"""

from collections.abc import Mapping
from datetime import date

from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import census_plan, states
from etl.feeds.table.census import Census
from etl.feeds.table.evidence import Balance, Evidence, rows_lost
from etl.subjects.subject import Work
from etl.subjects.usage import backfill_hints, redefinition
from etl.subjects.usage.segments.column_check import ColumnCheck, check_column, checked_column
from etl.subjects.usage.segments.table import days_with_other_segments


def take(
    work: Work, known: Source | None, stored: Ledger, evidence: Evidence
) -> tuple[Census, ColumnCheck]:
    """The census, and the check of the segment column on the days that it read."""
    connection, log = work.connection, evidence.log
    if known and (census := _of_some_days(work, known, stored, evidence)):
        check = check_column(connection, log, census)
        # A renamed segment has its new name on the skipped days too, so all must be read.
        if not days_with_other_segments(connection, known, stored, census, check):
            return census, check
    census = log.census(work.zone, stored)
    return census, check_column(connection, log, census)


def purged_unread(
    evidence: Evidence, census: Census, stored: Ledger, lost: Mapping[date, int]
) -> list[date]:
    """The days that the last load skipped, if a purge has since taken more rows than they had.

    The lag of the counters can hide a few back-dated rows on such days.
    """
    if not (evidence.last and evidence.is_plain):
        return []
    purged = states.last_day_purged(census, stored, evidence.log.source.retention_days)
    days = [day for day in evidence.last.skipped if day in lost and day <= purged]
    if not days:
        return []
    if not (balance := evidence.balance(census, lost, lambda now: now.gone_without_delete > 0)):
        return []
    # An unknown row was also an unexplained insert, unlike a purge that was tried and rolled back.
    most_unknown = _most_lag(census) - balance.came_without_insert
    return days if 0 < -balance.gone_without_delete <= most_unknown else []


def _of_some_days(work: Work, known: Source, stored: Ledger, evidence: Evidence) -> Census | None:
    log, key = evidence.log, evidence.key
    if work.reconciles or not (key or evidence.writes) or _has_changed(work, known, evidence):
        return None
    empty = Census(log.clock, work.zone, bounds=log.source)
    plan = census_plan.plan(empty, stored, evidence.census_on, log.source.retention_days)
    if not (plan and log.is_worth_skipping(work.zone, plan.skipped)):
        return None
    if key:
        plan = plan._replace(skipped=plan.skipped - key.days_with_new_rows(plan.skipped, stored))
    if not (
        plan.skipped and (census := plan.complete(log.census(work.zone, stored, plan.skipped)))
    ):
        return None
    balance = evidence.balance(census, rows_lost(census, stored, {}))
    is_enough = _keys_add_up if key else _counters_add_up
    return census if is_enough(evidence, census, balance) else None


def _keys_add_up(evidence: Evidence, census: Census, balance: Balance | None) -> bool:
    # Rows that are inserted with old keys of their own show only in the counters.
    if balance and evidence.is_plain and -balance.came_without_insert > _most_lag(census):
        return False
    # A row that has moved may have come from a skipped day.
    redated = evidence.redated_rows()
    return not (redated and redated.at_most)


def _counters_add_up(evidence: Evidence, census: Census, balance: Balance | None) -> bool:
    if not balance:
        return False
    # More new rows than inserts are lag, unless an update or a query may have brought them.
    lag = _most_lag(census) if evidence.is_plain and not balance.updates else 0
    return 0 <= balance.came_without_insert <= lag and balance.gone_without_delete >= 0


def _most_lag(census: Census) -> int:
    """A generous bound on the inserts that the counters have yet to show."""
    today = census.days.get(census.today)
    return sum(today.hours[-2:]) if today else 0


def _has_changed(work: Work, known: Source, evidence: Evidence) -> bool:
    """Whether the source's settings have changed in a way that affects every day."""
    connection, settings = work.connection, evidence.log.source
    return (
        redefinition.is_confirmed(connection, known.name)
        or backfill_hints.have_changed(connection, known.id, settings)
        or checked_column(connection, known.name) != settings.segment_column
    )
