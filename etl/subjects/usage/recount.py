"""Count a view log's rows by agent, on the source."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from psycopg.sql import SQL

from etl.db import sql
from etl.feeds.table import slices, snapshot
from etl.feeds.table.census import Census, TimeRange
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.usage.facts import LONGEST_AGENT, AgentCounts


def recount(
    log: ViewLog,
    census: Census,
    time_ranges: Sequence[TimeRange],
    *,
    with_segments: bool = False,
    first_part: int = 1,
) -> Iterator[AgentCounts]:
    """Each agent's views in `time_ranges`, which must be in order of time."""
    if not time_ranges:
        return
    edges = [edge for time_range in time_ranges for edge in (time_range.start, time_range.end)]
    values = {
        "edges": edges,
        "first_edge": edges[0],
        "last_edge": edges[-1],
        "first_part": first_part,
        "has_gaps": _has_gaps(census, time_ranges),
        "segment": log.segment if with_segments else SQL("null::text"),
    }
    with snapshot.reading(log.name):
        plan = _plan(log, census, time_ranges)
    for agent, parts, views, segment in in_slices(
        log, census.zone, "usage/recount", plan, **values
    ):
        yield AgentCounts(log.text(agent), parts, views, segment and log.text(segment))


def in_slices(
    log: ViewLog, zone: ZoneInfo, statement: str, plan: slices.Plan, **values: object
) -> Iterator[tuple[Any, ...]]:
    """The rows of a statement that reads the union of its `_slice.sql`, for each part of `plan`."""
    statements, side_by_side = plan
    # The planner expects few rows and would sort them, which takes twice as long.
    with (
        snapshot.reading(log.name),
        sql.configured(log.connection, enable_sort="off", **side_by_side),
    ):
        for conditions in statements:
            union = sql.Union(f"{statement}_slice", [{"slice": each} for each in conditions])
            yield from log.stream(
                statement, zone, slices=union, longest_agent=LONGEST_AGENT, **values
            )


def _has_gaps(census: Census, time_ranges: Sequence[TimeRange]) -> bool:
    """Whether a day with rows lies between the wanted ones, which the ranges cover whole."""
    wanted = {each.day for each in time_ranges}
    first, last = min(wanted), max(wanted)
    return any(first < day < last for day in census.days.keys() - wanted)


def _plan(log: ViewLog, census: Census, time_ranges: Sequence[TimeRange]) -> slices.Plan:
    """If the census skipped days, the source finds rows fast by time. Otherwise, slice by pages."""
    if not census.skipped:
        first_page = census.first_page_of(time_ranges)
        return slices.plan_slices(log.connection, log.table.identifier, first_page)
    runs = _runs_of_days(census, time_ranges)
    conditions = [log.between(census.zone, run[0].start, run[-1].end) for run in runs]
    return slices.in_statements(log.connection, conditions)


def _runs_of_days(census: Census, time_ranges: Sequence[TimeRange]) -> list[list[TimeRange]]:
    """Group the time ranges into runs of similar size, none of which spans an unwanted day."""
    total = sum(map(census.rows_on, {each.day for each in time_ranges}))
    most = min(total / slices.MOST_WORKERS, slices.ROWS_IN_A_SLICE)
    numbers = {day: number for number, day in enumerate(census.days)}
    runs, rows = [[time_ranges[0]]], 0
    for before, time_range in pairwise(time_ranges):
        if step := numbers[time_range.day] - numbers[before.day]:
            rows += census.rows_on(before.day)
            if step > 1 or rows >= most:
                runs.append([])
                rows = 0
        runs[-1].append(time_range)
    return runs
