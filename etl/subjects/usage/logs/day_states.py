"""Decide the states of a log source's days, and raise an alert for each cause of missing lines."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime

from etl.config.sources import DaysCounted
from etl.db import sql
from etl.feeds import alerts, ledger
from etl.feeds.alerts import Alert
from etl.feeds.files import coverage, gaps, losses, positions
from etl.feeds.files.gaps import JudgedGaps
from etl.feeds.files.hourly_traffic import Silence
from etl.feeds.files.intervals import MOST_AHEAD, IntervalsByDay
from etl.feeds.files.losses import Uncounted
from etl.subjects.subject import Work
from etl.subjects.usage import NAME
from etl.subjects.usage.logs.bounds import days_passed_over
from etl.words import counted, printable

UNMATCHED, REFUSED, GAP = "unmatched_files", "refused_files", "gap"
BAD_LINES, LEFT_OUT = "bad_lines", "left_out"
KINDS = UNMATCHED, REFUSED, GAP, BAD_LINES, LEFT_OUT
FILES_NAMED = 3


def settle(
    work: Work,
    name: str,
    source_id: int,
    bounds: DaysCounted,
    judged: JudgedGaps,
    new: IntervalsByDay,
    now: datetime,
) -> None:
    connection = work.connection
    lost = [loss for loss in losses.read(connection, source_id) if loss.days]
    unsure = positions.unsure_days(connection, source_id)
    if judged.intervals:
        stored = ledger.read(connection, source_id)
        lacking = {day for loss in lost for day in loss.days}.union(unsure)
        lacking |= days_passed_over(connection, source_id, bounds, new)
        days = list(coverage.judge(judged.intervals, lacking, new, stored, work.zone, now))
        changed = [day for day in days if day != stored.get(day.day) and bounds.counts(day.day)]
        ledger.write(connection, source_id, changed)
        if unlisted := stored.keys() - {day.day for day in days}:
            ledger.forget(connection, source_id, unlisted)
    silences = [each for each in judged.certain if _lacks_a_file(work, source_id, each, now)]
    found = [
        alert._replace(days=counted_days)
        for alert in _alerts(work, name, lost, silences, unsure)
        if (counted_days := list(filter(bounds.counts, alert.days))) or not alert.days
    ]
    alerts.replace(connection, NAME, name, KINDS, found)


def _lacks_a_file(work: Work, source_id: int, silence: Silence, now: datetime) -> bool:
    """Whether a missing file could explain the silence, unlike a stray date or a long shutdown."""
    if silence.end - silence.start <= coverage.LONGEST_QUIET:
        return True
    times = {"first_time": silence.start, "last_time": silence.end}
    return not (
        silence.end > now + MOST_AHEAD
        or silence.end - silence.start > coverage.LONGEST_LISTED_GAP
        or sql.run(work.connection, "feeds/files/is_spanned", source_id=source_id, **times).scalar()
    )


def _alerts(
    work: Work,
    name: str,
    lost: Sequence[Uncounted],
    silences: Sequence[Silence],
    unsure: Mapping[date, str],
) -> Iterator[Alert]:
    unread = [loss for loss in lost if loss.seal]

    def days_of(files: Sequence[Uncounted]) -> set[date]:
        explained = (each for each in silences if any(_overlap(each, loss) for loss in files))
        days = {day for loss in files for day in loss.days}
        return days.union(*(gaps.days_touched(each, work.zone) for each in explained))

    if refused := [loss for loss in unread if loss.lines]:
        yield Alert(
            REFUSED,
            f"Some lines of {_names(refused)} are in no other file, and have not been counted, "
            "since the rest seem to be a copy.",
            f"Run `etl load FILE --source {name}`, and answer its question.",
            days_of(refused),
        )
    if unmatched := [loss for loss in unread if not loss.lines]:
        yield Alert(
            UNMATCHED,
            f"Lines were rotated into {_names(unmatched)} before any load counted them, and the "
            "source's paths do not match there.",
            f'End the paths under [sources.{name}] with *, as in "log/*.log*", and load again.',
            days_of(unmatched),
        )
    if silences := [each for each in silences if not any(_overlap(each, n) for n in unread)]:
        start, end = (f"{n.astimezone(work.zone):%Y-%m-%d %H:%M}" for n in silences[-1][:2])
        others = f", nor {counted(len(silences) - 1, 'earlier gap')}" if silences[1:] else ""
        yield Alert(
            GAP,
            f"No file covers {start} to {end}{others}, though the log has lines at such times.",
            f"Have the paths under [sources.{name}] take in the rotated files, load the archives "
            f"with `etl load FILE --source {name}`, or load more often than they expire.",
            {day for each in silences for day in gaps.days_touched(each, work.zone)},
        )
    if bad := [loss for loss in lost if not loss.seal]:
        yield Alert(
            BAD_LINES,
            f"Nothing was counted from {counted(sum(loss.lines for loss in bad), 'bad line')} "
            f"of {_names(bad)}.",
            f"If they are in another format, run `etl load FILE --source {name} --log-format "
            "FORMAT`. If they are dated in the future, set the clock and load again.",
            {day for loss in bad for day in loss.days},
        )
    if unsure:
        copies = [Uncounted(printable(path)) for path in sorted(unsure.values())]
        yield Alert(
            LEFT_OUT,
            f"Some lines of {_names(copies)} were left out as a copy's, but may be new.",
            f"Have the paths under [sources.{name}] take in the whole logs of those days, and run "
            f"`etl reload --source {name} --from {min(unsure)} --to {max(unsure)}`.",
            unsure.keys(),
        )


def _overlap(silence: Silence, loss: Uncounted) -> bool:
    first, last = loss.first_time, loss.last_time
    return bool(first and last and first < silence.end and silence.start < last)


def _names(lost: Sequence[Uncounted]) -> str:
    names = list(dict.fromkeys(loss.name for loss in lost))
    more = f" and {counted(len(names) - FILES_NAMED, 'other file')}" if names[FILES_NAMED:] else ""
    return ", ".join(names[:FILES_NAMED]) + more
