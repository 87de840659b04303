"""When a table's `hints` are set or changed, give them to the days that it still holds whole.

Such a day is counted again, and is replaced only if each string has as many views as before, and
no fewer with hints or a segment.
"""

from datetime import date

from sqlalchemy import Connection

from etl.config.sources import TableSource
from etl.db import sql
from etl.feeds import ledger
from etl.feeds.table import snapshot
from etl.feeds.table.census import Census, whole_day
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.subject import Work
from etl.subjects.usage import facts
from etl.subjects.usage.recount import recount
from etl.subjects.usage.segments import store as segments


def have_changed(connection: Connection, source_id: int, settings: TableSource) -> bool:
    query = "select hint_columns is distinct from :columns from warehouse.sources where id = :id"
    return bool(sql.run_text(connection, query, id=source_id, columns=_columns(settings)).scalar())


def _columns(settings: TableSource) -> str | None:
    return settings.hints.model_dump_json() if settings.hints else None


def fill_in(
    work: Work, name: str, source_id: int, census: Census, *, is_new: bool, with_segments: bool
) -> list[date]:
    """Backfill hints, after the load has stored its facts and ledger. Returns the days replaced."""
    connection, settings = work.connection, work.settings.table_sources()[name]
    if not have_changed(connection, source_id, settings):
        return []
    update = "update warehouse.sources set hint_columns = :columns where id = :id"
    sql.run_text(connection, update, id=source_id, columns=_columns(settings))
    if is_new or not settings.hints:
        return []
    stored = ledger.read(connection, source_id)
    days = [
        day
        for day, held in census.days.items()
        if day in stored and held.rows == stored[day].events
    ]
    time_ranges = [whole_day(day, census.days[day]) for day in days]

    def count_again() -> facts.Staged:
        with open_view_log(name, settings, work.now) as log:
            return facts.stage(
                connection, days, recount(log, census, time_ranges, with_segments=with_segments)
            )

    work.progress("filling in the hints")
    staged = snapshot.with_retries(connection, count_again)
    losing = {*staged.losses(source_id, days)}
    losing.update(segments.losses(connection, source_id, days, days))
    chosen = [
        views == stored[day].events and day not in losing
        for day, views in zip(days, staged.totals, strict=True)
    ]
    if not facts.has_hints(connection) or not any(chosen):
        return []
    whole = [day for day, is_whole in zip(days, chosen, strict=True) if is_whole]
    staged.store(source_id, chosen, whole)
    sql.run(connection, "segments/note_for_people", source_id=source_id, days=whole)
    return whole
