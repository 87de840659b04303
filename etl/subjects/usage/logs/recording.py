"""Store how far a file was read, with its sample, its lines by hour and its bad lines."""

from typing import NamedTuple

from etl.feeds.calendar import day_of
from etl.feeds.files import coverage, hourly_traffic, losses, positions
from etl.feeds.files.intervals import Interval
from etl.feeds.files.losses import Uncounted
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import HOUR, Sample, time_of
from etl.subjects.subject import Work
from etl.subjects.usage.logs.file_state import FileState
from etl.subjects.usage.logs.tally import LineSummary
from etl.words import printable


class ReadBy(NamedTuple):
    source_id: int
    source: str
    # A digest of the settings that decide whether a line can be read.
    settings: bytes
    # The user has said that the file is no copy.
    is_confirmed: bool


def record(work: Work, file: FileState, recovered: LineSummary, read_by: ReadBy) -> None:
    """Store the file's position, and complete its result.

    `recovered` are its formerly bad lines.
    """
    connection, earlier, result = work.connection, file.earlier, file.result
    summary, sample, cursor = result.summary, file.sample, file.log.cursor
    summary.add(recovered)
    sample.add_all(recovered.sample)
    result.recovered = recovered.requests
    hours = Sample(dict(file.old_sample.hours) if earlier and not earlier.sample else {})
    hours.add_all(summary.sample)
    # The result lasts until the load ends, which may be thousands of files later.
    summary.sample = Sample()
    has_read = summary.requests or summary.bad or file.copied
    if not (has_read or hours):
        result.file = earlier and earlier.seen
        return
    by_hour = {number: hour.records for number, hour in hours.hours.items()}
    hourly_traffic.add(connection, read_by.source_id, by_hour)
    result.is_new, result.intervals = not earlier, _intervals(file)
    ends = [interval.last_time for interval in result.intervals]
    last_line = file.log.tail.first_line
    within = [other for other, lines in file.copied.contained if lines[-1] <= last_line]
    ends += [other.last_time for other in within if other.last_time]
    ends += [time_of(sample.seconds[-1])] if sample else []
    overlaps = any(n.start < 1 or n[-1] > last_line for _, n in file.copied.contained)
    unsure = {day for other in _replaced(file) for day in other.unsure_days}
    for hour in file.unsure_hours:
        unsure.update(day_of(time_of(hour * HOUR + n), work.zone) for n in (0, HOUR - 1))
    position = Position(
        0,
        read_by.source_id,
        read_by.source,
        cursor.head,
        read_with=earlier.read_with if earlier and not has_read else read_by.settings,
        last_time=max(ends, default=None),
        tail=file.tail,
        skipped=file.skipped,
        retry_at=summary.retry_at,
        fingerprint=cursor.fingerprinter.fingerprint(),
        sample=sample,
        is_confirmed=read_by.is_confirmed,
        is_copy=bool(file.copied.similar or overlaps or (earlier and earlier.is_copy)),
        unsure_days=sorted(unsure),
        runs=file.runs or (earlier.runs if earlier else []),
        path=file.path.absolute(),
    )
    for other, lines in file.copied.contained:
        # The other file's bad lines are now this file's to count.
        if (left := other.skipped.without(file.own.moved(1 - lines.start))) != other.skipped:
            positions.keep_skipped(connection, other, left)
    for other in _replaced(file):
        positions.forget(connection, other)
    result.file = positions.write(connection, position)
    if days := losses.days_of_bad_lines(position, work.zone):
        loss = Uncounted(printable(str(file.path)), days, len(file.skipped), file_id=result.file.id)
        losses.add(connection, read_by.source_id, loss)


def _intervals(file: FileState) -> list[Interval]:
    """The new lines' intervals, continued from what this file, or its original, had counted."""
    intervals = file.result.summary.intervals
    start = min((interval.first_time for interval in intervals), default=None)
    ends = [
        other.last_time
        for other, _ in file.copied.contained + file.copied.similar
        if other.last_time
    ]
    ends = [end for end in ends if start and end <= start]
    ends += [file.earlier.last_time] if file.earlier and file.earlier.last_time else []
    return coverage.of_one_file(intervals, max(ends, default=None))


def _replaced(file: FileState) -> list[Position]:
    """The positions that this file's replaces.

    A file that was concatenated with others may still grow by itself, so its own position stays.
    """
    if not (earlier := file.earlier):
        # Two servers' logs that began alike have one position, which only one of them may take.
        return file.copied.replaced
    contained = file.copied.contained
    # The position of the concatenated file from before it grew.
    before = [other for other, at in contained if at.start == 1 and other.head == earlier.head]
    # One as long is an equal copy's, which would otherwise be read again at every load.
    shorter = [other for other in before if other.lines < file.log.cursor.fingerprinter.lines]
    is_joined = any(lines.start > 1 for _, lines in contained) or (
        file.copied.similar and earlier.path != file.path.absolute()
    )
    return shorter if before or is_joined else [earlier]
