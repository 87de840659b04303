"""Replace a source's stored days with what it holds now: the one way to lower a count."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from zoneinfo import ZoneInfo

from etl.config import Settings
from etl.errors import EtlError
from etl.feeds import alerts, ledger, sources
from etl.feeds.calendar import DAY, TICK, day_of, days_from, start_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table.snapshot import with_retries
from etl.subjects.subject import Job, Loss, Outcome, Recount, Sources, Work
from etl.words import counted, span


def sources_to_reload(sources: Sources, settings: Settings, named: Sequence[str]) -> list[str]:
    """Those named, or else all tables, or failing those all logs."""
    logs = sources.rereaders(settings)
    if not (named or sources.names(settings)):
        named = list(logs)
    others = [name for name in named if name not in logs]
    chosen = sources.choose(settings, others) if others or not named else []
    return list(dict.fromkeys([*chosen, *named]))


@dataclass(frozen=True)
class Reload:
    """A reload of a subject's days from `first` to `last`."""

    subject: str
    sources: Sources
    first: date = date.min
    last: date = date.max

    def preview(self, work: Work, name: str) -> list[Loss]:
        """What reloading this source would lose. Stores nothing."""
        if reread := self.sources.rereaders(work.settings).get(name):
            with work.connection.begin_nested() as savepoint:
                losses, _ = reread(work, self.first, self.last)
                savepoint.rollback()
            return losses
        _, stored, recount = self._recount(work, name)
        return self._losses(name, stored, recount)

    def job(self, name: str, accepted: Collection[Loss]) -> Job:
        allowed = {loss.day: loss.lost for loss in accepted if loss.source == name}
        return Job(self.subject, name, partial(self._replace, name=name, allowed=allowed))

    def change_zone(self, work: Work, zone: ZoneInfo) -> None:
        """Count every source's days again in `zone`, provided that nothing is lost by it."""
        for source in sources.known(work.connection, self.subject).values():
            if not (stored := ledger.read(work.connection, source.id)):
                continue
            if source.name not in self.sources.names(work.settings):
                raise EtlError(
                    f"The zone cannot change: {source.name} has days counted from "
                    f"{source.address}, and is no {self.sources.noun} in the settings by which to "
                    "count them again; start a new warehouse for that zone."
                )
            # One snapshot proves that the rows are all there, and counts them again.
            with self.sources.recounting(work, source.name) as count:
                old = count(work.zone, date.min, max(stored))
                if losses := self._losses(source.name, stored, old):
                    lost = self.sources.describe_losses(losses)
                    raise EtlError(
                        f"The zone cannot change: {source.name} no longer holds "
                        f"{lost} of {span([loss.day for loss in losses])}; "
                        "start a new warehouse for that zone."
                    )
                recount = count(zone, date.min, date.max)
            days = _keep_doubts(recount.judge({}), stored, work.zone, zone)
            _store(work, source.id, recount, stored, days)

    def _recount(self, work: Work, name: str) -> tuple[int, Ledger, Recount]:
        source_id = sources.require(work.connection, self.subject, name).id
        stored = ledger.read(work.connection, source_id)

        def read() -> Recount:
            with self.sources.recounting(work, name) as count:
                return count(work.zone, self.first, self._end(stored))

        return source_id, stored, with_retries(work.connection, read)

    def _end(self, stored: Ledger) -> date:
        """The last day to reload. Storing a later one would make the next load skip days."""
        return min(self.last, max(stored, default=date.min))

    def _replaced(self, stored: Ledger) -> list[date]:
        return [day for day in stored if self.first <= day <= self.last]

    def _losses(self, name: str, stored: Ledger, recount: Recount) -> list[Loss]:
        return [
            Loss(name, day, stored[day].events, recount.events.get(day, 0), lost)
            for day, lost in sorted(recount.losses(self._replaced(stored)).items())
        ]

    def _replace(self, work: Work, name: str, allowed: Mapping[date, int]) -> Outcome:
        if reread := self.sources.rereaders(work.settings).get(name):
            losses, outcome = reread(work, self.first, self.last)
            _require_shown(name, losses, allowed)
            return outcome
        source_id, stored, recount = self._recount(work, name)
        _require_shown(name, self._losses(name, stored, recount), allowed)
        replaced = self._replaced(stored)
        if not (changed := sorted({*replaced, *recount.events})):
            return Outcome("no stored day is in that range")
        judged = recount.judge({day: each for day, each in stored.items() if day < self.first})
        _store(work, source_id, recount, replaced, self._within(judged, stored))
        alerts.clear(work.connection, self.subject, name, days=changed)
        was, now = sum(stored[day].events for day in replaced), sum(recount.events.values())
        summary = f"{span(changed)} reloaded: {counted(was, self.sources.unit)} before, {now:,} now"
        return Outcome(summary, now - was, changed)

    def _within(self, judged: Sequence[Day], stored: Ledger) -> list[Day]:
        """The ledger's rows for the reloaded range."""
        last, doubted = self._end(stored), _doubted(stored)
        days = {day.day: day for day in judged if self.first <= day.day <= last}
        newest = max([*days, *(day for day in stored if day > last)], default=date.min)
        for day in self._replaced(stored):
            before = stored[day]
            if day not in days:
                if day < newest:
                    days[day] = Day(day, closed=True, whole=False)
            elif before.closed and before.whole and days[day].events >= before.events:
                # A day that was complete and has lost nothing is still complete.
                days[day] = days[day]._replace(whole=True)
            elif day in doubted and days[day].events <= before.events:
                # No lost row comes back, and a missing day must not become a quiet one.
                days[day] = days[day]._replace(whole=False)
        # Even if the source now ends earlier, only the ledger's newest day is open.
        return [day._replace(closed=day.closed or day.day < newest) for day in days.values()]


def _require_shown(name: str, losses: Sequence[Loss], allowed: Mapping[date, int]) -> None:
    if worse := [loss.day for loss in losses if loss.lost > allowed.get(loss.day, -1)]:
        raise EtlError(
            f"Source {name} has since lost more of {span(worse)}, so nothing was changed; "
            "run the reload again to see what would be lost now."
        )


def _store(
    work: Work, source_id: int, recount: Recount, replaced: Collection[date], days: Sequence[Day]
) -> None:
    ledger.forget(work.connection, source_id, replaced)
    ledger.write(work.connection, source_id, days)
    recount.store(replaced, [day.day for day in days])


def _doubted(stored: Ledger) -> set[date]:
    """The days that lost rows after loads had begun."""
    first_whole = min((day for day in stored if stored[day].whole), default=date.max)
    return {day for day in stored if day > first_whole and not stored[day].whole}


def _keep_doubts(judged: Sequence[Day], stored: Ledger, old: ZoneInfo, new: ZoneInfo) -> list[Day]:
    """Carry doubt across a change of zone, to each new day that overlaps a doubted old one."""
    doubted = {
        overlapped
        for day in _doubted(stored)
        for overlapped in days_from(
            day_of(start_of(day, old), new), day_of(start_of(day + DAY, old) - TICK, new)
        )
    }
    return [day._replace(whole=day.whole and day.day not in doubted) for day in judged]
