"""The subject `online`. Watchers and trackers write its data, so a load only does upkeep."""

from sqlalchemy import Connection

from etl.config import Settings
from etl.db import sql
from etl.subjects.online import NAME, now, reports
from etl.subjects.subject import Job, Outcome, Subject, Work
from etl.words import counted


def _upkeep(connection: Connection) -> list[Job]:
    """A job to delete expired hashes. Each write does that too, but the last leaves its own."""
    has_leftovers = sql.run(connection, "online/has_leftovers").scalar_one()
    return [Job(NAME, None, _forget)] if has_leftovers else []


def _forget(work: Work) -> Outcome:
    forgotten = sql.run(work.connection, "online/forget_expired").rowcount
    return Outcome(f"forgot {counted(forgotten, 'expired sighting')}")


def _is_in_use(connection: Connection, settings: Settings) -> bool:
    is_watched = sql.run_text(connection, "select exists (select from report.online_days)")
    return bool(settings.online.paths or is_watched.scalar_one())


def _problem(connection: Connection) -> str | None:
    try:
        online = now.stored(connection)
    except now.NotReportingError as error:
        return str(error)
    return None if online.is_whole else online.notes[0]


SUBJECT = Subject(
    NAME, lambda _: (), reports.REPORTS, is_in_use=_is_in_use, upkeep=_upkeep, problem=_problem
)
