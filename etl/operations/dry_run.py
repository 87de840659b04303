"""Run jobs in a transaction that is rolled back, to show what they would store."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from etl.config import Settings
from etl.config.settings import WarehouseSettings
from etl.db import embedded, locks, schema, sql
from etl.db.connections import explained
from etl.db.warehouse import Warehouse, connect, embedded_home, timezone_of
from etl.errors import EtlError, UsageError
from etl.operations import timezone
from etl.operations.catalog import SUBJECTS, sources_of
from etl.operations.runs import Run, explain
from etl.reporting.alerts import open_alerts
from etl.reporting.report import Result
from etl.subjects.subject import Job, Progress, Work


class DryRunJob(NamedTuple):
    run: Run
    results: Sequence[Result] = ()


class DryRun(NamedTuple):
    jobs: list[DryRunJob]
    # The alerts that would be open afterwards.
    alerts: list[str]


def dry_run_jobs(jobs: Sequence[Job]) -> list[Job]:
    """The jobs that can be rolled back. Others call services or empty an inbox."""
    if chosen := [job for job in jobs if SUBJECTS[job.subject].sources]:
        return chosen
    raise UsageError("--dry-run tries only sources and metrics, and this load has none.")


def run_and_roll_back(
    settings: Settings, jobs: Sequence[Job], progress: Progress, days_shown: int
) -> DryRun:
    """Run the jobs and keep nothing: not even the schema, the zone or a record of the runs."""
    with _warehouse(settings) as warehouse, warehouse.writing() as connection:
        schema.upgrade(connection, settings, create=True)
        timezone.settle_in(connection, settings.timezone)
        for name in dict.fromkeys(job.subject for job in jobs):
            locks.take(connection, name, lambda: progress("waiting for another load"))
            SUBJECTS[name].prepare(connection)
        work = Work(connection, warehouse, timezone_of(connection), progress)
        tried = [each for job in jobs for each in _try_job(work, job, days_shown)]
        alerts = open_alerts(connection, sources=[job.source for job in jobs if job.source])
        connection.rollback()
    return DryRun(tried, alerts)


@contextmanager
def _warehouse(settings: Settings) -> Iterator[Warehouse]:
    """An embedded warehouse that does not exist yet is made in a temporary folder."""
    with ExitStack() as stack:
        if not (settings.warehouse.url or embedded.exists(embedded_home(settings))):
            home = stack.enter_context(TemporaryDirectory(prefix="etl-dry-run-"))
            temporary = WarehouseSettings(home=Path(home))
            settings = settings.model_copy(update={"warehouse": temporary})
        yield stack.enter_context(connect(settings, create=True))


def _try_job(work: Work, job: Job, days_shown: int) -> list[DryRunJob]:
    try:
        with explained("Writing to the warehouse failed"), work.connection.begin_nested():
            outcome, show = job.run(work), sources_of(job.subject).dry_run_results
            results = list(show(work.connection, job.source, outcome.days, days_shown))
            # A commit would have dropped the temporary tables, and the next job makes its own.
            sql.run_text(work.connection, "discard temporary")
    except Exception as error:
        return [DryRunJob(Run(job, explain(error, job.source or job.subject)))]
    failed = [DryRunJob(Run(job, EtlError(outcome.failure)))] if outcome.failure else []
    return [DryRunJob(Run(job, outcome), [each for each in results if each.rows]), *failed]
