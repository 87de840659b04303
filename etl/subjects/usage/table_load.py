"""Load one view log: take its census, recount the days that differ, and add what is new."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date
from typing import NamedTuple

from etl.feeds import alerts, ledger, sources
from etl.feeds.ledger import Day, Ledger
from etl.feeds.sources import Source
from etl.feeds.table import evidence, snapshot, states
from etl.feeds.table.census import UNDATED, Census, TimeRange, days_to_recount, time_ranges_of
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.subject import Outcome, Work
from etl.subjects.usage import (
    NAME,
    backfill_hints,
    facts,
    first_count,
    load_rule,
    losses,
    moving_times,
    overlap,
    redefinition,
    table_census,
)
from etl.subjects.usage.changes import Changes
from etl.subjects.usage.count_checks import check_stored_counts
from etl.subjects.usage.derive import derive
from etl.subjects.usage.recount import recount
from etl.subjects.usage.rollups import roll_up
from etl.subjects.usage.segments.table import Segments, read_segments
from etl.words import counted, span


class SourceCounts(NamedTuple):
    """What was read from one snapshot of the source."""

    address: str
    relatives: list[str]
    census: Census
    time_ranges: list[TimeRange]
    staged: facts.Staged
    segments: Segments
    findings: evidence.Findings
    # Set if the definition has changed: the stored days after this one must be compared.
    purged: date | None = None


def load(work: Work, name: str) -> Outcome:
    connection, settings = work.connection, work.settings.table_sources()[name]
    known = sources.known(connection, NAME).get(name)
    if known and known.retired_at:
        return Outcome("retired, so not loaded")
    stored = ledger.read(connection, known.id) if known else {}
    address, relatives, census, time_ranges, staged, segments, findings, purged = (
        snapshot.with_retries(connection, lambda: _read(work, name, known, stored))
    )

    work.progress("storing the counts")
    source_id = sources.register(connection, NAME, name, address)
    changes = Changes(staged, source_id, time_ranges, findings.unpurged.keys() - census.days.keys())
    comparison = purged and redefinition.DefinitionComparison(name, stored, census, changes, purged)
    if comparison and known and known.address != address:
        comparison.refuse_changes()
    if known and not known.confirmed:
        moving_times.verify(name, settings.time_column, census, stored, findings, changes)
    # A new definition explains the rows that the days have lost.
    lost = {} if comparison else findings.lost
    erased, thinned = losses.note(
        connection, source_id, census, stored, settings.retention_days, lost, changes.by_day
    )
    decisions = load_rule.judge(census, stored, changes.by_day, changes.hiding(erased))
    late = {day: decision.late for day, decision in decisions.items()}
    if any(late.values()):
        staged.require_agents(source_id, staged.days)
    changes.store(late, min(census.days, default=None))
    segments.add_late_rows(
        source_id, [day for day, each in decisions.items() if each.late and each.is_exact]
    )
    is_new = [not each.counted_before and settings.counts(each.day) for each in time_ranges]
    staged.store(source_id, is_new, ())
    added = {
        day: views for day, views in (changes.later + Counter(late)).items() if settings.counts(day)
    }

    inexact = [day for day, decision in decisions.items() if not decision.is_exact]
    if comparison:
        comparison.note(connection, late)
        inexact = []
    _judge_days(work, name, source_id, census, stored, added, inexact, thinned)
    evidence.record(connection, source_id, census, findings.noted)
    check_stored_counts(work, name, settings, added, census.today, relatives)
    warnings = list(census.warnings())
    if doubted := [day for day in inexact if stored[day].whole]:
        warnings.append(
            f"The source has lost or changed rows of {span(doubted)} while it may have gained "
            "others, so the ledger does not call the count complete."
        )
    total, everything = sum(added.values()), census.unbounded()
    oldest = everything.days[states.oldest_day(everything)].first_time if everything.days else None
    filled = backfill_hints.fill_in(
        work, name, source_id, census, is_new=not stored, with_segments=bool(segments.check.column)
    )
    changed = segments.settle(source_id) - added.keys()
    summary = derive(work, source_id, added, total)
    roll_up(connection, source_id, {*filled, *changed})
    if filled:
        summary += f", hints filled in on {span(filled)}"
    if changed:
        summary += f", segments updated on {span(changed)}"
    # A column that is refused must cost no count, so the views are stored without it.
    failure = segments.check.refusal and f"{segments.check.refusal} The views are stored."
    return Outcome(summary, total, sorted({*added, *changed}), warnings, oldest, failure)


def _read(work: Work, name: str, known: Source | None, stored: Ledger) -> SourceCounts:
    connection, settings = work.connection, work.settings.table_sources()[name]
    with open_view_log(name, settings, work.now) as log:
        work.progress("taking the census")
        relatives = overlap.relatives_of(work, log)
        writes = evidence.Evidence(connection, known, log, work.zone)
        if not known and first_count.is_possible(log):
            counts = first_count.read(connection, log, work.zone)
            findings = writes.findings(counts[0], {}, ())
            return SourceCounts(log.address, relatives, *counts, Segments(connection), findings)
        census, check = table_census.take(work, log, known, stored, writes)
        is_redefined = known and redefinition.verify_move(known, log, stored, census)
        if is_redefined or redefinition.is_confirmed(connection, name):
            wanted, purged = list(census.days), redefinition.last_purged(log, stored, census)
        else:
            wanted, purged = days_to_recount(census, stored), None
        time_ranges = time_ranges_of(wanted, census, stored)
        days = [time_range.day for time_range in time_ranges]
        work.progress(f"recounting {counted(len(set(days)), 'day')}")
        segments = read_segments(connection, log, census, known, stored, time_ranges, check)
        found = recount(log, census, time_ranges, with_segments=bool(segments.check.column))
        staged = facts.stage(connection, days, found)
        segments.keep_snapshot(time_ranges)
        totals = zip(time_ranges, staged.totals, strict=True)
        kept = {each.day: rows for each, rows in totals if each.counted_before}
        unpurged = moving_times.unpurged_days(census, stored, settings.retention_days)
        findings = writes.findings(census, evidence.rows_lost(census, stored, kept), unpurged)
    return SourceCounts(
        log.address, relatives, census, time_ranges, staged, segments, findings, purged
    )


def _judge_days(
    work: Work,
    name: str,
    source_id: int,
    census: Census,
    stored: Ledger,
    added: Mapping[date, int],
    inexact: Collection[date],
    thinned: list[date],
) -> None:
    """Write the ledger, and raise an alert for the days that have lost rows unseen."""
    connection, retention = work.connection, work.settings.table_sources()[name].retention_days
    events = {day: stored.get(day, Day(day)).events + views for day, views in added.items()}
    judged = states.judge(census, stored, events, retention, {*inexact, *thinned})
    days = stored | {each.day: each for each in judged.days}
    noted = (load_rule.noted(each, census, each.day in added) for each in days.values())
    ledger.write(connection, source_id, [each for each in noted if each != stored.get(each.day)])
    ledger.forget(connection, source_id, judged.withdrawn)
    lost = {*judged.lost} - {*thinned}
    for alert in (losses.alert(name, thinned), states.lost_alert(lost)):
        if alert.days:
            alerts.add(connection, NAME, name, alert)
    alerts.replace(connection, NAME, name, [UNDATED], census.alerts())
