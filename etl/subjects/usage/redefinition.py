"""Find the stored days that a source's new query, condition or columns would count differently.

The first load after such a change recounts every day that the source still has, agent by agent. If
none differs, it carries on. Otherwise it stores nothing until a reload or a confirmation accepts
the change. Days that still differ after that get an alert.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date
from shlex import quote
from typing import Self

from sqlalchemy import Connection

from etl.errors import EtlError
from etl.feeds import alerts, ledger, sources
from etl.feeds.alerts import Alert
from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import identity, states
from etl.feeds.table.address import Address
from etl.feeds.table.census import Census, purge_edge, time_ranges_of
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import Work
from etl.subjects.usage import NAME, facts, overlap
from etl.subjects.usage.changes import Changes
from etl.subjects.usage.recount import recount
from etl.words import span

KIND = "changed_definition"
# The alert's key from the acceptance until the next load, which compares the days again.
UNCOMPARED = "uncompared"


def verify_move(known: Source, log: ViewLog, stored: Ledger, census: Census) -> bool:
    """Raise if the source now points to other rows. Returns whether its definition has changed."""
    old, new = log.place.read(known.address), log.place
    counted = [day for day in stored if stored[day].events]
    is_redefined = known.address != log.address and new.redefines(old) and bool(counted)
    holds_any = is_redefined and min(census.days, default=date.max) <= counted[-1]
    if not (holds_any and new.server == old.server):
        identity.verify_move(known, log.address, stored, census)
    return is_redefined


def confirm(connection: Connection, name: str, new: Address) -> bool:
    """Have the next load compare the stored days, if more than the server has changed."""
    known = sources.known(connection, NAME).get(name)
    if not (known and ledger.read(connection, known.id)):
        return False
    old = new.read(known.address)
    if is_changed := bool(old.columns) and new._replace(server=old.server) != old:
        message = "The source's definition has changed, and its stored days are not yet compared."
        alerts.add(connection, NAME, name, Alert(KIND, message, "Load it.", key=UNCOMPARED))
    return is_changed


def is_confirmed(connection: Connection, name: str) -> bool:
    return any(each.key == UNCOMPARED for each in alerts.of_source(connection, NAME, name, [KIND]))


def last_purged(log: ViewLog, stored: Ledger, census: Census) -> date:
    """The last day whose losses may be the purge's, and say nothing of the definition."""
    if log.source.where and purge_edge(census, stored):
        # The missing first days may be the condition's doing, so look without it.
        census = log.without_condition().census(census.zone, stored)
    return states.last_day_purged(census, stored, log.source.retention_days)


@dataclass(frozen=True)
class DefinitionComparison:
    name: str
    stored: Ledger
    census: Census
    changes: Changes
    purged: date

    def changed_days(self) -> set[date]:
        gained = {day for day, rows in self.changes.later.items() if rows and self._is_closed(day)}
        return self._differing({}) | gained

    def refuse_changes(self) -> None:
        if not (days := self.changed_days()):
            return
        left_out = ""
        if any(each.events for day, each in self.stored.items() if day <= self.purged):
            left_out = f" Days up to {self.purged} are not compared, as a purge may have cut them."
        raise EtlError(
            f"The definition of source {self.name} has changed, which would change its stored "
            f"counts of {span(days)}, so nothing was loaded. To count those days anew, run "
            f"{_reload(self.name, days)}; or, to go on without lowering them, "
            f"`etl source confirm {quote(self.name)}`.{left_out}"
        )

    def note(self, connection: Connection, late: Mapping[date, int]) -> None:
        """Raise an alert for the days that still differ once their `late` rows are added."""
        alerts.clear(connection, NAME, self.name, [KIND], key=UNCOMPARED)
        if agreeing := [day for day, change in self.changes.by_day.items() if not change.differs]:
            alerts.clear(connection, NAME, self.name, [KIND], agreeing)
        if days := self._differing(late):
            alerts.add(connection, NAME, self.name, _alert(self.name, days))

    def _differing(self, late: Mapping[date, int]) -> set[date]:
        """The days that differ.

        Rows that an earlier load found erased are no part of the change.
        """
        recounted = {
            day
            for day, change in self.changes.by_day.items()
            if change.differs and (change.fallen or change.risen > late.get(day, 0))
        }
        emptied = {
            day
            for day, each in self.stored.items()
            if each.source_rows and self.census.expects(day) and day not in self.census.days
        }
        return {day for day in recounted | emptied if day > self.purged}

    def _is_closed(self, day: date) -> bool:
        return day > self.purged and day in self.stored and self.stored[day].closed


@dataclass(frozen=True)
class PendingDefinition:
    """A changed definition that a reload finds before any load has accepted it."""

    name: str
    address: str
    relatives: list[str]
    changed_days: set[date]

    @classmethod
    def of(cls, work: Work, source_id: int, log: ViewLog, stored: Ledger, census: Census) -> Self:
        purged = last_purged(log, stored, census)
        time_ranges = time_ranges_of(filter(stored.__contains__, census.days), census, stored)
        with work.connection.begin_nested() as trial:
            days = [time_range.day for time_range in time_ranges]
            staged = facts.stage(work.connection, days, recount(log, census, time_ranges))
            changes = Changes(staged, source_id, time_ranges, ())
            trial.rollback()
        changed = DefinitionComparison(log.name, stored, census, changes, purged).changed_days()
        return cls(log.name, log.address, overlap.relatives_of(work, log), changed)

    def follow_reload(
        self, work: Work, replaced: Collection[date], events: Mapping[date, int]
    ) -> None:
        """Accept the new definition, and raise an alert for the changed days that were not
        replaced.
        """
        sources.register(work.connection, NAME, self.name, self.address)
        overlap.verify(work, self.name, events, self.relatives)
        if left := self.changed_days.difference(replaced):
            alert = _alert(self.name, left)._replace(key=UNCOMPARED)
            alerts.add(work.connection, NAME, self.name, alert)


def _alert(name: str, days: Collection[date]) -> Alert:
    message = "These days were counted under an earlier definition of the source."
    return Alert(KIND, message, f"To count them anew, run {_reload(name, days)}.", days)


def _reload(name: str, days: Collection[date]) -> str:
    return f"`etl reload --source {quote(name)} --from {min(days)} --to {max(days)}`"
