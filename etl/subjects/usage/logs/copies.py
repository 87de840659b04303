"""Find the lines of a log that its source has already counted from an edited copy.

If the log contains all of another file, line for line, those lines are left out. Any other
similarity is for the user to decide.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.files import coverage, positions, runs, similarity
from etl.feeds.files.fingerprint import marks_of
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.runs import Run
from etl.feeds.files.sample import BROWSER, HOUR, Sample, SampledLine
from etl.feeds.files.similarity import Lines
from etl.subjects.usage.logs.comparison import Comparison
from etl.subjects.usage.logs.formats.hints import MARK
from etl.subjects.usage.logs.kinds import FILTERED_ASSET
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.open_log import OpenLog, lines_of, narrowed
from etl.subjects.usage.logs.refusals import Doubt
from etl.subjects.usage.logs.tally import Chunk

# So many of the busiest agents are looked up in the facts, to compare lines with no sample.
AGENTS_COMPARED = 20
# Runs are taken from so many browsers' lines, if the first few chunks have them.
LINES_FOR_RUNS, CHUNKS_FOR_RUNS = 500, 4
BROWSER_LINE = re.compile(BROWSER + rb".*\n")


@dataclass
class Matches:
    # The files that the log contains line for line, each with its lines in the log.
    contained: list[tuple[Position, range]] = field(default_factory=list)
    # The files that the log resembles, each with the lines that seem to be that file's, if known.
    similar: list[tuple[Position, range | None]] = field(default_factory=list)
    doubt: Doubt = Doubt.REPEATS

    def __bool__(self) -> bool:
        return bool(self.contained or self.similar)


@dataclass
class Copies:
    connection: Connection
    source_id: int
    files: KnownFiles
    log: OpenLog

    @cached_property
    def runs(self) -> list[Run]:
        """The runs of the log's first lines."""
        return self._runs_in(self.log.again())

    def find(self, numbers: LineNumbers, theirs: Sample, whole: Sample) -> Matches:
        """Find the files that lines `numbers` repeat.

        `theirs` samples those lines, `whole` the log.
        """
        earlier = self.log.cursor.earlier
        others = positions.overlapping(self.connection, self.source_id, theirs.seconds)
        others = [each for each in others if not (earlier and each.id == earlier.id)]
        sampled = [each for each in others if each.sample]
        unsampled = [each for each in others if not each.sample]
        return (
            Matches(self._contained(numbers, whole, [(n, [theirs, whole]) for n in sampled]))
            or Matches(similar=self._at_other_times(numbers), doubt=Doubt.OTHER_TIMES)
            or self._similar(Comparison(self.files, self.log, numbers, theirs), whole, sampled)
            or Matches(similar=self._similar_without_samples(numbers, theirs, unsampled))
        )

    def lines_of(self, found: Matches, numbers: LineNumbers, theirs: Sample) -> LineNumbers:
        """The lines to leave out of a confirmed copy.

        Unless the original's own lines are known, they are all those of its times.
        """
        repeated, spans = LineNumbers(), []
        unplaced = [other for other, lines in found.similar if other.sample and not lines]
        comparison = Comparison(self.files, self.log, numbers, theirs)
        if unplaced and (exact := comparison.lines_from(unplaced)):
            return exact
        for other, lines in found.contained + found.similar:
            if lines:
                repeated.add_all(self._accounted_for(other, lines))
            elif other.sample:
                spans.append(other.sample.seconds)
            elif other.last_time:
                spans += (
                    range(int(first.timestamp()), int(min(last, other.last_time).timestamp()) + 1)
                    for first, last, _ in coverage.read(self.connection, self.source_id).intervals
                )
        for chunk in self.log.only(numbers) if spans else ():
            own = self.files.tallier.lines(chunk, theirs.seconds)
            wanted = {s for s in {line.second for line in own} if any(s in span for span in spans)}
            repeated.add(line.number for line in own if line.second in wanted)
        return repeated

    def _similar(self, comparison: Comparison, whole: Sample, others: list[Position]) -> Matches:
        """Compare the samples, and then the lines of the files that those leave in doubt."""
        earlier, theirs = self.log.cursor.earlier, comparison.sample
        others = [each for each in others if not (earlier and each.is_confirmed)]
        alike = [each for each in others if similarity.are_alike(theirs, each.sample)]
        if similar := [n for n in alike if not similarity.only_begin_alike(theirs, n.sample)]:
            return Matches(similar=[(each, None) for each in similar])
        others = [each for each in others if each not in alike]
        if excerpts := comparison.excerpts_among(
            each for each in others if similarity.may_be_part(each.sample, whole)
        ):
            known = [(other, [lines]) for other, lines in excerpts]
            contained = self._contained(comparison.numbers, whole, known)
            return Matches(contained) or Matches(similar=[(other, None) for other, _ in excerpts])
        # A file that was no excerpt does not become one by growing.
        originals, doubtful = comparison.originals_among(
            each
            for each in others
            if (not earlier or earlier.is_copy or each.is_copy)
            and similarity.may_be_part(theirs, each.sample)
        )
        doubt = Doubt.REPEATS if originals else Doubt.TOO_FEW
        return Matches(similar=[(each, None) for each in originals or doubtful], doubt=doubt)

    def _at_other_times(self, numbers: LineNumbers) -> list[tuple[Position, range | None]]:
        # In a joined file, the next part begins after the lines that have been left out.
        is_first = numbers.first() == self.log.first_new
        ours = self.runs if is_first else self._runs_in(self.log.only(numbers))
        found: list[tuple[Position, range | None]] = []
        for other in positions.sharing_runs(self.connection, self.source_id, ours) if ours else ():
            if (offset := runs.offset_at_other_times(ours, other.runs)) is not None:
                lines = range(offset + 1, offset + other.lines + 1)
                if numbers.without(self._accounted_for(other, lines)) != numbers:
                    found.append((other, lines))
        return found

    def _runs_in(self, chunks: Iterable[Chunk]) -> list[Run]:
        lines, left = list[SampledLine](), LINES_FOR_RUNS
        for chunk in islice(chunks, CHUNKS_FOR_RUNS):
            if found := list(islice(BROWSER_LINE.finditer(chunk.block), left)):
                start = chunk._replace(block=chunk.block[: found[-1].end()])
                lines += self.files.tallier.lines(start)
            if not (left := left - len(found)):
                break
        return runs.among(lines)

    def _contained(
        self,
        numbers: LineNumbers,
        whole: Sample,
        others: Iterable[tuple[Position, Sequence[Lines]]],
    ) -> list[tuple[Position, range]]:
        """The files that the log has line for line. Each comes with lines by which to place it."""
        places = []
        for other, known in others:
            offsets = (similarity.offset_in(each, other.sample) for each in known)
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
                    sample.add_all(self.files.tallier.tally([part]).summary.sample)
        return [
            (other, lines)
            for (other, lines), (*_, sample) in zip(places, parts, strict=True)
            if sample == other.sample.moved(lines.start - 1)
        ]

    def _accounted_for(self, other: Position, lines: range) -> LineNumbers:
        """Those of `lines` that the other file has counted, or is still present to count."""
        is_gone = other.sample and other.id not in self.files.seen
        return _counted(other, lines) if is_gone else LineNumbers.of(lines)

    def _may_contain(self, other: Position, offset: int, whole: Sample) -> bool:
        # Whether the log may be an edited copy of `other`, starting at line `offset`.
        # Two servers may begin with the same health checks. An edit, though, replaces the original
        # with a file that begins differently.
        cursor = self.log.cursor
        is_replaced = not (offset or cursor.earlier or other.id in self.files.seen)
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
            tally = self.files.tallier.tally([chunk])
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
