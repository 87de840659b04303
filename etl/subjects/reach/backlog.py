"""Alert on reports that no load has counted, and expire their addresses, whatever the settings."""

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds import alerts
from etl.feeds.alerts import Alert
from etl.subjects.reach import NAME
from etl.subjects.subject import Job, Outcome, Work
from etl.words import counted

KIND = "inbox"
DAYS_AN_ADDRESS_IS_KEPT = 7


def jobs(connection: Connection) -> list[Job]:
    is_due = sql.run(connection, "reach/has_backlog", subject=NAME, kind=KIND).scalar_one()
    return [Job(NAME, None, _look_after)] if is_due else []


def _look_after(work: Work) -> Outcome:
    connection = work.connection
    # Only the address goes. The report stays, to be counted.
    statement = """update warehouse.reach_inbox set address = null
    where address is not null and received_at < now() - make_interval(days => :days)"""
    expired = sql.run_text(connection, statement, days=DAYS_AN_ADDRESS_IS_KEPT).rowcount
    backlog = sql.run_text(connection, "select * from report.reach_backlog").one()
    found = []
    if backlog.late_reports:
        message = (
            f"The inbox holds {counted(backlog.late_reports, 'report')} that no load has counted "
            f"in over an hour. After {DAYS_AN_ADDRESS_IS_KEPT} days a report loses its address, "
            "and will count under an unknown place."
        )
        remedy = (
            "Run `etl load --only reach`, which says what is in the way."
            if work.settings.reach
            else "Give the loader the collector's [reach] settings, and load again."
        )
        since = backlog.oldest_received_at.astimezone(work.zone).date()
        found.append(Alert(KIND, message, remedy, since=since))
    alerts.replace(connection, NAME, None, [KIND], found)
    summary = f"{counted(backlog.late_reports, 'report')} left in the inbox"
    return Outcome(f"{summary}, the addresses of {expired:,} removed" if expired else summary)
