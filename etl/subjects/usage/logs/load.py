"""Load one source of access logs."""

from collections.abc import Mapping
from contextlib import closing
from datetime import UTC, datetime
from io import BufferedRandom
from pathlib import Path
from zoneinfo import ZoneInfo

from etl.config.sources import LogSource
from etl.errors import EtlError, UsageError
from etl.feeds import ledger, sources
from etl.feeds.calendar import day_of
from etl.feeds.files import Confirmation, gaps
from etl.feeds.files.intervals import IntervalsByDay
from etl.feeds.files.paths import matching
from etl.subjects.subject import Outcome, Work
from etl.subjects.usage import LOGS_ADDRESS, NAME
from etl.subjects.usage.count_checks import check_stored_counts
from etl.subjects.usage.derive import enrich_and_roll_up
from etl.subjects.usage.logs import day_states, files, units, unmatched
from etl.subjects.usage.logs.file_state import FileResult
from etl.subjects.usage.logs.filters import Filters
from etl.subjects.usage.logs.formats.choice import format_of, is_detected
from etl.subjects.usage.logs.reader import USUAL_FORMAT, LogReader
from etl.subjects.usage.logs.staging import Staging
from etl.subjects.usage.logs.tally import LineSummary, Tallier
from etl.subjects.usage.logs.timeline import Clock
from etl.subjects.usage.logs.workers import WorkerPool
from etl.words import counted, printable

WARNINGS_NAMED = 20
# Few, since refusals share one line, here and in `etl status`.
REFUSALS_NAMED = 5


def load(
    work: Work,
    name: str,
    source: LogSource,
    *,
    even_if_retired: bool = False,
    confirmation: Confirmation | None = None,
    pipes: Mapping[Path, BufferedRandom] = {},
) -> Outcome:
    connection = work.connection
    known = sources.known(connection, NAME).get(name)
    if known and known.retired_at and not even_if_retired:
        return Outcome("retired, so not loaded")
    if known and known.address != LOGS_ADDRESS and ledger.read(connection, known.id):
        raise UsageError(
            f"Source {name} holds the views of a table, which logs would count again; "
            "give the logs another name."
        )
    now = work.now or datetime.now(UTC)
    is_known = source.timezone or work.zone.key == "UTC"
    written_in = ZoneInfo(source.timezone or "UTC") if is_known else None
    clock = Clock(work.zone, written_in, now)
    tallier = Tallier(format_of(source), Filters(source), clock, bool(source.segment))
    if not (paths := [*matching(source.paths), *pipes]):
        patterns = ", ".join(map(str, source.paths))
        raise EtlError(
            f"Source {name} has no file at {patterns}; check its paths and their rights."
        )
    source_id = sources.register(connection, NAME, name, LOGS_ADDRESS)

    with closing(WorkerPool(tallier)) as pool:

        def new_reader() -> LogReader:
            staging = Staging(connection, source)
            return LogReader(
                work, name, source, source_id, tallier, pool, staging, confirmation, pipes
            )

        read = files.read(connection, source_id, paths, new_reader)
        failure = " ".join(_first_few(read.refusals, REFUSALS_NAMED))
        if len(read.refusals) == len(paths):
            raise EtlError(failure)
        judged = gaps.judge(connection, source_id, read.intervals, read.seen, work.zone, now)
        unmatched.record_losses(read, judged.intervals)

    work.progress("storing the counts")
    stored, total = read.reader.staging.store(source_id, source), read.total
    day_states.settle(work, name, source_id, source, judged, total.counted, now)
    settled = units.settle(connection, name, source_id, source, stored)
    added, days = stored.views(source.count), sorted({*stored.requests, *settled.days})
    said = [*settled.news, *enrich_and_roll_up(work, source_id, days)]
    # No further loads are expected of files that are only named on the command line.
    today = day_of(now, work.zone) if name in work.settings.sources else None
    check_stored_counts(work, name, source, +stored.requests, today)
    if is_detected(source) and (total.wrappers or total.formats.keys() - {USUAL_FORMAT}):
        said.append(_read_as(total))
    if total.filtered:
        said.append(f"{counted(_records(total.filtered), 'request')} filtered out")
    if passed := sum(n.records for day, n in total.counted.items() if not source.counts(day)):
        said.append(f"{counted(passed, 'request')} outside first_day and last_day")
    if recovered := sum(result.recovered for result in read.files.values()):
        said.append(f"{counted(recovered, 'skipped line')} recovered")
    if repeated := sum(result.repeated for result in read.files.values()):
        said.append(f"{counted(repeated, 'line')} already counted from other files")
    if total.bad:
        said.append(counted(total.bad, "bad line"))
    remarks = [each for path, result in read.files.items() for each in _remarks(path, result)]
    hosts = read.reader.staging.hosts
    warnings = [*_first_few(remarks, WARNINGS_NAMED), *(hosts.warnings() if added else ())]
    failure = " ".join(filter(None, [failure, hosts.refusal(name)]))
    return Outcome(", ".join(said), added, days, warnings, failure=failure or None)


def _read_as(total: LineSummary) -> str:
    wrappers = " and ".join(sorted(total.wrappers))
    return f"read as {' and '.join(sorted(total.formats))}" + (
        wrappers and f" ({wrappers} unwrapped)"
    )


def _remarks(path: Path, result: FileResult) -> list[str]:
    """Warnings about one file. A bad line is never quoted, since it may hold an IP address."""
    name, summary, remarks = printable(str(path)), result.summary, []
    if summary.bad:
        lines = [f"line {number} ({reason})" for number, reason in summary.bad_lines]
        if more := summary.bad - len(lines):
            lines.append(f"and {more:,} more")
        remarks.append(f"{name}: {counted(summary.bad, 'bad line')} skipped: {', '.join(lines)}.")
        if result.other_formats:
            remarks[-1] += (
                f" Lines of {' and '.join(result.other_formats)} take turns with those of "
                f"{USUAL_FORMAT}, and may be the same requests. Set format to the one to count."
            )
        elif more and not summary.retry_at:
            remarks[-1] += " If they are in another format, a load with that one counts them."
    if result.unfinished:
        remarks.append(
            f"{name}: line {result.unfinished} has not ended, so it waits for a later load."
        )
    return remarks


def _first_few(messages: list[str], most: int) -> list[str]:
    more = len(messages) - most
    return [*messages[:most], f"And {more:,} more like these."] if more > 0 else messages


def _records(intervals: IntervalsByDay) -> int:
    return sum(interval.records for interval in intervals.values())
