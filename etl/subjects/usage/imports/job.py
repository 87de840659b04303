"""Store a file's counts as the days of one source."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from zoneinfo import ZoneInfo

from etl.config import Settings
from etl.config.values import source_name
from etl.errors import EtlError, UsageError
from etl.feeds import ledger, sources
from etl.feeds.calendar import day_of
from etl.feeds.ledger import Ledger
from etl.feeds.sheets.sheet import Sheet
from etl.feeds.sheets.streams import open_text
from etl.subjects.subject import Job, Outcome, Work
from etl.subjects.usage import NAME, agents, blank_agents, facts
from etl.subjects.usage.derive import enrich_and_roll_up
from etl.subjects.usage.imports import other_sources, rule
from etl.subjects.usage.imports.file_counts import Choices, FileCounts, FileDay, sheet_of
from etl.subjects.usage.imports.rule import Action
from etl.subjects.usage.segments import store as segments
from etl.words import counted, span


class Difference(NamedTuple):
    """A stored day that the file contradicts."""

    day: date
    stored: int
    in_file: int
    # The views that agents would lose, summed agent by agent.
    lost: int


@dataclass
class Import:
    name: str
    sheet: Sheet
    choices: Choices
    spool: IO[bytes]
    only_new_days: bool = False
    distinct_from: Sequence[str] = ()
    # Which days may be replaced: all, or those of the differences that were shown.
    replace_all: bool = False
    accepted: Collection[Difference] = ()
    # The contradictions that the latest run found.
    differences: list[Difference] = field(default_factory=list)
    _counts: FileCounts | None = None

    @property
    def job(self) -> Job:
        return Job(NAME, self.name, self._store, is_ad_hoc=True)

    @property
    def needs_consent(self) -> bool:
        return not (self.replace_all or set(self.differences) <= set(self.accepted))

    def read(self, zone: ZoneInfo) -> FileCounts:
        """Read the file, once for each zone.

        Call it before the job, so that no load waits for it.
        """
        if not self._counts or self._counts.zone.key != zone.key:
            self.spool.seek(0)
            today = day_of(datetime.now(UTC), zone)
            self._counts = FileCounts(self.sheet, self.choices, zone, today, self.spool)
        return self._counts

    def _store(self, work: Work) -> Outcome:
        connection, counts = work.connection, self.read(work.zone)
        source_id = self._register(work)
        stored = ledger.read(connection, source_id)
        # A day that this import already has stays its own, even if another source expects it.
        new_days = [day for day in counts.days if not (day in stored and stored[day].events)]
        taken = other_sources.days_of_other_sources(work, source_id, new_days)
        if taken and not self.only_new_days:
            raise other_sources.refusal(taken)
        left = [f"{span(days)} left to {other}" for other, days in taken.items()]
        left_out = {day for days in taken.values() for day in days}
        if days := {day: new for day, new in counts.days.items() if day not in left_out}:
            outcome = self._store_days(work, source_id, stored, days)
        elif stored:
            outcome = Outcome("nothing new")
        else:
            raise EtlError(f"Nothing was stored, since no day is new: {', '.join(left)}.")
        outcome.summary = ", ".join([outcome.summary, *left])
        outcome.warnings += counts.warnings
        return outcome

    def _store_days(
        self, work: Work, source_id: int, stored: Ledger, days: Mapping[date, FileDay]
    ) -> Outcome:
        connection, counts = work.connection, self.read(work.zone)
        work.progress("storing the counts")
        staged = facts.stage(connection, list(counts.days), counts.by_agent(days))
        lost = staged.losses(source_id, days.keys() & stored.keys())
        known = days.keys() & stored.keys()
        renamed = segments.losses(connection, source_id, known, staged.days, by_name=True)
        actions = rule.judge(days, stored, lost)
        actions |= rule.renaming(days, stored, actions, renamed, "segment" in self.sheet.positions)
        self._require_consent(
            [
                Difference(
                    day, stored[day].events, days[day].views, max(lost.get(day, 0), renamed[day])
                )
                for day, action in actions.items()
                if action is Action.REPLACE
            ]
        )
        changed = {day for day, action in actions.items() if action is not Action.KEEP}
        replaced = [day for day in changed if actions[day] is not Action.ADD]
        staged.store(source_id, [day in changed for day in counts.days], replaced)
        after = rule.ledger_after(days, actions, stored, counts.ends, counts.today)
        ledger.write(connection, source_id, set(after.values()) - set(stored.values()))
        said = list(_news(actions, stored, after))
        if filled := self._fill_in_segments(staged, source_id, actions.keys() - changed):
            said.append(f"segments updated on {span(filled)}")
        said += enrich_and_roll_up(work, source_id, changed | filled)
        blank_agents.update_alert(connection, self.name, source_id, after, changed)
        if Action.REPLACE in actions.values():
            agents.drop_unused(connection)
        added = _views(changed, after) - _views(changed, stored)
        return Outcome(
            ", ".join(said), added, sorted(changed), list(_lacking(days, after, changed))
        )

    def _fill_in_segments(self, staged: facts.Staged, source_id: int, kept: set[date]) -> set[date]:
        if not (kept and "segment" in self.sheet.positions):
            return set()
        segments.keep_snapshot(
            staged.connection, [day if day in kept else None for day in staged.days]
        )
        return segments.replace_whole_days(staged.connection, source_id, kept)

    def _register(self, work: Work) -> int:
        connection = work.connection
        known = sources.known(connection, NAME).get(self.name)
        if known and known.address != sources.IMPORTED and ledger.read(connection, known.id):
            raise UsageError(
                f"Source {self.name} holds views that were loaded; give the import another name."
            )
        source_id = sources.register(connection, NAME, self.name, sources.IMPORTED)
        others = {sources.require(connection, NAME, name).id for name in self.distinct_from}
        for other in others - {source_id, *sources.distinct_from(connection, source_id)}:
            sources.set_distinct(connection, source_id, other)
        return source_id

    def _require_consent(self, differences: list[Difference]) -> None:
        self.differences = differences
        if self.needs_consent:
            raise EtlError(
                f"The file differs from what {self.name} has stored on "
                f"{span([each.day for each in differences])}, so nothing was stored. If it is a "
                "correction, --yes replaces those days; if it has other views of them, import it "
                f"as another source, with --distinct-from {self.name}."
            )


def _views(days: Collection[date], of: Ledger) -> int:
    return sum(of[day].events for day in days if day in of)


def _lacking(days: Mapping[date, FileDay], stored: Ledger, changed: set[date]) -> Iterator[str]:
    first, last = min(days), max(days)
    if kept := [
        day
        for day in stored.keys() - changed
        if first <= day <= last and stored[day].events > (days[day].views if day in days else 0)
    ]:
        yield f"The file lacks views of {span(kept)}, which stay as stored."


def _news(actions: Mapping[date, Action], stored: Ledger, after: Ledger) -> Iterator[str]:
    grown = [day for day, action in actions.items() if action in (Action.ADD, Action.GROW)]
    replaced = [day for day, action in actions.items() if action is Action.REPLACE]
    if grown:
        added = _views(grown, after) - _views(grown, stored)
        yield f"{counted(added, 'view')} added on {span(grown)}"
    if replaced:
        before = counted(_views(replaced, stored), "view")
        yield f"{span(replaced)} replaced ({before} before, {_views(replaced, after):,} now)"
    if not (grown or replaced):
        yield "nothing new"


@contextmanager
def open_import(settings: Settings, file: str, name: str, choices: Choices) -> Iterator[Import]:
    """Open the file and check its header, before any warehouse is made."""
    try:
        source_name(name)
    except ValueError as error:
        raise UsageError(f"--source: {error}.") from None
    if name in settings.sources:
        raise UsageError(
            f"Source {name} is in {settings.origin}, and its loads count its days; "
            "give the import another name."
        )
    with open_text(file) as text, TemporaryFile() as spool:
        yield Import(name, sheet_of(text), choices, spool)
