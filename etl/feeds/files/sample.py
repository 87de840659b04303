"""A few lines from each hour of a file, by which an edited copy of the file is recognised.

They are each hour's first and last, so every copy picks the same. Only a line's time and number are
kept, with two-byte checksums of its path and agent, which many other texts share.
"""

import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from typing import NamedTuple, TypeVar, cast
from zlib import crc32

HOUR = 3600
LINES_AT_EACH_END = 16
HOUR_HEAD, PACKED_LINE = struct.Struct("<qB"), struct.Struct("<qHBH?q")
# Versions are ignored, since a script that masks IP addresses may mask a version too.
VERSION = b"0123456789.x*"
BROWSER = b"Gecko"

Derived = TypeVar("Derived")


class SampledLine(NamedTuple):
    # Since 1970.
    second: int
    path: int
    # A checksum of the agent without its versions.
    family: int
    agent: int
    is_browser: bool
    number: int


def mark(text: bytes) -> int:
    return crc32(text) & 0xFFFF


def agent_fields(agent: bytes) -> tuple[int, int, bool]:
    """An agent's `family`, `agent` and `is_browser`, as a `SampledLine` keeps them."""
    return mark(agent.translate(None, VERSION)) & 0xFF, mark(agent), BROWSER in agent


class Hour(NamedTuple):
    records: int
    # In order: all the hour's lines, or equally many from its start and from its end.
    lines: list[SampledLine]


@dataclass
class Sample:
    # By hours since 1970.
    hours: dict[int, Hour] = field(default_factory=dict)
    _derived: dict[object, object] = field(default_factory=dict, init=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.hours)

    def __iter__(self) -> Iterator[SampledLine]:
        return chain.from_iterable(hour.lines for hour in self.hours.values())

    @property
    def records(self) -> int:
        return sum(hour.records for hour in self.hours.values())

    @property
    def seconds(self) -> range:
        """The Unix times from the first line to the last."""
        first, last = self.hours[min(self.hours)], self.hours[max(self.hours)]
        return range(first.lines[0].second, last.lines[-1].second + 1)

    def add(self, records: int, ends: Iterable[SampledLine]) -> None:
        """Add `records` lines of one hour. `ends` has at least the first and last of them."""
        lines = list(ends)
        hour = lines[0].second // HOUR
        if earlier := self.hours.get(hour):
            records, lines = records + earlier.records, lines + earlier.lines
        lines.sort()
        del lines[LINES_AT_EACH_END:-LINES_AT_EACH_END]
        self.hours[hour] = Hour(records, lines)
        self._derived.clear()

    def add_all(self, other: "Sample") -> None:
        for hour in other.hours.values():
            self.add(*hour)

    def would_hold(self, line: SampledLine, fields: int) -> bool:
        """Whether the sample would include any line of its file that shares `line`'s first
        `fields`.
        """
        hour = self.hours.get(line.second // HOUR)
        if not hour or hour.records == len(hour.lines):
            return True
        before, after = hour.lines[LINES_AT_EACH_END - 1 : LINES_AT_EACH_END + 1]
        return not before[:fields] <= line[:fields] <= after[:fields]

    def moved(self, by: int = 0, hours: int = 0) -> "Sample":
        """The sample with every line number raised by `by`, and every time by `hours`."""
        moved = Sample()
        for records, lines in self.hours.values():
            ends = (n._replace(second=n.second + hours * HOUR, number=n.number + by) for n in lines)
            moved.add(records, ends)
        return moved

    def derived(self, function: Callable[["Sample"], Derived]) -> Derived:
        """What the function makes of the sample, kept for comparisons with many others."""
        if function not in self._derived:
            self._derived[function] = function(self)
        return cast(Derived, self._derived[function])

    def packed(self) -> bytes:
        return b"".join(
            HOUR_HEAD.pack(records, len(lines)) + b"".join(PACKED_LINE.pack(*n) for n in lines)
            for records, lines in self.hours.values()
        )

    @classmethod
    def unpacked(cls, packed: bytes) -> "Sample":
        sample, end = cls(), 0
        while end < len(packed):
            records, count = HOUR_HEAD.unpack_from(packed, end)
            start = end + HOUR_HEAD.size
            end = start + count * PACKED_LINE.size
            sample.add(records, map(SampledLine._make, PACKED_LINE.iter_unpack(packed[start:end])))
        return sample


def time_of(second: int) -> datetime:
    return datetime.fromtimestamp(second, UTC)
