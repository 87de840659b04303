"""Find the files that a log has line for line, whole or at one of its ends.

Their lines may differ, as masked ones do, only if the log has replaced the file.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from etl.feeds.files import similarity
from etl.feeds.files.fingerprint import MARK_SIZE, marks_of, overlap
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.recognition import head_at
from etl.feeds.files.sample import Sample
from etl.feeds.files.similarity import Lines, request_of
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.matches import Matches
from etl.subjects.usage.logs.open_log import OpenLog, lines_of, narrowed


@dataclass
class Containment:
    files: KnownFiles
    path: Path
    log: OpenLog

    def contained(
        self,
        numbers: LineNumbers,
        whole: Sample,
        others: Iterable[tuple[Position, Sequence[Lines]]],
    ) -> Matches:
        """The files that the log has line for line. Each comes with lines by which to place it."""
        places = []
        for other, known in others:
            if similarity.lacks(other.sample, whole, 1):
                continue
            offsets = (similarity.offset_in(each, other.sample) for each in known)
            for offset in {each for each in offsets if each is not None}:
                lines = range(offset + 1, offset + other.lines + 1)
                if self.has_new(numbers, other, lines) and self._may_contain(other, offset, whole):
                    places.append((other, lines))
        parts = [(lines, other.counted_among(lines), Sample()) for other, lines in places]
        for chunk in self.log.again() if places else ():
            own = lines_of(chunk)
            for lines, wanted, sample in parts:
                is_near = lines.start < own.stop and own.start < lines.stop
                if is_near and (part := narrowed(chunk, wanted)):
                    sample.add_all(self.files.tallier.tally([part]).summary.sample)
        found = Matches()
        for (other, lines), (*_, sample) in zip(places, parts, strict=True):
            if sample == other.sample.moved(lines.start - 1):
                is_edited = not self._has_bytes_of(other, lines)
                if is_edited and not self._has_gone(other):
                    found.similar.append((other, lines))
                    continue
                found.contained.append((other, lines))
                if is_edited and lines.start == 1:
                    found.replaced.append(other)
        return found

    def overlapped(
        self, numbers: LineNumbers, whole: Sample, others: Sequence[Position]
    ) -> list[tuple[Position, range]]:
        """The files that end with the log's first lines or begin with its last, byte for byte."""
        if not others:
            return []
        ours, found = self.log.cursor.fingerprinter.fingerprint(), []
        for other in others:
            theirs = other.fingerprint
            before = overlap(theirs.last_marks, ours.opening)
            after = overlap(ours.last_marks, theirs.opening)
            for shared, first in (
                (range(1, before + 1), before - theirs.lines + 1),
                (range(ours.lines - after + 1, ours.lines + 1), ours.lines - after + 1),
            ):
                # A file that begins as the log does may be another server's.
                lines = range(first, first + other.lines)
                if len(shared) > 1 and first != 1 and self.has_new(numbers, other, lines):
                    chunks = self.log.only(LineNumbers.of(shared))
                    requests = {request_of(n) for c in chunks for n in self.files.tallier.lines(c)}
                    # A visitor may ask for one thing twice in a second, and a monitor for several.
                    if len(requests - similarity.monitors_in(whole, other.sample)) > 1:
                        found.append((other, lines))
        return found

    @cached_property
    def marks(self) -> bytes:
        return b"".join(marks_of(chunk.block.split(b"\n")[:-1]) for chunk in self.log.again())

    def _has_bytes_of(self, other: Position, lines: range) -> bool:
        theirs, start = other.fingerprint.opening, (lines.start - 1) * MARK_SIZE
        # The first lines' marks are at hand, whereas the rest take another reading.
        ours = self.log.cursor.fingerprinter.fingerprint().opening
        return (ours if start + len(theirs) <= len(ours) else self.marks).startswith(theirs, start)

    def _has_gone(self, other: Position) -> bool:
        """Whether the file is no longer there as it was. Else the two may be two servers'."""
        path = self.files.find(other)
        return not path or path.absolute() == self.path.absolute() or head_at(path) != other.head

    def has_new(self, numbers: LineNumbers, other: Position, lines: range) -> bool:
        """Whether the other file, if it is at `lines`, accounts for any of `numbers`."""
        return numbers.without(self.accounted_for(other, lines)) != numbers

    def accounted_for(self, other: Position, lines: range) -> LineNumbers:
        """Those of `lines` that the other file has counted, or is still present to count."""
        is_gone = other.sample and other.id not in self.files.seen
        return other.counted_among(lines) if is_gone else LineNumbers.of(lines)

    def _may_contain(self, other: Position, offset: int, whole: Sample) -> bool:
        # Whether the log may be an edited copy of `other`, starting at line `offset`.
        # Two servers may begin with the same health checks. An edit, though, replaces the original
        # with a file that begins differently.
        cursor = self.log.cursor
        is_rewritten = not (offset or cursor.earlier) and other.head != cursor.head
        if (is_rewritten and self._has_gone(other)) or (
            offset and other.sample.records >= similarity.ENOUGH_LINES
        ):
            return True
        return similarity.are_alike(whole, other.sample)
