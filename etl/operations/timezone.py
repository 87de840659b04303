"""Keep every stored day in one time zone."""

from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.config.values import zone_name
from etl.db import locks, sql
from etl.db.warehouse import timezone_of
from etl.errors import UsageError
from etl.operations.catalog import SUBJECTS
from etl.operations.reload import Reload
from etl.operations.runs import Runner
from etl.subjects.subject import Job, Outcome, Work

# Only subjects that store days are locked. The remote job takes the lock of usage after its own, so
# waiting for that job would hold up the counts and then deadlock.
WITH_DAYS = [subject for subject in SUBJECTS.values() if subject.sources or subject.verify_zone]
SET_ZONE = "update warehouse.identity set timezone = :timezone"


def settle(runner: Runner) -> ZoneInfo | None:
    """Refuse settings whose zone differs from the stored days'. Returns the zone if no day is
    stored.

    Until then the zone follows the settings, so a failed first load fixes nothing.
    """
    with runner.warehouse.writing() as connection:
        return settle_in(connection, runner.warehouse.settings.timezone)


def settle_in(connection: Connection, wanted: str | None) -> ZoneInfo | None:
    zone = timezone_of(connection)
    if differs := wanted not in (None, zone.key):
        for subject in WITH_DAYS:
            locks.take(connection, subject.name)
    if not sql.run(connection, "feeds/has_days").scalar_one():
        if differs:
            sql.run_text(connection, SET_ZONE, timezone=wanted)
        return timezone_of(connection)
    if differs:
        raise UsageError(
            f"The settings say {wanted}, but the stored days were cut in {zone}, and a day's count "
            "cannot be split afterwards; set the zone back, or run "
            f"`etl reload --timezone {wanted}` while the sources still hold every stored day."
        )
    return None


def named(option: str) -> ZoneInfo:
    try:
        return ZoneInfo(zone_name(option))
    except ValueError as error:
        raise UsageError(f"--timezone: {error}.") from None


def change(runner: Runner, zone: ZoneInfo) -> Outcome:
    """Count every subject's days again in `zone`, all or nothing."""

    def recount_all(work: Work) -> Outcome:
        for subject in WITH_DAYS:
            locks.take(work.connection, subject.name)
            if subject.verify_zone:
                subject.verify_zone(work, zone)
            if subject.sources:
                Reload(subject.name, subject.sources).change_zone(work, zone)
        sql.run_text(work.connection, SET_ZONE, timezone=zone.key)
        outcome = Outcome(f"days are now cut in {zone}")
        if work.settings.timezone not in (None, zone.key):
            outcome.warnings.append(f'Now set timezone = "{zone}", or loads will be refused.')
        return outcome

    return runner.run(Job(WITH_DAYS[0].name, None, recount_all))
