"""Load one metric: read its totals, plan the days, and rewrite those that follow the source."""

from collections.abc import Iterator

from etl.feeds import alerts, ledger, silence, sources
from etl.feeds.table import snapshot, states
from etl.subjects.metrics import NAME, OPTION, disputes, ledger_days, store
from etl.subjects.metrics.comparison import MetricComparison, open_comparison
from etl.subjects.metrics.days import StoredDay
from etl.subjects.subject import Outcome, Work
from etl.words import counted, span


def load(work: Work, name: str) -> Outcome:
    known = sources.known(work.connection, NAME).get(name)
    if known and known.retired_at:
        return Outcome("retired, so not loaded")
    comparison = snapshot.with_retries(work.connection, lambda: _read(work, name))
    source_id, plan, stored = comparison.register(), comparison.plan, comparison.stored
    changed = sorted([*plan.replaced, *plan.extended])
    store.replace(work.connection, source_id, changed, stored, plan.extended)
    store.decline(work.connection, source_id, plan.declined)
    _raise_alerts(comparison, source_id, _write_days(comparison, source_id))
    added = sum(plan.days[day].events - stored.get(day, StoredDay(day)).events for day in changed)
    summary = (
        f"{span(changed)} written, {added:+,} events" if changed else "no stored figure changed"
    )
    return Outcome(summary, added, changed, list(_warnings(comparison)))


def _read(work: Work, name: str) -> MetricComparison:
    with open_comparison(work, name) as comparison:
        days = {*comparison.plan.replaced, *comparison.plan.extended, *comparison.plan.declined}
        work.progress(f"reading {counted(len(days), 'day')}")
        store.stage(work.connection, comparison.reader.figures(comparison.totals, days))
    return comparison


def _write_days(comparison: MetricComparison, source_id: int) -> states.JudgedDays:
    connection, plan, totals = comparison.work.connection, comparison.plan, comparison.totals
    judged = ledger_days.judge(comparison)
    ledger.forget(connection, source_id, judged.withdrawn)
    ledger.write(connection, source_id, judged.days)
    days = {each.day: StoredDay(each.day, definition=totals.definition) for each in judged.days}
    days |= {
        day: each
        for day, each in plan.days.items()
        if day in days or (each != comparison.stored.get(day) and day not in judged.withdrawn)
    }
    store.write(connection, source_id, days.values())
    ledger_days.lift_doubts(comparison, source_id, plan.settled)
    return judged


def _raise_alerts(comparison: MetricComparison, source_id: int, judged: states.JudgedDays) -> None:
    connection, name = comparison.work.connection, comparison.name
    disputes.update_alert(comparison, source_id)
    lost = states.lost_alert(judged.lost, comparison.retention_days)
    healed = [*judged.withdrawn, *(each.day for each in judged.days if each.whole)]
    alerts.clear(connection, NAME, name, [lost.kind], healed)
    if lost.days:
        alerts.add(connection, NAME, name, lost)
    days, today = ledger.read(connection, source_id), comparison.totals.census.today
    silence.update_alert(connection, NAME, name, days, today, OPTION)


def _warnings(comparison: MetricComparison) -> Iterator[str]:
    totals, days = comparison.totals, comparison.plan.days
    yield from totals.census.warnings()
    if totals.unusable_values:
        yield (
            f"{counted(totals.unusable_values, 'row')} with NaN or infinity for a value: "
            "counted as events without one."
        )
    if any(each.definition != days[day].definition for day, each in comparison.stored.items()):
        earlier = [day for day, each in days.items() if each.definition != totals.definition]
        kept = f"; kept, and marked as from an earlier one: {span(earlier)}" if earlier else ""
        yield f"Days were computed again under a changed query{kept}."
