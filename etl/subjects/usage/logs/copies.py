"""Find the lines of a log that its source has already counted from an edited copy.

If the log contains all of another file, line for line, those lines are left out. Any other
similarity is for the user to decide.
"""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.files import coverage, positions, similarity
from etl.feeds.files.fingerprint import marks_of
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import BROWSER, HOUR, Sample
from etl.subjects.usage.logs.formats.hints import MARK
from etl.subjects.usage.logs.kinds import FILTERED_ASSET
from etl.subjects.usage.logs.open_log import OpenLog, lines_of, narrowed
from etl.subjects.usage.logs.tally import Tallier

# So many of the busiest agents are looked up in the facts, to compare lines with no sample.
AGENTS_COMPARED = 20


@dataclass
class Matches:
    # The files that the log contains line for line, each with its lines in the log.
    contained: list[tuple[Position, range]] = field(default_factory=list)
    # The files that the log resembles, each with the lines that seem to be that file's, if known.
    similar: list[tuple[Position, range | None]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.contained or self.similar)


@dataclass
class Copies:
    connection: Connection
    source_id: int
    tallier: Tallier
    log: OpenLog
    # The ids of the files that this load has seen.
    present: Collection[int]

    def find(self, numbers: LineNumbers, theirs: Sample, whole: Sample) -> Matches:
        """Find the files that lines `numbers` repeat.

        `theirs` samples those lines, `whole` the log.
        """
        earlier = self.log.cursor.earlier
        others = positions.overlapping(self.connection, self.source_id, theirs.seconds)
        others = [each for each in others if not (earlier and each.id == earlier.id)]
        sampled = [each for each in others if each.sample]
        if contained := self._contained(numbers, theirs, whole, sampled):
            return Matches(contained)
        similar: list[tuple[Position, range | None]] = [
            (each, None)
            for each in sampled
            if not each.is_confirmed
            and similarity.are_alike(theirs, each.sample)
            and not similarity.only_begin_alike(theirs, each.sample)
        ]
        unsampled = [each for each in others if not each.sample]
        return Matches(similar=similar or self._similar_without_samples(numbers, theirs, unsampled))

    def lines_of(self, similar: Iterable[tuple[Position, range | None]]) -> LineNumbers:
        """The lines to leave out of a confirmed copy: those at times that the original covers."""
        numbers, spans = LineNumbers(), []
        for other, lines in similar:
            if lines:
                numbers.add_all(self._accounted_for(other, lines))
            elif other.sample:
                spans.append(other.sample.seconds)
            elif other.last_time:
                spans += (
                    range(int(first.timestamp()), int(min(last, other.last_time).timestamp()) + 1)
                    for first, last, _ in coverage.read(self.connection, self.source_id).intervals
                )
        for chunk in self.log.again() if spans else ():
            seconds = self.tallier.seconds(chunk)
            wanted = {s for s in set(seconds.values()) if any(s in span for span in spans)}
            numbers.add(number for number, second in seconds.items() if second in wanted)
        return numbers

    def _contained(
        self, numbers: LineNumbers, theirs: Sample, whole: Sample, others: Sequence[Position]
    ) -> list[tuple[Position, range]]:
        places = []
        for other in others:
            offsets = (similarity.offset_in(each, other.sample) for each in (theirs, whole))
            for offset in {each for each in offsets if each is not None}:
                lines = range(offset + 1, offset + other.lines + 1)
                is_new = numbers.without(self._accounted_for(other, lines)) != numbers
                if is_new and self._may_contain(other, offset, whole):
                    places.append((other, lines))
        parts = [(lines, _counted(other, lines), Sample()) for other, lines in places]
        for chunk in self.log.again() if places else ():
            own = lines_of(chunk)
            for lines, wanted, sample in parts:
                is_near = lines.start < own.stop and own.start < lines.stop
                if is_near and (part := narrowed(chunk, wanted)):
                    sample.add_all(self.tallier.tally([part]).summary.sample)
        return [
            (other, lines)
            for (other, lines), (*_, sample) in zip(places, parts, strict=True)
            if sample == other.sample.moved(lines.start - 1)
        ]

    def _accounted_for(self, other: Position, lines: range) -> LineNumbers:
        """Those of `lines` that the other file has counted, or is still present to count."""
        is_gone = other.sample and other.id not in self.present
        return _counted(other, lines) if is_gone else LineNumbers.of(lines)

    def _may_contain(self, other: Position, offset: int, whole: Sample) -> bool:
        # Whether the log may be an edited copy of `other`, starting at line `offset`.
        # Two servers may begin with the same health checks. An edit, though, replaces the original
        # with a file that begins differently.
        cursor = self.log.cursor
        is_replaced = not (offset or cursor.earlier or other.id in self.present)
        if (is_replaced and other.head != cursor.head) or (
            offset and other.sample.records >= similarity.ENOUGH_LINES
        ):
            return True
        return similarity.are_alike(whole, other.sample)

    def _similar_without_samples(
        self, numbers: LineNumbers, theirs: Sample, others: Sequence[Position]
    ) -> list[tuple[Position, range | None]]:
        """Compare with files of which only the length, last time, counts and marks are known."""
        if not others:
            return []
        for other in others:
            for first in {1, numbers.first()}:
                lines = range(first, first + other.lines)
                if numbers.among(lines) and self._ends_as(other, lines, theirs):
                    return [(other, lines)]
        marks = array("H")
        for chunk in self.log.only(numbers):
            marks.frombytes(marks_of([n for n in chunk.block.split(b"\n") if BROWSER in n]))
        return [
            (each, None) for each in others if similarity.repeats_lines_of(marks, each.fingerprint)
        ]

    def _ends_as(self, other: Position, lines: range, sample: Sample) -> bool:
        """Whether these lines end when the other file did, and the facts hold their requests."""
        last = int(other.last_time.timestamp()) if other.last_time else 0
        hour = sample.hours.get(last // HOUR)
        # Reading the lines is slow, so first check that the last could belong to that hour.
        if lines[-1] > self.log.tail.first_line or not hour:
            return False
        if lines[-1] < min(line.number for line in hour.lines):
            return False
        times, requests = [], Counter[tuple[date, bytes]]()
        for chunk in self.log.only(_counted(other, lines)):
            tally = self.tallier.tally([chunk])
            times += [interval.last_time for interval in tally.summary.intervals]
            for (day, hinted, kind), count in tally.counts().items():
                agent = hinted.partition(MARK)[0]
                requests[day, agent] += count * (kind != FILTERED_ASSET and len(agent) > 1)
        if max(times, default=None) != other.last_time:
            return False
        busiest = (+requests).most_common(AGENTS_COMPARED)
        reached: int = sql.run(
            self.connection,
            "usage/holds_requests",
            source_id=self.source_id,
            days=[day for (day, _), _ in busiest],
            agents=[
                agent.replace(b"\0", b"").decode(errors="replace") for (_, agent), _ in busiest
            ],
            requests=[count for _, count in busiest],
        ).scalar_one()
        return reached > 0 and reached >= similarity.MOST_SHARED * len(busiest)


def _counted(other: Position, lines: range) -> LineNumbers:
    """Those of `lines` that the other file counted: all but its bad lines."""
    return LineNumbers.of(lines).without(other.skipped.moved(lines.start - 1))
