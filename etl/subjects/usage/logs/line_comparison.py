"""Compare a log line by line with the files that the samples cannot tell it from.

A short excerpt and a quiet server's log both have few lines where another file's sample has any.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

from etl.feeds.files import similarity
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import Sample, SampledLine
from etl.feeds.files.similarity import Request, Selection
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.open_log import OpenLog

# So many of one file's lines are looked for in the other.
LINES_COMPARED = 1000
# So that one request, however often repeated, leaves room for others.
SECONDS_A_REQUEST = 100


@dataclass
class LineComparison:
    files: KnownFiles
    log: OpenLog
    # The lines of the log to compare, and their sample.
    numbers: LineNumbers
    sample: Sample

    def excerpts_among(self, others: Iterable[Position]) -> list[tuple[Position, Selection]]:
        """The files whose lines are in the log, each with lines of the log that show it."""
        parts = []
        for other in others:
            monitors = similarity.monitors_in(self.sample, other.sample)
            lines = _varied(self.files.lines(other, self.sample.seconds), monitors)
            if lines:
                is_all = bool(self.files.find(other))
                part = Selection(lines, other.sample.seconds) if is_all else other.sample
                parts.append((other, part, monitors))
        seconds = {line.second for other, part, _ in parts for line in (*part, *other.sample)}
        whole = _selected(self._lines, self.sample, seconds)
        return [
            (other, whole)
            for other, part, monitors in parts
            if similarity.is_part(part, whole, monitors)
        ]

    def originals_among(self, others: Iterable[Position]) -> tuple[list[Position], list[Position]]:
        """The files that have the log's lines, and those that have gone and may have had them."""
        originals, doubtful, unknown = [], [], set[SampledLine]()
        for other in others:
            monitors = similarity.monitors_in(self.sample, other.sample)
            span = other.sample.seconds
            if self.files.find(other):
                part = Selection(_varied(self._lines(span), monitors), self.sample.seconds)
                read, seconds = partial(self.files.lines, other), {n.second for n in part}
                if similarity.is_part(part, _selected(read, other.sample, seconds), monitors):
                    originals.append(other)
                continue
            known = (line for line in self._lines(span) if other.sample.would_hold(line, 3))
            part = Selection(_varied(known, monitors), self.sample.seconds)
            if similarity.is_part(part, other.sample, monitors):
                originals.append(other)
            elif not similarity.lacks(part, other.sample, 1):
                doubtful.append(other)
                unknown.update(
                    line
                    for line in self._first_lines
                    if line.second in span and not other.sample.would_hold(line, 3)
                )
        # A file that follows another may begin with a few slow requests of that one's time.
        is_inside = unknown and 2 * len(unknown) >= len(self._first_lines)
        return originals, doubtful if is_inside else []

    @cached_property
    def _first_lines(self) -> list[SampledLine]:
        return _varied(self._lines(self.sample.seconds), similarity.monitors_in(self.sample))

    def _lines(self, seconds: Container[int]) -> Iterator[SampledLine]:
        for chunk in self.log.only(self.numbers):
            yield from self.files.tallier.lines(chunk, seconds)


def _selected(
    read: Callable[[set[int]], Iterable[SampledLine]], sample: Sample, seconds: set[int]
) -> Selection:
    """A file's lines of those seconds, and of its sampled ones, which show what is usual in it."""
    lines = read(seconds.union(line.second for line in sample)) if seconds else ()
    return Selection(list(lines), sample.seconds)


def _varied(lines: Iterable[SampledLine], monitors: Collection[Request]) -> list[SampledLine]:
    """The first lines that are no monitor's, with each request in a limited number of seconds."""
    found, seconds_of = list[SampledLine](), defaultdict[Request, set[int]](set)
    for line in lines:
        if (request := similarity.request_of(line)) in monitors:
            continue
        if line.second in (seconds := seconds_of[request]) or len(seconds) < SECONDS_A_REQUEST:
            if len(found) >= LINES_COMPARED and line.second != found[-1].second:
                break
            seconds.add(line.second)
            found.append(line)
    return found
