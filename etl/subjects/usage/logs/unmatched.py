"""Record the new lines that a load left, in refused copies and in unmatched files."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from etl.feeds.calendar import day_of
from etl.feeds.files import losses, positions, rotation, similarity
from etl.feeds.files.content import Content, RefusedError, open_content
from etl.feeds.files.intervals import Interval
from etl.feeds.files.losses import Uncounted
from etl.feeds.files.paths import matching
from etl.feeds.files.sample import Sample, time_of
from etl.subjects.usage.logs.file_state import FileResult
from etl.subjects.usage.logs.files import SourceResult
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.reader import LogReader
from etl.subjects.usage.logs.refusals import CopyError, Doubt
from etl.subjects.usage.logs.tally import LineSummary
from etl.words import printable


def record_losses(read: SourceResult, covered: Sequence[Interval]) -> None:
    """Record the lines as lost until they are loaded, even if the file goes."""
    reader, connection = read.reader, read.reader.work.connection
    stored = [each for each in losses.read(connection, reader.source_id) if each.seal]
    loaded = [each for each in read.files.values() if each.intervals or each.repeated]
    known = {each.seal: each for each in stored if not any(_covers(n, each) for n in loaded)}
    found = []
    for path, refusal in read.refused_copies.items():
        # A file that is still refused is judged afresh.
        known.pop(refusal.head, None)
        if loss := _own_hours(reader, refusal):
            found.append(loss._replace(name=printable(str(path)), seal=refusal.head))
    for path in _unmatched(read):
        with suppress(RefusedError), open_content(path) as content:
            seal = content.seal()
            loss = known.pop(seal, None) or _loss_in(content, reader, covered)
            found.append(loss._replace(name=printable(str(path)), seal=seal))
    # Compressing a file changes its seal, so match by times too.
    times = {(each.first_time, each.last_time) for each in found}
    gone = [n for n in known.values() if n.days and (n.first_time, n.last_time) not in times]
    if sorted([*found, *gone], key=_name) != sorted(stored, key=_name):
        losses.replace_unmatched(connection, reader.source_id, [*found, *gone])


def _own_hours(reader: LogReader, refusal: CopyError) -> Uncounted | None:
    """The hours of a refused copy that its originals lack, which are new whatever the answer."""
    ours, work = refusal.sample, reader.work
    if refusal.doubt is not Doubt.REPEATS or not all(each.sample for each in refusal.others):
        return None
    # The refusal names only the first files that it found.
    near = positions.overlapping(work.connection, reader.source_id, ours.seconds, {})
    alike = (each for each in near if each.sample and similarity.are_alike(ours, each.sample))
    theirs = {number for each in (*refusal.others, *alike) for number in each.sample.hours}
    if not (own := Sample({n: hour for n, hour in ours.hours.items() if n not in theirs})):
        return None
    days = sorted({day_of(time_of(line.second), work.zone) for line in own})
    return Uncounted("", days, own.records, time_of(own.seconds.start), time_of(own.seconds[-1]))


def _unmatched(read: SourceResult) -> list[Path]:
    if not (rotated := set(rotation.beside(read.paths)).difference(read.paths)):
        return []
    # List again, since a rotation may have happened meanwhile. Other sources' files are not lost.
    sources = [read.reader.source, *read.reader.work.settings.log_sources().values()]
    matched = {path.absolute() for source in sources for path in matching(source.paths)}
    return sorted(path for path in rotated if path.absolute() not in matched)


def _covers(result: FileResult, loss: Uncounted) -> bool:
    # Whether a loaded file covers the loss. An edited copy was recorded as lost from its start.
    if result.file and result.repeated:
        _, first, last = result.file
    else:
        first, last = result.intervals[0].first_time, result.intervals[-1].last_time
    if not (first and last and loss.first_time and loss.last_time):
        return False
    return first <= loss.first_time and loss.last_time <= last


def _loss_in(content: Content, reader: LogReader, covered: Sequence[Interval]) -> Uncounted:
    log = OpenLog(reader.work.connection, content, reader.tallier.format)
    earlier, chunks, summary = log.cursor.earlier, log.new(), LineSummary()
    if (earlier and earlier.source_id != reader.source_id) or not (chunk := next(chunks, None)):
        return Uncounted("")
    start = reader.tallier.tally([chunk]).summary.intervals
    # History that was never asked for is not lost.
    if not start or (covered and not earlier and min(start).first_time < covered[0].first_time):
        return Uncounted("")
    for tally in reader.pool.tallies(chain([chunk], chunks)):
        summary.add(tally.summary)
    # For an unknown file, only the times can tell whether its lines were counted.
    lost = [each for each in summary.intervals if earlier or not _is_within(each, covered)]
    if not lost:
        return Uncounted("")
    days = sorted({each.days(reader.work.zone)[0] for each in lost})
    return Uncounted("", days, 0, min(lost).first_time, max(each.last_time for each in lost))


def _is_within(interval: Interval, covered: Sequence[Interval]) -> bool:
    return any(
        n.first_time <= interval.first_time and interval.last_time <= n.last_time for n in covered
    )


def _name(loss: Uncounted) -> tuple[str, bytes | None]:
    return loss.name, loss.seal
