"""The interface between a subject and the operations that run it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple, Protocol
from zoneinfo import ZoneInfo

from sqlalchemy import Connection

from etl.config import Settings
from etl.db.warehouse import Warehouse
from etl.errors import EtlError, UsageError
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import Source
from etl.feeds.table.census import Census
from etl.reporting.report import Report, Result

Progress = Callable[[str], None]
# Sundays at 03:00.
WEEKLY = "0 3 * * 0"


@dataclass(frozen=True)
class Work:
    """What a job works with: a transaction in which it is its subject's only writer."""

    connection: Connection
    # For the few writes that must be committed even if the job then fails.
    warehouse: Warehouse
    zone: ZoneInfo
    progress: Progress
    # Stands in for every clock, so that tests need not wait.
    now: datetime | None = None
    # Read every day of a table, skipping none of the older ones.
    reconciles: bool = False

    @property
    def settings(self) -> Settings:
        return self.warehouse.settings


@dataclass
class Outcome:
    """What a job did."""

    summary: str
    added: int = 0
    days: Sequence[date] = ()
    warnings: list[str] = field(default_factory=list)
    # The time of the oldest row that the purge has left, where there is a purge.
    oldest_held: datetime | None = None
    # Why a part of the work failed. The rest is stored, and then the load counts as failed.
    failure: str | None = None
    # Whether the outcome is worth printing. It is recorded either way.
    is_news: bool = True


class RememberedError(EtlError):
    """A job's failure, of which `note` stores something once the job has been rolled back."""

    def __init__(self, message: str, note: Callable[[Connection], None]) -> None:
        super().__init__(message)
        self.note = note


@dataclass(frozen=True)
class Job:
    """Work that commits or fails as one, and is one row of `report.loads`."""

    subject: str
    source: str | None
    run: Callable[[Work], Outcome]
    # Asked for on the command line, so this run must not update the list of expected jobs.
    is_ad_hoc: bool = False
    # The source that the job reads, where `source` is another name, such as a metric's.
    reads: str | None = None
    # How long its source keeps rows, if the settings say so and a late load would lose counts.
    retention_days: int | None = None
    # Set for a job that follows the others: its command in `report.loads`, which also names the
    # lock that it holds in place of its subject's.
    step: str | None = None


class Loss(NamedTuple):
    """A day whose stored figures a reload would give up."""

    source: str
    day: date
    stored: int
    in_source: int
    lost: int


class Recount(Protocol):
    """A range of one source's days, counted afresh and not yet stored."""

    @property
    def events(self) -> Mapping[date, int]: ...

    def losses(self, days: Collection[date]) -> Mapping[date, int]:
        """The days that need the user's consent to be replaced, each with the events lost."""

    def judge(self, earlier: Ledger) -> Sequence[Day]:
        """The ledger's rows, had a load counted these events after the `earlier` days."""

    def store(self, replaced: Collection[date], days: Collection[date]) -> None:
        """Store the recount in place of the `replaced` days. The ledger already has its `days`."""


# Takes a zone and a first and last day, and recounts them, always from the same snapshot.
Recounter = Callable[[ZoneInfo, date, date], Recount]
# Replaces a range of days from a source's files. Returns the losses and the outcome.
Rereader = Callable[[Work, date, date], tuple[list[Loss], Outcome]]


class Sources(ABC):
    """A subject's sources that can be counted again."""

    # For messages: what a source is called, and what it counts.
    noun: str
    unit: str
    # For a reload's preview: the headings of the `Loss` fields shown, and the wording of the loss.
    loss_columns: Sequence[str] = Loss._fields
    losing = "lose {} for good"

    @abstractmethod
    def names(self, settings: Settings) -> list[str]: ...

    @abstractmethod
    def describe_losses(self, losses: Sequence[Loss]) -> str:
        """What would be lost, as in "4 stored views"."""

    @abstractmethod
    def confirm(self, work: Work, name: str) -> str:
        """Accept what the settings now name as this source, whatever its days hold.

        Returns a summary.
        """

    @abstractmethod
    def recounting(self, work: Work, name: str) -> AbstractContextManager[Recounter]:
        """Open the source for recounting. Raises if the settings now point to a different one."""

    def rereaders(self, settings: Settings) -> Mapping[str, Rereader]:
        """The other sources that a reload can read again, from their files, by name."""
        return {}

    def dry_run_results(
        self, connection: Connection, name: str | None, days: Sequence[date], days_shown: int
    ) -> Iterable[Result]:
        """What a dry run shows of the `days` that it has just loaded."""
        return ()

    def refusal(self, settings: Settings, name: str | None) -> str:
        """The message for a `name` that is not among `names`, or for having no source at all."""
        names = self.names(settings)
        return (
            f"There is no {self.noun}{f' {name}' if name else ''} in {settings.origin}"
            f"{'; there is ' + ', '.join(names) if names else ''}."
        )

    def choose(self, settings: Settings, named: Sequence[str]) -> list[str]:
        """The `named` sources, or all if none is named."""
        names = self.names(settings)
        unknown = next((name for name in named if name not in names), None)
        if unknown or not names:
            raise UsageError(self.refusal(settings, unknown))
        return list(dict.fromkeys(named or names))


# Takes the settings, a source's name, a zone, its ledger, a clock (or None) and a time limit.
# Last come the rows by day that it may take on trust, so long as it finds others on both sides.
CensusTaker = Callable[
    [Settings, str, ZoneInfo, Ledger, datetime | None, float, Mapping[date, int]], Census
]


@dataclass(frozen=True)
class Subject:
    name: str
    # The jobs of one load. Empty if the settings do not ask for this subject.
    jobs: Callable[[Settings], Sequence[Job]]
    reports: Sequence[Report] = ()
    # A cron expression for its loads, unless the settings give one.
    schedule: Callable[[Settings], str] = lambda _: WEEKLY
    # The jobs that are due whatever the settings, such as loading the data that a release ships.
    upkeep: Callable[[Connection], Sequence[Job]] = lambda _: ()
    # The jobs that follow all others. Takes the source that was worked on (None for all), and a
    # clock (None for the real one).
    steps: Callable[[Connection, Settings, str | None, datetime | None], Iterable[Job]] = (
        lambda *_: ()
    )
    # Recomputes all that the subject derives from its stored facts.
    rebuild: Callable[[Work], Outcome] | None = None
    # Runs first in each transaction that holds the subject's lock.
    prepare: Callable[[Connection], None] = lambda _: None
    # What a reload, a change of zone and a confirmation work on.
    sources: Sources | None = None
    # Whether the subject is set up, for one that may have neither jobs nor sources.
    is_in_use: Callable[[Connection, Settings], bool] = lambda *_: False
    # For a subject that is fed without loads: why it is not being fed in full, if so.
    problem: Callable[[Connection], str | None] | None = None
    # Gives one source's history to another, and says which totals that changes.
    merge: Callable[[Work, Source, Source], Sequence[str]] | None = None
    # Drops what only a deleted source used.
    after_deletion: Callable[[Connection], object] = lambda _: None
    # Takes a census of one of `sources`, to tell how near its purge is and whether a count is
    # short.
    census: CensusTaker | None = None
    # For a subject without `sources`: raises if it has days that cannot be cut in that zone.
    verify_zone: Callable[[Work, ZoneInfo], None] | None = None
