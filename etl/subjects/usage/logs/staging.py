"""Gather the counts of many files in bounded memory. Each file is kept or dropped as a whole."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from datetime import date
from itertools import repeat
from typing import NamedTuple

import orjson
from sqlalchemy import Connection

from etl.config.sources import DaysCounted, LogSource
from etl.db import sql
from etl.subjects.usage import facts
from etl.subjects.usage.facts import LONGEST_AGENT, AgentCounts
from etl.subjects.usage.logs.kinds import KINDS, PAGES, REQUESTS
from etl.subjects.usage.logs.tally import Lines
from etl.subjects.usage.not_agents import ValueShapes, is_blank, storable
from etl.subjects.usage.segments.hosts import Hosts

MOST_BYTES = 48 * 1024 * 1024
# Roughly the memory that Python takes for each, besides the agent's text and the lines.
BYTES_AN_AGENT = 300
BYTES_A_DAY = 140


class AddedCounts(NamedTuple):
    """What a load added, by day."""

    requests: Counter[date]
    pages: Counter[date]
    # The days that stay counted in requests, since they were begun before lines had kinds.
    without_kinds: list[date]

    def views(self, unit: str) -> int:
        in_requests = self.requests if unit == "requests" else self.without_kinds
        return sum((self.requests if d in in_requests else self.pages)[d] for d in self.requests)


class _Counts:
    """By agent and host, and then by the number of the day: a byte for each line, its kind."""

    def __init__(self) -> None:
        self.views: dict[tuple[bytes, bytes], dict[int, bytearray]] = {}
        self.size = 0

    def add(self, day: int, host: bytes, lines: Mapping[bytes, bytearray]) -> None:
        find, size = self.views.get, sum(map(len, lines.values()))
        for agent, kinds in lines.items():
            if (days := find((agent, host))) is None:
                days = self.views[agent, host] = {}
                size += BYTES_AN_AGENT + len(agent) + len(host)
            if day in days:
                days[day] += kinds
            else:
                days[day] = kinds
                size += BYTES_A_DAY
        self.size += size

    def absorb(self, other: "_Counts") -> None:
        self.size += other.size
        for key, theirs in other.views.items():
            if (days := self.views.setdefault(key, theirs)) is not theirs:
                self.size -= BYTES_AN_AGENT + sum(map(len, key))
                for day, kinds in theirs.items():
                    days.setdefault(day, bytearray()).extend(kinds)

    def take_all(self, hosts: Hosts) -> Iterator[AgentCounts]:
        """Each day is a part, and the views are an array with a row for each kind."""
        views, self.views, self.size = self.views, {}, 0
        hosts.add(host for _, host in views)
        for (agent, host), days in views.items():
            by_kind = [list(map(bytearray.count, days.values(), repeat(kind))) for kind in KINDS]
            parts, lines = _array(list(days)), _array(by_kind)
            # A few lines of another format may have an address or a referrer in the agent's place.
            yield AgentCounts(storable(_text(agent)), parts, lines, hosts.segment(host))


class Staging:
    def __init__(self, connection: Connection, source: LogSource) -> None:
        self._connection, self._unit = connection, source.count
        self.hosts = Hosts(source)
        # The number of each day, from 1.
        self._days: dict[date, int] = {}
        self._kept, self._current = _Counts(), _Counts()
        self._undo = ExitStack()
        # The shapes of the current file's agents that were already moved out of memory, if any.
        self._spilled: ValueShapes | None = None
        facts.stage(connection, [], [])

    @contextmanager
    def one_file(self) -> Iterator[None]:
        """What is added inside is dropped if the block raises."""
        self._current, self._spilled = _Counts(), None
        with self._undo:
            yield
        self._kept.absorb(self._current)
        if self._kept.size > MOST_BYTES:
            facts.stage_more(self._connection, self._kept.take_all(self.hosts))

    def add(self, views: Mapping[date, Lines]) -> None:
        """Add these lines, which the caller must not use again."""
        for day, by_host in views.items():
            for host, lines in by_host.items():
                self._current.add(self._days.setdefault(day, len(self._days) + 1), host, lines)
        if self._current.size + self._kept.size > MOST_BYTES:
            if self._spilled is None:
                facts.stage_more(self._connection, self._kept.take_all(self.hosts))
                self._undo.enter_context(self._connection.begin_nested())
            self._spilled = self.shapes()
            facts.stage_more(self._connection, self._current.take_all(self.hosts))

    def shapes(self) -> ValueShapes:
        """The shapes of the values in the agent's field of the current file's new lines."""
        shapes = deepcopy(self._spilled) or ValueShapes()
        for (agent, _), days in self._current.views.items():
            text = _text(agent)
            # A connection that asks for nothing has no agent in any log.
            telling = PAGES if self._unit == "pages" and is_blank(text) else REQUESTS
            if lines := sum(map(b"".join(days.values()).count, telling)):
                shapes.add(text, lines)
        return shapes

    def store(self, source_id: int, bounds: DaysCounted) -> AddedCounts:
        connection, days = self._connection, list(self._days)
        facts.stage_more(connection, self._kept.take_all(self.hosts))
        if self.hosts.are_too_many:
            sql.run_text(connection, "update pg_temp.staged_counts set segment = null")
        stored = AddedCounts(Counter(), Counter(), [])
        for part, requests, pages in sql.run(connection, "usage/staged_requests"):
            if bounds.counts(day := days[part - 1]):
                stored.requests[day], stored.pages[day] = requests, pages
        if stored.requests:
            values = {"source_id": source_id, "days": list(stored.requests)}
            stored.without_kinds.extend(
                sql.run(connection, "usage/days_without_kinds", **values).scalars()
            )
            if outside := [n for n, day in enumerate(days, 1) if not bounds.counts(day)]:
                # Otherwise their agents would be stored with no views.
                drop = "delete from pg_temp.staged_counts where parts <@ :outside::integer[]"
                sql.run_text(connection, drop, outside=outside)
            facts.add(
                connection,
                "add_requests",
                **values,
                part_days=[day if bounds.counts(day) else None for day in days],
                days_without_kinds=stored.without_kinds,
                unit=self._unit,
            )
        return stored


def _array(numbers: list[int] | list[list[int]]) -> str:
    return orjson.dumps(numbers).decode().replace("[", "{").replace("]", "}")


def _text(agent: bytes) -> str:
    """Decode an agent, escaping the invalid bytes and NULs that PostgreSQL's text cannot hold."""
    return agent[:LONGEST_AGENT].decode(errors="backslashreplace").replace("\0", "\\x00")
