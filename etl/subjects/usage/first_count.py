"""A first load wants every day, so one pass over a table gives both its census and its counts."""

from collections.abc import Iterator
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.feeds.calendar import DAY, TICK, day_of, days_from, start_of
from etl.feeds.table import slices, snapshot, time_bins
from etl.feeds.table.census import Census, CensusRow, TimeRange, whole_day
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.usage import facts
from etl.subjects.usage.recount import in_slices, recount

# The days must be listed before the table is read. Any older ones take a second pass.
LISTED = 5 * 366 * DAY


def is_possible(log: ViewLog) -> bool:
    """Citus has no grouping sets, and segments may be read only after the census and a check."""
    with snapshot.reading(log.name):
        return not log.source.segment_column and slices.has_pages(
            log.connection, log.table.identifier
        )


def read(
    warehouse: Connection, log: ViewLog, zone: ZoneInfo
) -> tuple[Census, list[TimeRange], facts.Staged]:
    """The census, and the counts staged for each of the time ranges."""
    today, end = day_of(log.clock, zone), log.clock + TICK
    days = [day for day in days_from(today - LISTED, today) if log.source.counts(day)]
    time_ranges = [
        TimeRange(day, start_of(day, zone), min(start_of(day + DAY, zone), end)) for day in days
    ]
    edges = [*(each.start for each in time_ranges), *(each.end for each in time_ranges[-1:])]
    bins: list[CensusRow] = []

    def counts() -> Iterator[facts.AgentCounts]:
        values = {"bin": time_bins.expression(log.connection, zone, end), "edges": edges}
        with snapshot.reading(log.name):
            plan = slices.plan_slices(log.connection, log.table.identifier)
        rows = in_slices(log, zone, "usage/first_count", plan, days=len(days), **values)
        for agent, parts, views, row_count, *more in rows:
            if row_count:
                bins.append(CensusRow(row_count, *more))
            else:
                yield facts.AgentCounts(log.text(agent), parts, views)

    facts.stage(warehouse, days, counts())
    census = Census(log.clock, zone).filled(bins).within(log.source)
    older = [whole_day(day, held) for day, held in census.days.items() if day < today - LISTED]
    if older:
        facts.stage_more(warehouse, recount(log, census, older, first_part=len(days) + 1))
        time_ranges += older
    return census, time_ranges, facts.Staged(warehouse, [each.day for each in time_ranges])
