"""Metrics as sources that an operator may reload or confirm."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from zoneinfo import ZoneInfo

from etl.config import Settings
from etl.feeds import sources
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import states
from etl.subjects.metrics import NAME, ledger_days, store
from etl.subjects.metrics.comparison import MetricComparison, open_comparison
from etl.subjects.metrics.days import StoredDay
from etl.subjects.metrics.reader import open_reader
from etl.subjects.metrics.rule import following
from etl.subjects.subject import Loss, Recounter, Sources, Work


class Metrics(Sources):
    noun, unit = "metric", "event"
    loss_columns = ("metric", "day", "stored_events", "in_source")
    losing = "replace {}"

    def names(self, settings: Settings) -> list[str]:
        return list(settings.metrics)

    def describe_losses(self, losses: Sequence[Loss]) -> str:
        return "the stored figures"

    def confirm(self, work: Work, name: str) -> str:
        self.choose(work.settings, [name])
        with open_reader(work.settings, name, work.now) as reader:
            sources.register(work.connection, NAME, name, reader.address)
        return f"{name} will be loaded from {reader.address}"

    @contextmanager
    def recounting(self, work: Work, name: str) -> Iterator[Recounter]:
        with open_comparison(work, name) as comparison:
            yield partial(_MetricRecount, comparison)


class _MetricRecount:
    def __init__(
        self, comparison: MetricComparison, zone: ZoneInfo, first: date, last: date
    ) -> None:
        self.comparison, reader = comparison, comparison.reader
        self.totals = comparison.totals if zone == comparison.work.zone else reader.totals(zone, {})
        found = self.totals.days
        self.events = {day: found[day].rows for day in found if first <= day <= last}
        store.stage(comparison.work.connection, reader.figures(self.totals, self.events))

    def losses(self, days: Collection[date]) -> Mapping[date, int]:
        """The events lost on each day that a load would keep.

        Such a day is listed even if it loses none.
        """
        return {
            day: max(self.comparison.stored[day].events - self.events.get(day, 0), 0)
            for day in {*days} & {*self.comparison.plan.kept}
        }

    def judge(self, earlier: Ledger) -> list[Day]:
        census, retention_days = self.totals.census, self.comparison.retention_days
        until = min(max(self.comparison.ledger, default=date.min), census.today)
        return states.judge(census, earlier, self.events, retention_days, until=until).days

    def store(self, replaced: Collection[date], days: Collection[date]) -> None:
        connection, source_id = self.comparison.work.connection, self.comparison.register()
        store.replace(connection, source_id, {*replaced, *self.events}, self.comparison.stored)
        store.write(connection, source_id, [following(StoredDay(day), self.totals) for day in days])
        kept = {day for day, each in self.comparison.stored.items() if each.declined is not None}
        ledger_days.lift_doubts(self.comparison, source_id, kept.intersection(replaced))
