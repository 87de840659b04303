"""Take a load's census: of only some days where that is safe and cheaper, or else of all."""

from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import census_plan
from etl.feeds.table.census import Census
from etl.feeds.table.evidence import Evidence, rows_lost
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import Work
from etl.subjects.usage import backfill_hints, redefinition
from etl.subjects.usage.segments.column_check import ColumnCheck, check_column, checked_column
from etl.subjects.usage.segments.table import days_with_other_segments


def take(
    work: Work, log: ViewLog, known: Source | None, stored: Ledger, evidence: Evidence
) -> tuple[Census, ColumnCheck]:
    """The census, and the check of the segment column on the days that it read."""
    connection = work.connection
    if known and (census := _of_a_share(work, log, known, stored, evidence)):
        check = check_column(connection, log, census)
        # A renamed segment has its new name on the skipped days too, so all must be read.
        if not days_with_other_segments(connection, known, stored, census, check):
            return census, check
    census = log.census(work.zone, stored)
    return census, check_column(connection, log, census)


def _of_a_share(
    work: Work, log: ViewLog, known: Source, stored: Ledger, evidence: Evidence
) -> Census | None:
    if work.reconciles or _has_changed(work, log, known):
        return None
    empty = Census(log.clock, work.zone, bounds=log.source)
    share = census_plan.plan(empty, stored, evidence.census_on, log.source.retention_days)
    if not (share and log.is_worth_skipping(work.zone, share.skipped)):
        return None
    if not (skipped := share.skipped - evidence.days_maybe_written(share.skipped, stored)):
        return None
    census = share._replace(skipped=skipped).complete(log.census(work.zone, stored, skipped))
    return census if census and evidence.covers(census, rows_lost(census, stored, {})) else None


def _has_changed(work: Work, log: ViewLog, known: Source) -> bool:
    """Whether the source's settings have changed in a way that affects every day."""
    connection, settings = work.connection, log.source
    return (
        redefinition.is_confirmed(connection, known.name)
        or backfill_hints.have_changed(connection, known.id, settings)
        or checked_column(connection, known.name) != settings.segment_column
    )
