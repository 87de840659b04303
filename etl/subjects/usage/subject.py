"""The jobs and reports of usage."""

from functools import partial

from etl.config import Settings
from etl.db import citus
from etl.subjects.subject import WEEKLY, Job, Outcome, Subject, Work
from etl.subjects.usage import (
    NAME,
    UNNAMED_LOGS,
    agents,
    reports,
    sources,
    table_load,
    unknown,
    unmasked,
)
from etl.subjects.usage.imports.zone import refuse_other_zone
from etl.subjects.usage.merge_sources import merge
from etl.subjects.usage.people import job as people
from etl.subjects.usage.rebuild import rebuild


def jobs(settings: Settings) -> list[Job]:
    tables = [
        Job(NAME, name, partial(table_load.load, name=name), retention_days=source.retention_days)
        for name, source in settings.table_sources().items()
    ]
    logs = [Job(NAME, name, partial(_load_logs, name=name)) for name in settings.log_sources()]
    return [*tables, *logs]


def schedule(settings: Settings) -> str:
    # Logs load nightly: rotation may keep only a few days, and an idle load costs little.
    return "0 3 * * *" if settings.log_sources() else WEEKLY


def _load_logs(work: Work, name: str) -> Outcome:
    from etl.subjects.usage.logs.adoption import adopt
    from etl.subjects.usage.logs.load import load

    source = work.settings.log_sources()[name]
    has_adopted = adopt(work, name, source)
    outcome = load(work, name, source)
    if has_adopted:
        outcome.summary = f"took over source {UNNAMED_LOGS}, which had its files; {outcome.summary}"
    return outcome


SUBJECT = Subject(
    NAME,
    jobs,
    (*reports.REPORTS, unknown.UNKNOWN),
    schedule,
    steps=people.jobs,
    upkeep=unmasked.upkeep,
    rebuild=rebuild,
    prepare=citus.finish_commits,
    sources=sources.ViewLogs(),
    merge=merge,
    after_deletion=agents.drop_unused,
    census=sources.take_census,
    verify_zone=refuse_other_zone,
)
