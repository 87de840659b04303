"""Compare a metric's stored days with one snapshot of its source."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from shlex import quote

from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.ledger import Ledger
from etl.feeds.table import identity, states
from etl.subjects.metrics import NAME, OPTION, store
from etl.subjects.metrics.days import NOTHING, StoredDay
from etl.subjects.metrics.reader import MetricReader, SourceTotals, open_reader
from etl.subjects.metrics.rule import MetricPlan, plan_days
from etl.subjects.subject import Work


@dataclass(frozen=True)
class MetricComparison:
    work: Work
    name: str
    retention_days: int | None
    # In the query's own spelling.
    additive: list[str]
    reader: MetricReader
    ledger: Ledger
    stored: Mapping[date, StoredDay]
    totals: SourceTotals
    plan: MetricPlan

    def register(self) -> int:
        """Record where the metric is read, and by what query. Returns its id."""
        connection, columns = self.work.connection, self.reader.columns
        source_id = sources.register(connection, NAME, self.name, self.reader.address)
        sql.run(
            connection,
            "metrics/write_metric",
            source_id=source_id,
            definition=self.totals.definition,
            breakdowns=[column.name for column in columns.breakdowns],
            additive=self.additive,
        )
        return source_id


@contextmanager
def open_comparison(work: Work, name: str) -> Iterator[MetricComparison]:
    metric, known = work.settings.metrics[name], sources.known(work.connection, NAME).get(name)
    days = ledger.read(work.connection, known.id) if known else {}
    stored = store.read(work.connection, known.id) if known else {}
    with open_reader(work.settings, name, work.now) as reader:
        additive = reader.columns.breakdowns_named(metric.additive)
        work.progress("comparing the days")
        totals = reader.totals(work.zone, days)
        if known:
            _verify_move(known, reader.address, days, stored, totals)
        else:
            _verify_new_name(work, name, totals.definition)
        past = states.last_day_expired(totals.census, reader.source.retention_days)
        held = {
            day: each._replace(frozen=day <= past) if each.frozen is None else each
            for day, each in stored.items()
        }
        plan = plan_days(held, totals, metric.retention_days)
        yield MetricComparison(
            work, name, metric.retention_days, additive, reader, days, stored, totals, plan
        )


def _verify_move(
    known: sources.Source,
    address: str,
    days: Ledger,
    stored: Mapping[date, StoredDay],
    totals: SourceTotals,
) -> None:
    """Check a changed address. A load overwrites a metric's days, so the amounts must agree too."""
    edited = [
        day
        for day, each in stored.items()
        if (totals.days.get(day, NOTHING).digest or 0) not in (each.digest, each.declined)
    ]
    # Days that had lost rows at the old address are no evidence about the new one.
    held = {day: each for day, each in days.items() if each.source_rows >= each.events}
    shared = held if any(each.events for each in held.values()) else days
    identity.verify_move(known, address, shared, totals.census, edited=edited, options=OPTION)


def _verify_new_name(work: Work, name: str, definition: str) -> None:
    """Refuse a metric that looks renamed: once it has days, the old name's cannot join them."""
    for old in sql.run(work.connection, "metrics/defined_as", definition=definition).scalars():
        if old not in work.settings.metrics:
            raise EtlError(
                f"It has the query of {old}, which has left the settings; to keep that history run "
                f"`etl source rename {quote(old)} {quote(name)}{OPTION}`, or to start "
                f"afresh, `etl source retire {quote(old)}{OPTION}`."
            )
