"""Read all that a load needs from one snapshot of a view log, and stage its counts."""

from datetime import date
from typing import NamedTuple

from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import shutdown
from etl.feeds.table.census import Census, TimeRange, days_to_recount, time_ranges_of
from etl.feeds.table.evidence import Evidence, LastCensus, rows_lost
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.subject import Work
from etl.subjects.usage import facts, first_count, moving_times, overlap, redefinition, table_census
from etl.subjects.usage.recount import recount
from etl.subjects.usage.segments.table import Segments, read_segments
from etl.words import counted


class SourceCounts(NamedTuple):
    address: str
    relatives: list[str]
    census: Census
    time_ranges: list[TimeRange]
    staged: facts.Staged
    segments: Segments
    # Set if the definition has changed: the stored days after this one must be compared.
    compare_after: date | None
    suspects: moving_times.Suspects
    shutdown: shutdown.Shutdown
    for_next_load: LastCensus


def read(work: Work, name: str, known: Source | None, stored: Ledger) -> SourceCounts:
    connection, settings = work.connection, work.settings.table_sources()[name]
    with open_view_log(name, settings, work.now) as log:
        moving_times.verify_before_reading(connection, known, stored, log)
        work.progress("taking the census")
        relatives = overlap.relatives_of(work, log)
        evidence, compare_after = Evidence.of(connection, known, log, work.zone), None
        if not known and first_count.is_possible(log):
            census, time_ranges, staged = first_count.read(connection, log, work.zone)
            segments = Segments(connection)
        else:
            census, check = table_census.take(work, known, stored, evidence)
            is_redefined = known and redefinition.verify_move(known, log, stored, census)
            if is_redefined or redefinition.is_confirmed(connection, name):
                compare_after = redefinition.last_purged(log, stored, census)
            wanted = list(census.days) if compare_after else days_to_recount(census, stored)
            time_ranges = time_ranges_of(wanted, census, stored)
            work.progress(f"recounting {counted(len(wanted), 'day')}")
            segments = read_segments(connection, log, census, known, stored, time_ranges, check)
            found = recount(log, census, time_ranges, with_segments=bool(segments.check.column))
            staged = facts.stage(connection, [each.day for each in time_ranges], found)
            segments.keep_snapshot(time_ranges)
        totals = zip(time_ranges, staged.totals, strict=True)
        kept = {each.day: rows for each, rows in totals if each.counted_before}
        lost = rows_lost(census, stored, kept)
        followed = shutdown.follow(evidence, census, stored, bool(lost))
        noted = evidence.for_next_load(census, lost)
        noted.watched_until = followed.for_next_load
        return SourceCounts(
            log.address,
            relatives,
            census,
            time_ranges,
            staged,
            segments,
            compare_after,
            moving_times.examine(evidence, census, stored, lost, kept),
            followed,
            noted,
        )
