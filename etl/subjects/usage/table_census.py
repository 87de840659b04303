"""Take a load's census: of only some days where that is safe and cheaper, or else of all.

With a key, a load reads each old day that has a row with a new key. Without one, the source must be
at rest, and the days read must account for every insert and delete that the server has counted.
"""

from datetime import timedelta

from etl.feeds.calendar import DAY
from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import census_plan, counters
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
    # Rows that are inserted with old keys of their own show only in the counters, beyond their lag.
    most_lag = sum(census.days[census.today].hours[-2:]) if census.today in census.days else 0
    if balance and evidence.is_plain and -balance.came_without_insert > most_lag:
        return False
    # A row that has moved may have come from a skipped day.
    redated = evidence.redated_rows(census)
    return not (redated and redated.at_most)


def _counters_add_up(evidence: Evidence, census: Census, balance: Balance | None) -> bool:
    if not balance or balance.came_without_insert or balance.gone_without_delete < 0:
        return False
    # New rows that the counters have yet to show would hide as many back-dated ones.
    is_date = evidence.log.time_column.type_name == "date"
    lag = DAY if is_date else timedelta(seconds=counters.LONGEST_LAG)
    newest = max(held.last_time for held in census.unbounded().days.values())
    return newest + lag <= census.clock and not balance.counters.may_be_held_back


def _has_changed(work: Work, known: Source, evidence: Evidence) -> bool:
    """Whether the source's settings have changed in a way that affects every day."""
    connection, settings = work.connection, evidence.log.source
    return (
        redefinition.is_confirmed(connection, known.name)
        or backfill_hints.have_changed(connection, known.id, settings)
        or checked_column(connection, known.name) != settings.segment_column
    )
