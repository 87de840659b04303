"""Run a job as its subject's only writer, and record how it went, even if it is killed."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from etl.db import locks, sql
from etl.db.connections import without_database_text
from etl.db.warehouse import Warehouse, timezone_of
from etl.errors import EtlError
from etl.operations import timetable
from etl.operations.catalog import SUBJECTS
from etl.subjects.subject import Job, Outcome, Progress, RememberedError, Subject, Work


@dataclass(frozen=True)
class Run:
    job: Job
    result: Outcome | EtlError


@dataclass(frozen=True)
class Runner:
    warehouse: Warehouse
    # As in `report.loads`: load, reload, enrich ...
    command: str
    progress: Progress = lambda _: None
    now: datetime | None = None

    @contextmanager
    def work(self, subject: str, label: str | None = None) -> Iterator[Work]:
        """A transaction that holds the subject's lock."""

        def progress(step: str) -> None:
            self.progress(f"{label or subject}: {step}")

        with self.warehouse.writing() as connection:
            locks.take(connection, subject, lambda: progress("waiting for another load"))
            SUBJECTS.get(subject, Subject).prepare(connection)
            zone = timezone_of(connection)
            yield Work(connection, self.warehouse, zone, progress, self.now)

    def attempt(self, job: Job) -> Run:
        """Run a job. Its failure is returned, so that the next job still runs."""
        try:
            return Run(job, self.run(job))
        except Exception as error:
            return Run(job, explain(error, job.source or job.subject))

    def run(self, job: Job) -> Outcome:
        """Run a job in one transaction, together with the record of its success."""
        run_id = None
        try:
            with self.work(job.step or job.subject, job.source) as work:
                run_id = self._record_start(job, work.connection)
                times = timetable.timetable_of(job.subject, work.settings, work.zone)
                outcome = job.run(work)
                sql.run(
                    work.connection,
                    "runs/succeed",
                    id=run_id,
                    now=self.now,
                    message=outcome.summary,
                    added=outcome.added,
                    days_changed=len(outcome.days),
                    oldest_held=outcome.oldest_held,
                    warnings=outcome.warnings,
                    **self._next_load(times),
                )
            return outcome
        except Exception as error:
            self._record_failure(job, run_id, error)
            raise

    @contextmanager
    def preparing(self, jobs: Sequence[Job]) -> Iterator[None]:
        """Wrap a step that comes before all of `jobs`. Its failure is recorded as theirs."""
        try:
            yield
        except Exception as error:
            for job in jobs:
                self._record_failure(job, None, error)
            raise

    def _record_start(self, job: Job, working: Connection | None = None) -> int:
        """Commit the run's row separately, naming the transaction that shows it to be alive."""
        query = "select pg_current_xact_id()::text"
        transaction = sql.run_text(working, query).scalar_one() if working else None
        with self.warehouse.writing() as connection:
            if self.command == "load" and not job.is_ad_hoc:
                jobs = [*timetable.expected(self.warehouse.settings), job]
                subjects, sources = [each.subject for each in jobs], [each.source for each in jobs]
                locks.take(connection, "expected jobs")
                sql.run(connection, "runs/expect", subjects=subjects, sources=sources)
            run_id: int = sql.run(
                connection,
                "runs/start",
                transaction_id=transaction,
                now=self.now,
                command=self.command,
                subject=job.subject,
                source=job.source,
            ).scalar_one()
        return run_id

    def _next_load(self, times: timetable.Timetable) -> dict[str, datetime | None]:
        if self.command != "load":
            return {"next_due": None, "overdue_at": None}
        due = times.next_due(self.now or datetime.now(UTC))
        return {"next_due": due, "overdue_at": due + times.grace}

    def _record_failure(self, job: Job, run_id: int | None, error: Exception) -> None:
        # Drop the database's own text: every reader of the warehouse can see this message.
        message = without_database_text(str(explain(error, job.source or job.subject)), error)
        # If the warehouse is what failed, the run stays unfinished and shows as killed.
        with suppress(EtlError):
            run_id = run_id or self._record_start(job)
            with self.warehouse.writing() as connection:
                sql.run(connection, "runs/fail", id=run_id, now=self.now, message=message)
                if isinstance(error, RememberedError):
                    error.note(connection)


def explain(error: Exception, label: str) -> EtlError:
    """The error as it may be shown. Only our own messages are known to hold no secret."""
    if isinstance(error, EtlError):
        return error
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__][-3:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[::-1])
    crash = EtlError(f"Work on {label} crashed with {type(error).__name__} at {places}.")
    crash.__cause__ = error
    return crash
