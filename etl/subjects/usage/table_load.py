"""Load one view log: add what is new in the counts that were read, and judge its days."""

from collections import Counter
from collections.abc import Collection, Mapping
from datetime import date

from etl.feeds import alerts, ledger, sources
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import evidence, snapshot, states
from etl.feeds.table.census import UNDATED
from etl.subjects.subject import Outcome, Work
from etl.subjects.usage import (
    NAME,
    backfill_hints,
    load_rule,
    moving_times,
    redefinition,
    row_losses,
    table_read,
)
from etl.subjects.usage.changes import Changes
from etl.subjects.usage.count_checks import check_stored_counts
from etl.subjects.usage.derive import derive
from etl.subjects.usage.rollups import roll_up
from etl.words import span


def load(work: Work, name: str) -> Outcome:
    connection, settings = work.connection, work.settings.table_sources()[name]
    known = sources.known(connection, NAME).get(name)
    if known and known.retired_at:
        return Outcome("retired, so not loaded")
    stored = ledger.read(connection, known.id) if known else {}
    read = snapshot.with_retries(connection, lambda: table_read.read(work, name, known, stored))
    census, time_ranges, staged, segments = (
        read.census,
        read.time_ranges,
        read.staged,
        read.segments,
    )

    work.progress("storing the counts")
    source_id = sources.register(connection, NAME, name, read.address)
    vanished = read.suspects.unpurged.keys() - census.days.keys()
    changes = Changes(staged, source_id, time_ranges, vanished)
    comparison = read.compare_after and redefinition.DefinitionComparison(
        name, stored, census, changes, read.compare_after
    )
    if comparison and known and known.address != read.address:
        comparison.refuse_changes()
    may_have_moved = False
    if known and not known.confirmed:
        may_have_moved = moving_times.verify(known, census, stored, read.suspects, changes)
    # A new definition explains the rows that the days have lost.
    lost = {} if comparison else read.suspects.lost
    erased, thinned = row_losses.note(
        connection, source_id, census, stored, settings.retention_days, lost
    )
    seen = read.shutdown.closing(stored)
    decisions = load_rule.judge(census, seen, changes.by_day, changes.hiding(erased))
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
    _judge_days(work, name, source_id, read, stored, added, inexact, thinned)
    moving_times.update_alert(work, name, [*added] if may_have_moved and erased else [])
    moving_times.note_refusal(connection, source_id, None)
    evidence.record(connection, source_id, census, read.for_next_load)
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
    check_stored_counts(work, name, settings, added, census.today, read.relatives)
    roll_up(connection, source_id, {*filled, *changed})
    if filled:
        summary += f", hints filled in on {span(filled)}"
    if changed:
        summary += f", segments updated on {span(changed)}"
    # A column that is refused must cost no count, so the views are stored without it.
    failure = segments.check.refusal and f"{segments.check.refusal} The views are stored."
    return Outcome(summary, total, sorted({*added, *changed}), warnings, oldest, failure)


def _judge_days(
    work: Work,
    name: str,
    source_id: int,
    read: table_read.SourceCounts,
    stored: Ledger,
    added: Mapping[date, int],
    doubted: Collection[date],
    thinned: list[date],
) -> None:
    """Write the ledger, and raise an alert for the days that have lost rows unseen."""
    connection, retention = work.connection, work.settings.table_sources()[name].retention_days
    events = {day: stored.get(day, Day(day)).events + views for day, views in added.items()}
    census, doubted, watched = read.census, {*doubted, *thinned}, read.shutdown.watched_until
    judged = states.judge(census, stored, events, retention, doubted, watched_until=watched)
    days = stored | {each.day: each for each in judged.days}
    noted = (load_rule.noted(each, census, each.day in added) for each in days.values())
    ledger.write(connection, source_id, [each for each in noted if each != stored.get(each.day)])
    ledger.forget(connection, source_id, judged.withdrawn)
    lost = {*judged.lost} - {*thinned}
    for alert in (row_losses.alert(name, thinned), states.lost_alert(lost, retention)):
        if alert.days:
            alerts.add(connection, NAME, name, alert)
    alerts.replace(connection, NAME, name, [UNDATED], census.alerts())
