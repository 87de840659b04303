"""Compare a log with files that only version 0.1 read, which took no samples.

Only their lengths, last times and marks are known, and the counts of their days.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from etl.db import sql
from etl.feeds.files import coverage, similarity
from etl.feeds.files.fingerprint import marks_of
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import BROWSER, HOUR, Sample, SampledLine
from etl.subjects.usage.logs.formats.hints import MARK
from etl.subjects.usage.logs.kinds import FILTERED_ASSET
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.repeats import Repeats

# So many of the busiest agents are looked up in the facts.
AGENTS_COMPARED = 20


def similar(
    files: KnownFiles,
    log: OpenLog,
    numbers: LineNumbers,
    theirs: Sample,
    others: Sequence[Position],
) -> list[tuple[Position, range | None]]:
    """The files that lines `numbers` resemble, each with its place in the log, if known."""
    if not others:
        return []
    for other in others:
        for first in {1, numbers.first()}:
            lines = range(first, first + other.lines)
            if numbers.among(lines) and _ends_as(files, log, other, lines, theirs):
                return [(other, lines)]
    marks = array("H")
    for chunk in log.only(numbers):
        marks.frombytes(marks_of([n for n in chunk.block.split(b"\n") if BROWSER in n]))
    return [(each, None) for each in others if similarity.repeats_lines_of(marks, each.fingerprint)]


def repeats(files: KnownFiles, lines: Iterable[SampledLine], others: Sequence[Position]) -> Repeats:
    """The lines of the times that the source covered until those files ended."""
    end = max(int(other.last_time.timestamp()) for other in others if other.last_time)
    spans = [
        range(int(first.timestamp()), min(int(last.timestamp()), end) + 1)
        for first, last, _ in coverage.read(files.connection, files.source_id).intervals
    ]
    found, hours = LineNumbers(), set()
    for line in lines:
        if any(line.second in span for span in spans):
            found.add([line.number])
            hours.add(line.second // HOUR)
    return Repeats(found, hours if len(found) > sum(other.lines for other in others) else set())


def _ends_as(
    files: KnownFiles, log: OpenLog, other: Position, lines: range, sample: Sample
) -> bool:
    """Whether these lines end when the other file did, and the facts hold their requests."""
    last = int(other.last_time.timestamp()) if other.last_time else 0
    hour = sample.hours.get(last // HOUR)
    # Reading the lines is slow, so first check that the last could belong to that hour.
    if lines[-1] > log.tail.first_line or not hour:
        return False
    if lines[-1] < min(line.number for line in hour.lines):
        return False
    times, requests = [], Counter[tuple[date, bytes]]()
    for chunk in log.only(other.counted_among(lines)):
        tally = files.tallier.tally([chunk])
        times += [interval.last_time for interval in tally.summary.intervals]
        for (day, hinted, kind), count in tally.counts().items():
            agent = hinted.partition(MARK)[0]
            requests[day, agent] += count * (kind != FILTERED_ASSET and len(agent) > 1)
    if max(times, default=None) != other.last_time:
        return False
    busiest = (+requests).most_common(AGENTS_COMPARED)
    reached: int = sql.run(
        files.connection,
        "usage/holds_requests",
        source_id=files.source_id,
        days=[day for (day, _), _ in busiest],
        agents=[agent.replace(b"\0", b"").decode(errors="replace") for (_, agent), _ in busiest],
        requests=[count for _, count in busiest],
    ).scalar_one()
    return reached > 0 and reached >= similarity.MOST_SHARED * len(busiest)
