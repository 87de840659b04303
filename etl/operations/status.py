"""`etl status`: the warehouse's records, checked against the current settings and the sources."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from typing import Any
from zoneinfo import ZoneInfo

from etl.db import sql
from etl.db.warehouse import Warehouse, timezone_of
from etl.errors import EtlError, UsageError
from etl.feeds.table.census_plan import BEFORE_PURGE
from etl.feeds.table.states import LONGEST_QUIET, oldest_day
from etl.operations import timetable
from etl.operations.catalog import SUBJECTS
from etl.operations.digest import mailing
from etl.operations.status_report import STATUS
from etl.reporting.alerts import open_alerts
from etl.reporting.formats import to_json
from etl.reporting.report import Result

SECONDS_TO_ANSWER = 20
Record = dict[str, Any]


def status(
    warehouse: Warehouse,
    sources: Sequence[str] = (),
    *,
    ask: bool = True,
    now: datetime | None = None,
) -> Result:
    """One row per subject and source, and one for any mail. `now` stands in for every clock."""
    with warehouse.reading() as connection:
        zone = timezone_of(connection)
        rows = sql.run(connection, STATUS.statement, now=now, known="[]")
        loaded = {(row.subject, row.source): row.last_success for row in rows if row.last_success}
    jobs = _by_settings(warehouse, zone, loaded)
    known = [job for job in jobs if not sources or job["source"] in sources]

    notes: list[str] = []
    if ask:
        tables = [job for job in known if (job["subject"], job["source"]) in loaded]
        with ThreadPoolExecutor() as pool:
            notes += filter(None, pool.map(lambda job: _ask(warehouse, zone, job, now), tables))

    with warehouse.reading() as connection:
        rows = sql.run(connection, STATUS.statement, now=now, known=to_json(known))
        chosen = [row for row in rows if not sources or row.source in sources]
        notes += open_alerts(connection, sources=sources)
    for source in sources:
        if not any(row.source == source for row in chosen):
            raise UsageError(f'No source "{source}" is in use; `etl status` lists those that are.')
    unloaded = [] if sources else list(_without_loads(warehouse, has_loads=bool(chosen)))
    if not (chosen or unloaded):
        raise EtlError(
            f"Nothing is being loaded, and no source is set in {warehouse.settings.origin}."
        )
    if warehouse.settings.digest.mail and not sources:
        unloaded.append(dict(mailing.status_row(warehouse, now)))
    columns = list(rows.keys())
    return Result(columns, [*chosen, *(list(map(row.get, columns)) for row in unloaded)], notes)


def is_healthy(result: Result) -> bool:
    return not any(row["problem"] for row in result.records())


def _without_loads(warehouse: Warehouse, has_loads: bool) -> Iterator[Record]:
    """The watchers' row, where they are all that there is to monitor. They need no settings."""
    if has_loads and not warehouse.settings.only_watches:
        return
    with warehouse.reading() as connection:
        for subject in SUBJECTS.values():
            if subject.problem and subject.is_in_use(connection, warehouse.settings):
                problem = subject.problem(connection)
                yield {"subject": subject.name, "failed": bool(problem), "problem": problem}


def _by_settings(
    warehouse: Warehouse, zone: ZoneInfo, loaded: dict[tuple[str, str | None], datetime]
) -> Iterator[Record]:
    settings = warehouse.settings
    for each in timetable.expected(settings):
        subject, source = each.subject, each.source
        job: Record = {"subject": subject, "source": source}
        times = timetable.timetable_of(subject, settings, zone)
        if last_success := loaded.get((subject, source)):
            job["next_due"] = due = times.next_due(last_success)
            job["overdue_at"] = due + times.grace
            job["longest_gap"] = times.longest_gap(due)
        if each.retention_days:
            job["retention"] = f"{each.retention_days} days"
        yield job


def _days_between(warehouse: Warehouse, job: Record, now: datetime | None) -> dict[date, int]:
    """The views of the days that say nothing of a source's oldest and newest rows."""
    names = {"subject": job["subject"], "source": job["source"]}
    with warehouse.reading() as connection:
        days = sql.run(connection, "runs/days_between", **names, now=now, margin=BEFORE_PURGE)
        return dict(days.all())


def _ask(warehouse: Warehouse, zone: ZoneInfo, job: Record, now: datetime | None) -> str | None:
    """Add to `job` how far its source's purge has come. Returns a note if something is amiss."""
    subject, name, settings = SUBJECTS[job["subject"]], job["source"], warehouse.settings
    if not (subject.census and subject.sources and name in subject.sources.names(settings)):
        return None
    assumed = _days_between(warehouse, job, now)
    try:
        census = subject.census(settings, name, zone, {}, now, SECONDS_TO_ANSWER, assumed)
    except EtlError as error:
        cause = str(error).partition("; ")[0].rstrip(".")
        return f"{cause}. Its purge is judged by what it held at its last load."
    if census.today > census.bounds.last_day:
        return None
    if not (census := census.unbounded()).days:
        return f"Source {job['source']} has no rows to count."
    job["oldest_held"] = census.days[oldest_day(census)].first_time
    job["asked_at"] = census.clock.astimezone(UTC)
    if census.clock - census.days[max(census.days)].last_time > LONGEST_QUIET:
        # Loads of a stale copy succeed, while the real rows may be purged elsewhere.
        return (
            f"Source {job['source']} has no row after {max(census.days)}; check that the "
            "application still writes to it, and that it is not a standby that has stopped."
        )
    return None
