"""Find a file that was loaded earlier, to compare its lines with another's."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from sqlalchemy import Connection

from etl.feeds.files import positions
from etl.feeds.files.content import RefusedError, open_content
from etl.feeds.files.lines import count_lines
from etl.feeds.files.paths import matching
from etl.feeds.files.positions import Position
from etl.feeds.files.recognition import REWRITTEN, head_at, head_of
from etl.feeds.files.sample import SampledLine
from etl.subjects.usage.logs.open_log import lines_of
from etl.subjects.usage.logs.tally import Chunk, Tallier
from etl.words import printable


@dataclass
class KnownFiles:
    connection: Connection
    source_id: int
    tallier: Tallier
    # Where to look for a file that has been renamed.
    patterns: Iterable[Path]
    # The paths of the files that this load has seen so far, by id.
    seen: Mapping[int, Path]
    _found: dict[int, Path | None] = field(default_factory=dict)
    # The head of each file when it was found, by which a later rotation is noticed.
    _heads: dict[int, bytes | None] = field(default_factory=dict)
    # Where many servers log at once, each file is compared with much the same others as the last.
    _held: dict[int, Position] = field(default_factory=dict)

    def overlapping(self, seconds: range) -> list[Position]:
        """The files that may have lines of those seconds."""
        found = positions.overlapping(self.connection, self.source_id, seconds, self._held)
        self._held = {each.id: each for each in found}
        return found

    def find(self, file: Position) -> Path | None:
        if file.id not in self._found:
            places = (path for path in self._places(file) if self._is_at(file, path))
            self._found[file.id] = next(places, None)
        return self._found[file.id]

    def lines(self, file: Position, seconds: Container[int]) -> Iterator[SampledLine]:
        """The file's lines of those seconds: all if it is still there, else the sampled ones."""
        if not (path := self.find(file)):
            yield from (line for line in file.sample if line.second in seconds)
            return
        try:
            for chunk in self._chunks(path, file.lines):
                if chunk.first_line == 1 and head_of(chunk.block) != self._heads[file.id]:
                    raise RefusedError(REWRITTEN)
                lines = self.tallier.lines(chunk, seconds)
                yield from (line for line in lines if line.number <= file.lines)
        except RefusedError:
            raise RefusedError(
                f"was being compared with {printable(path.name)}, which changed meanwhile; "
                "load it again"
            ) from None

    def _places(self, file: Position) -> Iterator[Path]:
        yield from filter(None, [self.seen.get(file.id), file.path])
        yield from self._by_head.get(file.head, ())

    @cached_property
    def _by_head(self) -> dict[bytes | None, list[Path]]:
        found = defaultdict(list)
        for path in matching(self.patterns):
            found[head_at(path)].append(path)
        return found

    def _is_at(self, file: Position, path: Path) -> bool:
        """Whether the first and last sampled lines are there, and still read as they did."""
        ends = {end(file.sample, key=attrgetter("number")) for end in (min, max)}
        with suppress(RefusedError):
            for chunk in self._chunks(path, file.lines):
                if (numbers := lines_of(chunk)).start == 1:
                    self._heads[file.id] = head_of(chunk.block)
                due = {line for line in ends if line.number in numbers}
                if due and due.difference(self.tallier.lines(chunk, {n.second for n in due})):
                    break
                ends -= due
        return not ends

    def _chunks(self, path: Path, last_line: int) -> Iterator[Chunk]:
        number, header = 1, b""
        with open_content(path) as content:
            while number <= last_line and (block := content.take()):
                yield Chunk(number, header, block)
                number += count_lines(block)
                header = self.tallier.format.header_after(block, header)
            if number < last_line:
                raise RefusedError(REWRITTEN)
            if number == last_line:
                yield Chunk(number, header, content.tail + b"\n")
