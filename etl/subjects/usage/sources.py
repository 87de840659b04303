"""View logs as sources that an operator may reload, confirm or ask what they hold."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from functools import partial
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.config import Settings
from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import census_plan, states
from etl.feeds.table.census import Census, whole_day
from etl.feeds.table.viewlog import ViewLog, open_view_log
from etl.reporting.report import Result
from etl.subjects.subject import Loss, Recounter, Rereader, Sources, Work
from etl.subjects.usage import (
    LOGS_ADDRESS,
    NAME,
    UNNAMED_LOGS,
    agents,
    facts,
    overlap,
    redefinition,
    row_losses,
)
from etl.subjects.usage.derive import derive
from etl.subjects.usage.people import store as people
from etl.subjects.usage.recount import recount
from etl.subjects.usage.segments import store as segments
from etl.subjects.usage.segments.column_check import check_column
from etl.words import counted

BROWSERS_SHOWN = 10


class ViewLogs(Sources):
    noun, unit = "table source", "view"

    def names(self, settings: Settings) -> list[str]:
        return list(settings.table_sources())

    def rereaders(self, settings: Settings) -> dict[str, Rereader]:
        from etl.subjects.usage.logs.reload import reload

        return {name: partial(reload, name) for name in settings.log_sources()}

    def dry_run_results(
        self, connection: Connection, name: str | None, days: Sequence[date], days_shown: int
    ) -> Iterator[Result]:
        for statement, most in (("last_days", days_shown), ("top_browsers", BROWSERS_SHOWN)):
            rows = sql.run(connection, f"usage/{statement}", source=name, days=[*days], most=most)
            yield Result(list(rows.keys()), rows.all())

    def refusal(self, settings: Settings, name: str | None) -> str:
        logs = settings.log_sources()
        if name in logs or (logs and not name):
            return (
                f"This is for a table, and source {name or min(logs)} is access logs, whose lines "
                "are not kept."
            )
        refusal = super().refusal(settings, name)
        if name == UNNAMED_LOGS:
            refusal += " To reload files loaded by hand, give their paths to a source there."
        return refusal

    def describe_losses(self, losses: Sequence[Loss]) -> str:
        return counted(sum(loss.lost for loss in losses), "stored view")

    def confirm(self, work: Work, name: str) -> str:
        address, sequel = LOGS_ADDRESS, ""
        if not _is_logs(work, name):
            self.choose(work.settings, [name])
            with open_view_log(name, work.settings.table_sources()[name], work.now) as log:
                address = log.address
            if redefinition.confirm(work.connection, name, log.place):
                sequel = ", and its next load will name any stored days to reload"
        sources.confirm(work.connection, NAME, name, address)
        return f"{name} will be loaded from {address}{sequel}"

    @contextmanager
    def recounting(self, work: Work, name: str) -> Iterator[Recounter]:
        known = sources.require(work.connection, NAME, name)
        stored = ledger.read(work.connection, known.id)
        with open_view_log(name, work.settings.table_sources()[name], work.now) as log:
            census = log.census(work.zone, stored)
            change = None
            if redefinition.verify_move(known, log, stored, census):
                change = redefinition.PendingDefinition.of(work, known.id, log, stored, census)
            yield partial(_ViewLogRecount, work, known.id, log, census, change)


def _is_logs(work: Work, name: str) -> bool:
    """Whether the source is access logs. If its first load was refused, only a run shows that."""
    if name in work.settings.sources:
        return name in work.settings.log_sources()
    if known := sources.known(work.connection, NAME).get(name):
        return known.address == LOGS_ADDRESS
    runs = "select command from warehouse.runs where subject = :subject and source = :name"
    return "load" in sql.run_text(work.connection, runs, subject=NAME, name=name).scalars().all()


class _ViewLogRecount:
    def __init__(
        self,
        work: Work,
        source_id: int,
        log: ViewLog,
        census: Census,
        change: redefinition.PendingDefinition | None,
        zone: ZoneInfo,
        first: date,
        last: date,
    ) -> None:
        self.work, self.source_id, self.name = work, source_id, log.name
        self.change = change
        if zone != census.zone:
            people.leave_zone(work.connection, source_id, log, census.zone)
        self.census = census if zone == census.zone else log.census(zone, {})
        days = [day for day in self.census.days if first <= day <= last]
        work.progress(f"recounting {counted(len(days), 'day')}")
        time_ranges = [whole_day(day, self.census.days[day]) for day in days]
        if refusal := check_column(work.connection, log, self.census).refusal:
            raise EtlError(refusal)
        counts = recount(log, self.census, time_ranges, with_segments=True)
        self.staged = facts.stage(work.connection, days, counts)
        self.events = dict(zip(days, self.staged.totals, strict=True))

    def losses(self, days: Collection[date]) -> Mapping[date, int]:
        """Lost views, agent by agent, so anonymising counts even if the day's total stands."""
        of_agents = Counter(self.staged.losses(self.source_id, days))
        return of_agents | segments.losses(
            self.work.connection, self.source_id, days, self.staged.days
        )

    def judge(self, earlier: Ledger) -> list[Day]:
        retention_days = self.work.settings.table_sources()[self.name].retention_days
        thinned = row_losses.note_reload(
            self.work.connection, self.source_id, self.census, self.events
        )
        return states.judge(self.census, earlier, self.events, retention_days, thinned).days

    def store(self, replaced: Collection[date], days: Collection[date]) -> None:
        self.staged.store(self.source_id, [True] * len(self.events), replaced)
        derive(self.work, self.source_id, {*replaced, *self.events}, 0)
        overlap.verify(self.work, self.name, self.events, only_imports=True)
        if self.change:
            self.change.follow_reload(self.work, replaced, self.events)
        agents.drop_unused(self.work.connection)
        people.follow_reload(self.work.connection, self.source_id, {*replaced, *days})


def take_census(
    settings: Settings,
    name: str,
    zone: ZoneInfo,
    stored: Ledger,
    now: datetime | None,
    seconds: float,
    assumed: Mapping[date, int],
) -> Census:
    with open_view_log(name, settings.table_sources()[name], now, seconds) as log:
        if assumed and log.is_worth_skipping(zone, assumed):
            census = census_plan.with_assumed(log.census(zone, stored, assumed), assumed)
            held = census.unbounded()
            if states.oldest_day(held) < min(assumed) and max(held.days) > max(assumed):
                return census
        return log.census(zone, stored)
