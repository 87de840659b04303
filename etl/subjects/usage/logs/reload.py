"""Count a log's days again from its files, under the settings now in force.

The files are read afresh into a scratch source, by the same code as any load. The scratch facts
replace each day for which they hold every request. The files' positions do not change.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date

from etl.config.sources import LogSource
from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.ledger import Day
from etl.subjects.subject import Loss, Outcome, Work
from etl.subjects.usage import LOGS_ADDRESS, NAME, agents, facts, overlap
from etl.subjects.usage.logs import bounds
from etl.subjects.usage.logs.adoption import adopt
from etl.subjects.usage.logs.load import load
from etl.subjects.usage.merge_sources import follow_facts, move_views
from etl.subjects.usage.rollups import roll_up
from etl.words import counted, span

# No source in the settings can have this name.
SCRATCH = "(reload)"


def reload(name: str, work: Work, first: date, last: date) -> tuple[list[Loss], Outcome]:
    connection, source = work.connection, work.settings.log_sources()[name]
    adopt(work, name, source)
    known = sources.require(connection, NAME, name)
    source_id = known.id
    # Load first, before and after the fresh reading: a line that it counts must lie behind the
    # positions, or the next load would count it again.
    _catch_up(work, name, source)
    with _read_afresh(work, source_id, source) as fresh_id:
        growing = _catch_up(work, name, source)
        ids = {"source_id": source_id, "fresh_id": fresh_id}
        stored, fresh = (ledger.read(connection, each) for each in ids.values())
        held = sql.run(connection, "usage/days_held_by_files", **ids, timezone=work.zone.key)
        asked = [day for day in stored if first <= day <= last]
        days = sorted(set(held.scalars()).intersection(asked).difference(growing))
        of_agents, of_segments = (
            Counter[date](
                dict(sql.run(connection, f"{folder}/stored_losses", **ids, days=days).all())
            )
            for folder in ("usage", "segments")
        )
        losses = [
            Loss(name, day, stored[day].events, fresh.get(day, Day(day)).events, lost)
            for day, lost in sorted((of_agents | of_segments).items())
        ]
        facts.clear(connection, source_id, days)
        move_views(connection, fresh_id, source_id, days)
        sql.run(connection, "feeds/files/clear_unsure_days", **ids, days=days)
    follow_facts(connection, source_id, days, source.count)
    bounds.count_again(connection, source_id, source, days)
    roll_up(connection, source_id, days)
    agents.drop_unused(connection)
    if known.confirmed:
        # Catching up has used up the confirmation.
        sources.confirm(connection, NAME, name, LOGS_ADDRESS)
    gained = {day: fresh[day].events - stored[day].events for day in days if day in fresh}
    overlap.verify(work, name, +Counter(gained))
    # One more load brings the days' states and alerts up to date.
    _catch_up(work, name, source)

    kept = [day for day in asked if day not in days and stored[day].events]
    was, now = (sum(each[day].events for day in days if day in each) for each in (stored, fresh))
    summary = f"{span(days)} reloaded: {counted(was, 'view')} before, {now:,} now" if days else None
    warnings = list(_reasons(kept, growing))
    return losses, Outcome(summary or "no day reloaded", now - was, days, warnings)


def _catch_up(work: Work, name: str, source: LogSource) -> Collection[date]:
    """Load what is new, and return the days that it changed."""
    outcome = load(work, name, source, even_if_retired=True)
    if outcome.failure:
        raise EtlError(f"{outcome.failure} Nothing was reloaded.")
    return outcome.days


@contextmanager
def _read_afresh(work: Work, source_id: int, source: LogSource) -> Iterator[int]:
    """Yields the id of a source that has counted the files from their first lines."""
    connection = work.connection
    others = sources.known(connection, NAME).values()
    fresh_id = sources.register(connection, NAME, SCRATCH, LOGS_ADDRESS)
    for other in others:
        sources.set_distinct(connection, fresh_id, other.id)
    # Files are looked up by their heads, so flipping a bit hides the real source's from this load.
    flip = "update warehouse.files set head = set_bit(head, 0, 1 - get_bit(head, 0))"
    sql.run_text(connection, f"{flip} where source_id = :id", id=source_id)
    # The days of a refused file lack lines, and so are not replaced.
    load(work, SCRATCH, source)
    both = [source_id, fresh_id]
    sql.run_text(connection, f"{flip} where source_id = any(:ids)", ids=both)
    yield fresh_id
    sources.delete(connection, NAME, SCRATCH)


def _reasons(kept: Collection[date], growing: Collection[date]) -> Iterator[str]:
    if days := [day for day in kept if day in growing]:
        yield f"Not reloaded, since lines are still being written: {span(days)}."
    if days := [day for day in kept if day not in growing]:
        yield f"Not reloaded, since the files no longer hold every line: {span(days)}."
