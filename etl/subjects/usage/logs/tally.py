"""Count the requests in blocks of lines, by day, agent and kind."""

from codecs import BOM_UTF8
from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import partial
from itertools import filterfalse, repeat
from operator import getitem
from typing import NamedTuple

from etl.feeds.files.content import OVERLONG
from etl.feeds.files.intervals import Interval, IntervalsByDay
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.lines import LONGEST_LINE
from etl.feeds.files.sample import Sample, SampledLine
from etl.subjects.usage.logs import sampling
from etl.subjects.usage.logs.filters import Filters
from etl.subjects.usage.logs.formats.format import LogFormat, Requests
from etl.subjects.usage.logs.formats.hints import with_hints
from etl.subjects.usage.logs.formats.hosts import hosts_of
from etl.subjects.usage.logs.kinds import ASSET, FILTERED_ASSET, kinds_of
from etl.subjects.usage.logs.timeline import Clock, HourGroup, Timeline, pick

LINES_NAMED = 5

# By host, which may be empty, and then by agent with any hints: a byte for each line, its kind.
Lines = dict[bytes, dict[bytes, bytearray]]


class Chunk(NamedTuple):
    first_line: int
    header: bytes
    block: bytes


@dataclass
class LineSummary:
    """Totals for some lines of a log, without their agents."""

    counted: IntervalsByDay = field(default_factory=IntervalsByDay)
    filtered: IntervalsByDay = field(default_factory=IntervalsByDay)
    bad: int = 0
    # The first few bad lines: each one's number and reason.
    bad_lines: list[tuple[int, str]] = field(default_factory=list)
    has_agent_field: bool = False
    sample: Sample = field(default_factory=Sample)
    # When the earliest line that is dated in the future becomes countable.
    retry_at: datetime | None = None
    # For each format, the range from its first line to its last.
    formats: dict[str, range] = field(default_factory=dict)
    wrappers: set[str] = field(default_factory=set)

    @property
    def intervals(self) -> list[Interval]:
        return [*self.counted.values(), *self.filtered.values()]

    @property
    def requests(self) -> int:
        return sum(interval.records for interval in self.intervals)

    def add(self, other: "LineSummary") -> None:
        self.counted.add_all(other.counted)
        self.filtered.add_all(other.filtered)
        self.bad += other.bad
        self.bad_lines = sorted(self.bad_lines + other.bad_lines)[:LINES_NAMED]
        self.has_agent_field |= other.has_agent_field
        self.sample.add_all(other.sample)
        self.retry_at = min(filter(None, (self.retry_at, other.retry_at)), default=None)
        for name, theirs in other.formats.items():
            ours = self.formats.get(name, theirs)
            self.formats[name] = range(min(ours.start, theirs.start), max(ours.stop, theirs.stop))
        self.wrappers |= other.wrappers


@dataclass
class Tally:
    summary: LineSummary = field(default_factory=LineSummary)
    views: dict[date, Lines] = field(default_factory=dict)
    skipped: LineNumbers = field(default_factory=LineNumbers)

    def add(
        self, day: date, agents: Iterable[bytes], kinds: Iterable[int], hosts: Sequence[bytes] = ()
    ) -> None:
        """Add lines from their columns, with no step in Python for each."""
        by_host = self.views.setdefault(day, defaultdict(partial(defaultdict, bytearray)))
        if hosts:
            so_far = map(getitem, map(by_host.__getitem__, hosts), agents)
        else:
            so_far = map(by_host[b""].__getitem__, agents)
        deque(map(bytearray.append, so_far, kinds), maxlen=0)

    def counts(self) -> Counter[tuple[date, bytes, int]]:
        """The lines by day, agent and kind."""
        return Counter(
            (day, agent, kind)
            for day, by_host in self.views.items()
            for by_agent in by_host.values()
            for agent, kinds in by_agent.items()
            for kind in kinds
        )


@dataclass(frozen=True)
class Tallier:
    format: LogFormat
    filters: Filters
    clock: Clock
    by_host: bool = False

    def tally(self, chunks: Iterable[Chunk]) -> Tally:
        tally = Tally()
        for first_line, header, block in chunks:
            found = self._parse(header, block)
            if block.startswith(OVERLONG):
                for requests in found:
                    requests.bad.pop(0, None)
                found.append(Requests(bad={0: f"longer than {LONGEST_LINE // 2**20} MiB"}))
            for requests in found:
                self._add(requests, first_line, tally)
        return tally

    def lines(self, chunk: Chunk, seconds: Container[int] | None = None) -> list[SampledLine]:
        """Each good line, or those of some seconds, as a sample would keep it. This is slow."""
        return [
            line
            for requests in self._parse(chunk.header, chunk.block)
            for line in sampling.lines_of(
                requests, chunk.first_line, Timeline(requests, self.clock).groups(), seconds
            )
        ]

    def _parse(self, header: bytes, block: bytes) -> list[Requests]:
        if not block.isascii():
            # Concatenated files keep their byte order marks.
            block = block.replace(b"\n" + BOM_UTF8, b"\n").removeprefix(BOM_UTF8)
        return [each for each in self.format.parse(block, header) if each.lines or each.bad]

    def _add(self, requests: Requests, first_line: int, tally: Tally) -> None:
        timeline = Timeline(requests, self.clock)
        groups = list(timeline.groups())
        self._count(requests, timeline, groups, tally)
        sampling.add_to(tally.summary.sample, requests, first_line, groups)
        tally.skipped.add(first_line + n for n in requests.bad)
        named = [(first_line + n, requests.bad[n]) for n in sorted(requests.bad)[:LINES_NAMED]]
        summary = LineSummary(bad=len(requests.bad), bad_lines=named, retry_at=timeline.retry_at())
        if lines := requests.lines:
            summary.has_agent_field = requests.has_agent_field
            span = range(first_line + lines[0], first_line + lines[-1] + 1)
            summary.formats[requests.format] = span
            summary.wrappers.update(filter(None, [requests.wrapper]))
        tally.summary.add(summary)

    def _count(
        self, requests: Requests, timeline: Timeline, groups: list[HourGroup], tally: Tally
    ) -> None:
        agents, kinds = with_hints(requests.agents, requests.hints), kinds_of(requests)
        hosts = hosts_of(requests) if self.by_host else ()
        wanted = self.filters.passes(requests)
        for day, rows, _ in groups:
            kept = rows if wanted is None else list(filter(wanted.__getitem__, rows))
            if kept:
                tally.summary.counted.add(day, timeline.interval(kept))
                tally.add(day, pick(agents, kept), pick(kinds, kept), hosts and pick(hosts, kept))
            if wanted and (others := list(filterfalse(wanted.__getitem__, rows))):
                # Filtered requests still show that the server was logging.
                tally.summary.filtered.add(day, timeline.interval(others))
                # Fetching an asset proves that the agent is a browser, even if the request is
                # filtered out.
                fetching = (agents[row] for row in others if kinds[row] == ASSET)
                tally.add(day, fetching, repeat(FILTERED_ASSET))
