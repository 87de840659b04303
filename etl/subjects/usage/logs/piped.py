"""Find the lines of a pipe that were counted before.

Unlike a file, what `tail` or `kubectl logs --since` gives may begin anywhere in what was read.
"""

from etl.feeds.files import similarity
from etl.feeds.files.fingerprint import MARK_SIZE, overlap
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import Sample
from etl.subjects.usage.logs.copies import Copies
from etl.subjects.usage.logs.matches import Matches
from etl.subjects.usage.logs.refusals import Doubt

LINES_COMPARED = 256
# Fewer may match by chance, somewhere in a long pipe.
FEWEST_LINES = 3


class PipedCopies(Copies):
    def find(self, numbers: LineNumbers, theirs: Sample, whole: Sample) -> Matches:
        """Locate the end of each known file in the pipe.

        Any other that shares its times is similar.
        """
        contained, unplaced = [], []
        for other in self._others(theirs.seconds):
            if (end := self._end_of(other)) is None:
                unplaced.append(other)
                continue
            lines = range(end - other.lines + 1, end + 1)
            if self.containment.has_new(numbers, other, lines):
                contained.append((other, lines))
        if found := Matches(contained) or super().find(numbers, theirs, whole):
            return found
        shared = (each for each in unplaced if self._shares_times(each, numbers, theirs))
        return Matches(similar=[(each, None) for each in shared], doubt=Doubt.NOT_ITS_END)

    def _end_of(self, other: Position) -> int | None:
        """The number of the pipe's line that is the other file's last, if those before it agree
        too.
        """
        last, marks = (
            other.fingerprint.last_marks[-LINES_COMPARED * MARK_SIZE :],
            self.containment.marks,
        )
        has_tail = bool(other.tail.size)
        if len(last) >= FEWEST_LINES * MARK_SIZE:
            start = marks.rfind(last)
            if start >= 0 and not start % MARK_SIZE:
                return (start + len(last)) // MARK_SIZE + has_tail
        if lines := overlap(last, marks):
            return lines + has_tail
        return 1 if has_tail and other.tail.begins(self.log.cursor.first_record) else None

    def _shares_times(self, other: Position, numbers: LineNumbers, theirs: Sample) -> bool:
        """Whether lines fall within the other file's times, beyond a few slow requests."""
        if not other.sample:
            return False
        span = other.sample.seconds
        inside = sum(
            span.start < line.second < span[-1]
            for chunk in self.log.only(numbers)
            for line in self.files.tallier.lines(chunk, span)
        )
        return inside >= (1 if theirs.seconds[-1] in span else similarity.ENOUGH_LINES)
