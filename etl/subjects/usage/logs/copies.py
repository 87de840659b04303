"""Find the lines of a log that its source has already counted from an edited copy.

The lines of a file that the log contains are left out. Any other similarity is for the user to
decide, once for each pair of logs.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from etl.feeds.files import Confirmation, answers, positions, request_runs, similarity
from etl.feeds.files.answers import Answers, log_of
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.request_runs import RequestRun
from etl.feeds.files.sample import BROWSER, HOUR, Sample, SampledLine
from etl.subjects.usage.logs import repeats, unsampled
from etl.subjects.usage.logs.containment import Containment
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.line_comparison import LineComparison
from etl.subjects.usage.logs.matches import Matches
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.refusals import Doubt
from etl.subjects.usage.logs.repeats import Repeats
from etl.subjects.usage.logs.tally import Chunk

# Runs are taken from so many browsers' lines, if the first few chunks have them.
LINES_FOR_RUNS, CHUNKS_FOR_RUNS = 500, 4
BROWSER_LINE = re.compile(BROWSER + rb".*\n")


@dataclass
class Copies:
    files: KnownFiles
    path: Path
    log: OpenLog
    answers: Answers
    # The files whose lines have been picked out of the log one by one. What is left is not theirs.
    _picked: set[int] = field(default_factory=set)

    @cached_property
    def containment(self) -> Containment:
        return Containment(self.files, self.path, self.log)

    @cached_property
    def runs(self) -> list[RequestRun]:
        """The runs of the log's first lines."""
        return self._runs_in(self.log.again())

    def find(self, numbers: LineNumbers, theirs: Sample, whole: Sample) -> Matches:
        """Find the files that lines `numbers` repeat.

        `theirs` samples those lines, `whole` the log.
        """
        earlier, span = self.log.cursor.earlier, theirs.seconds
        margin = 0 if earlier and not earlier.is_copy else similarity.WIDEST_ZONE
        near = self._others(range(span.start - margin, span.stop + margin))
        others = [each for each in near if _may_overlap(each, span)]
        sampled = [each for each in others if each.sample]
        old = [each for each in others if not each.sample]
        copied = [each for each in sampled if self._answer(each) is Confirmation.COPY]
        all_lines = LineNumbers.of(range(1, self.log.tail.first_line + 1))
        new = LineComparison(self.files, self.log, numbers, theirs)
        everything = LineComparison(self.files, self.log, all_lines, whole)
        return (
            self.containment.contained(numbers, whole, [(n, [theirs, whole]) for n in sampled])
            or Matches(self.containment.overlapped(numbers, whole, others))
            # A few new lines may be too few to show that the log is still the copy that it was.
            or self._similar(numbers, everything, whole, copied)
            or self._at_other_times(numbers, theirs, near if margin else [])
            or self._similar(numbers, new, whole, sampled)
            or Matches(similar=unsampled.similar(self.files, self.log, numbers, theirs, old))
        )

    def is_answered(self, found: Matches) -> bool:
        """Whether the user has confirmed such a copy between the same logs before."""
        given = {self._answer(other) for other, _ in found.similar}
        return found.doubt is Doubt.REPEATS and given == {Confirmation.COPY}

    def lines_of(self, found: Matches, numbers: LineNumbers, theirs: Sample) -> Repeats:
        """The lines to leave out of a confirmed copy."""
        repeated, unsure, shift = LineNumbers(), set[int](), found.shift
        for other, lines in found.contained + found.similar:
            if lines:
                repeated.add_all(self.containment.accounted_for(other, lines))

        def read() -> Iterator[SampledLine]:
            for chunk in self.log.only(numbers):
                for line in self.files.tallier.lines(chunk):
                    yield line._replace(second=line.second - shift) if shift else line

        unplaced = [other for other, lines in found.similar if not lines]
        self._picked.update(other.id for other in unplaced)
        if sampled := [other for other in unplaced if other.sample]:
            seconds = range(theirs.seconds.start - shift, theirs.seconds.stop - shift)
            picked, hours = repeats.among(read, seconds, sampled, self.files)
            repeated.add_all(picked)
            # A shift by part of an hour spreads each of their hours over two of ours.
            unsure = {n + each for n in hours for each in (shift // HOUR, -(-shift // HOUR))}
        elif unplaced:
            picked, unsure = unsampled.repeats(self.files, read(), unplaced)
            repeated.add_all(picked)
        return Repeats(repeated, unsure)

    def _others(self, seconds: range) -> list[Position]:
        earlier = self.log.cursor.earlier
        passed = self._picked | {earlier.id} if earlier else self._picked
        others = (each for each in self.files.overlapping(seconds) if each.id not in passed)
        return [each for each in others if self._answer(each) is not Confirmation.NEW]

    def _answer(self, other: Position) -> Confirmation | None:
        return answers.between(self.answers, self.path, other.path) if other.path else None

    def _similar(
        self,
        numbers: LineNumbers,
        comparison: LineComparison,
        whole: Sample,
        others: list[Position],
    ) -> Matches:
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
            contained = self.containment.contained(numbers, whole, known)
            return contained or Matches(similar=[(other, None) for other, _ in excerpts])
        # A file that was no excerpt does not become one by growing.
        originals, doubtful = comparison.originals_among(
            each
            for each in others
            if (not earlier or earlier.is_copy or each.is_copy)
            and similarity.may_be_part(theirs, each.sample)
        )
        if originals or not doubtful or self._is_another_servers(doubtful):
            return Matches(similar=[(each, None) for each in originals])
        return Matches(similar=[(each, None) for each in doubtful], doubt=Doubt.TOO_FEW)

    def _is_another_servers(self, others: Iterable[Position]) -> bool:
        """Whether the log's name shows what its lines are too few to show."""
        names = {log_of(each.path) for each in others if each.path}
        return log_of(self.path) not in names and positions.is_a_servers_log(
            self.files.connection, self.files.source_id, self.path.absolute()
        )

    def _at_other_times(
        self, numbers: LineNumbers, theirs: Sample, near: list[Position]
    ) -> Matches:
        found = Matches(doubt=Doubt.OTHER_TIMES)
        for other in near:
            if hours := similarity.hours_ahead(theirs, other.sample):
                return replace(found, similar=[(other, None)], shift=hours * HOUR)
        # In a joined file, the next part begins after the lines that have been left out.
        is_first = numbers.first() == self.log.first_new
        ours = self.runs if is_first else self._runs_in(self.log.only(numbers))
        connection = self.files.connection
        for other in positions.sharing_runs(connection, self.files.source_id, ours) if ours else ():
            if other.id not in self._picked and (place := request_runs.placement(ours, other.runs)):
                if place.shift:
                    return replace(found, similar=[(other, None)], shift=place.shift)
                lines = range(place.offset + 1, place.offset + other.lines + 1)
                if self.containment.has_new(numbers, other, lines):
                    found.similar.append((other, lines))
        return found

    def _runs_in(self, chunks: Iterable[Chunk]) -> list[RequestRun]:
        lines, left = list[SampledLine](), LINES_FOR_RUNS
        for chunk in islice(chunks, CHUNKS_FOR_RUNS):
            if found := list(islice(BROWSER_LINE.finditer(chunk.block), left)):
                start = chunk._replace(block=chunk.block[: found[-1].end()])
                lines += self.files.tallier.lines(start)
            if not (left := left - len(found)):
                break
        return request_runs.among(lines)


def _may_overlap(file: Position, span: range) -> bool:
    is_over = file.last_time and file.last_time.timestamp() < span.start
    return not (is_over or (file.sample and file.sample.seconds.start >= span.stop))
