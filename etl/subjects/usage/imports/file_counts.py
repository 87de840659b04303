"""Read and validate a whole file, in bounded memory, before any of it is stored."""

import marshal
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property, partial
from typing import IO
from zoneinfo import ZoneInfo

from etl.config.sources import MOST_SEGMENTS
from etl.errors import UsageError
from etl.feeds.calendar import DAY
from etl.feeds.segments import segment_of
from etl.feeds.sheets.numbers import decimal_mark, whole_number
from etl.feeds.sheets.sheet import Sheet, Text
from etl.feeds.sheets.totals import Totals, is_total_label
from etl.reporting.ranges import RangeOptions, Span
from etl.subjects.usage.facts import LONGEST_AGENT, AgentCounts
from etl.subjects.usage.imports.days import Days, when_of
from etl.subjects.usage.not_agents import ValueShapes, storable
from etl.words import counted, span

COLUMNS = {
    "day": ("date", "usage_date", "view_date"),
    "time": ("viewtime", "timestamp", "datetime", "created_at", "started_at", "hour", "ts"),
    "agent": ("user_agent", "ua_string", "ua", "http_user_agent", "agent_string"),
    "views": (
        *("page_views", "view_count", "usage_count", "hits", "requests"),
        *("count", "cnt", "n", "sum", "total"),
    ),
    "segment": (),
}
# As PostgreSQL and MySQL write it.
NULLS = ("\\N", "NULL")
# Up to this, sums stay exact in the page's JavaScript.
MOST_VIEWS = 10**15
MOST_BYTES = 32 * 1024 * 1024
# Roughly the memory that Python takes for each, besides the agent's text.
BYTES_AN_AGENT, BYTES_A_COUNT = 300, 70
# If a day has this many rows, each present twice, the export was probably repeated.
FEWEST_DOUBLED = 5

# An agent and a segment.
CountKey = tuple[str, str | None]


@dataclass(frozen=True)
class Choices:
    """The user's options: what the file cannot say for itself, and which of its days to import."""

    written_in: ZoneInfo | None = None
    order: str | None = None
    mark: str | None = None
    days: RangeOptions = field(default_factory=RangeOptions)
    most_segments: int = MOST_SEGMENTS


@dataclass(slots=True)
class FileDay:
    # The day's number among the file's days, from 1.
    part: int
    views: int = 0
    rows: int = 0
    first_time: datetime | None = None
    last_time: datetime | None = None


def sheet_of(text: Text) -> Sheet:
    return Sheet(text, COLUMNS, [["day", "time"], ["agent"]])


class FileCounts:
    """A file's views by agent and by day in `zone`.

    What exceeds the memory limit goes to `spool`.
    """

    def __init__(
        self, sheet: Sheet, choices: Choices, zone: ZoneInfo, today: date, spool: IO[bytes]
    ) -> None:
        self.zone, self.today, self.days = zone, today, dict[date, FileDay]()
        self.warnings = list(sheet.warnings)
        # The file's own first and last day, whatever range is imported.
        self.ends = date.max, date.min
        self._sheet, self._choices, self._spool = sheet, choices, spool
        first, last = choices.days.ends(today)
        self._wanted = Span(first or date.min, last or date.max)
        self._views: dict[CountKey, dict[int, int]] = {}
        self._segments: set[str] = set()
        self._size = self._batches = 0
        self._repeats: Counter[date] = Counter()
        self._shapes = ValueShapes()
        self._read()
        self._verify()

    def by_agent(self, days: Collection[date]) -> Iterator[AgentCounts]:
        """The counts of these days. An agent may repeat."""
        wanted = {self.days[day].part for day in days}
        self._spool.seek(0)
        for _ in range(self._batches):
            batch = self._spool.read(int.from_bytes(self._spool.read(8)))
            for (agent, segment), views in marshal.loads(batch).items():
                if parts := [part for part in views if part in wanted]:
                    counts = [views[part] for part in parts]
                    yield AgentCounts(storable(agent), _array(parts), _array(counts), segment)

    def _read(self) -> None:
        sheet, choices = self._sheet, self._choices
        days = Days(sheet, self.zone, choices.written_in, choices.order)
        column = "time" if "time" in sheet.positions else "day"
        totals, total, outside = Totals("view"), 0, set[date]()
        for line, row in sheet.rows():
            row[column] = when = when_of(row)
            if "/" not in row["agent"] and self._is_total(line, row, when, days, totals, total):
                continue
            day, moment = sheet.read(line, row, column, days.place)
            views = self._views_of(line, row)
            if (total := total + views) > MOST_VIEWS:
                raise sheet.error(line, f"the views so far are more than {MOST_VIEWS:,}")
            if day in self.days or self._wanted.first_day <= day <= self._wanted.last_day:
                key = self._agent_of(line, row), self._segment_of(line, row)
                self._add(line, day, moment, key, views)
            else:
                outside.add(day)
        self._flush()
        self.warnings += totals.warnings(total)
        if every_day := [*self.days, *outside]:
            self.ends = min(every_day), max(every_day)

    def _is_total(
        self, line: int, row: Mapping[str, str], when: str, days: Days, totals: Totals, above: int
    ) -> bool:
        is_called = is_total_label(when) or is_total_label(row["agent"])
        if not is_called:
            with suppress(ValueError):
                days.place(when)
                return False
        if not row.get("views"):
            return is_called
        may_be = is_called or not (when and row["agent"])
        return may_be and totals.takes(line, self._views_of(line, row), above, is_called)

    def _views_of(self, line: int, row: Mapping[str, str]) -> int:
        if (text := row.get("views")) is None:
            return 1
        if text.isdecimal() and len(text) < 19:
            return int(text)
        return self._sheet.read(line, row, "views", partial(whole_number, mark=self._mark))

    @cached_property
    def _mark(self) -> str:
        return self._choices.mark or decimal_mark(self._sheet, {"views": whole_number})

    def _refuse_run_on(self, line: int, column: str, text: str) -> None:
        if "\n" in text and self._sheet.separator in text:
            raise self._sheet.error(
                line, f"the {column} runs on into the rows below; look for a stray quote"
            )

    def _agent_of(self, line: int, row: Mapping[str, str]) -> str:
        agent = row["agent"]
        self._refuse_run_on(line, "agent", agent)
        return "" if agent in NULLS else agent[:LONGEST_AGENT].replace("\0", "\\x00")

    def _segment_of(self, line: int, row: Mapping[str, str]) -> str | None:
        if not (text := row.get("segment")) or text in NULLS or not (segment := segment_of(text)):
            return None
        self._refuse_run_on(line, "segment", text)
        self._segments.add(segment)
        if len(self._segments) > (most := self._choices.most_segments):
            raise self._sheet.error(
                line,
                f"the column segment has over {most:,} distinct values, so it may be a user id; "
                "remove it or, if they do name customers, raise --max-segments",
            )
        return segment

    def _add(
        self, line: int, day: date, moment: datetime | None, key: CountKey, views: int
    ) -> None:
        if not (counted_day := self.days.get(day)):
            # A day that was cut in another zone may be ahead of ours.
            if day > self.today + DAY:
                raise self._sheet.error(
                    line, f"{day} is in the future; correct it, or leave it out with --to"
                )
            counted_day = self.days[day] = FileDay(len(self.days) + 1, 0, 0, moment, moment)
        counted_day.views += views
        counted_day.rows += 1
        if moment and counted_day.first_time and counted_day.last_time:
            counted_day.first_time = min(moment, counted_day.first_time)
            counted_day.last_time = max(moment, counted_day.last_time)
        else:
            counted_day.first_time = counted_day.last_time = None
        if not views:
            return
        if (parts := self._views.get(key)) is None:
            parts = self._views[key] = {}
            self._size += BYTES_AN_AGENT + len(key[0]) + len(key[1] or "")
        if not (before := parts.get(counted_day.part, 0)):
            self._size += BYTES_A_COUNT
        elif before == views and not moment:
            self._repeats[day] += 1
        parts[counted_day.part] = before + views
        if self._size > MOST_BYTES:
            self._flush()

    def _flush(self) -> None:
        for (agent, _), parts in self._views.items():
            self._shapes.add(agent, sum(parts.values()))
        batch = marshal.dumps(self._views)
        try:
            self._spool.writelines([len(batch).to_bytes(8), batch])
            self._spool.flush()
        except OSError as error:
            raise UsageError(
                f"Cannot keep the counts in a temporary file: {error.strerror}; set TMPDIR."
            ) from None
        self._views, self._size = {}, 0
        self._batches += 1

    def _verify(self) -> None:
        shapes = self._shapes
        doubled = [
            day
            for day, repeats in self._repeats.items()
            if repeats >= FEWEST_DOUBLED and 2 * repeats == self.days[day].rows
        ]
        if not self.days:
            is_empty = self.ends[0] > self.ends[1]
            problem = f"has no rows {'below its header' if is_empty else 'from --from to --to'}"
        elif content := shapes.wrong_content(is_new_source=True):
            problem = f"holds {content} in its column agent, which is for the User-Agent header"
        elif shapes.is_empty(fewest_views=1):
            problem = "has nothing in its column agent"
        # A column that is not read may tell the rows apart.
        elif doubled and not self._sheet.warnings:
            problem = (
                f"has every row of {span(doubled)} twice; remove the copies or, if both count, "
                "sum them"
            )
        else:
            if shapes.strays:
                self.warnings.append(
                    f"Counted without its text: {counted(shapes.strays, 'view')} whose agent is "
                    "an address, a URL, an id or the like."
                )
            return
        raise UsageError(f"{self._sheet.name} {problem}. Nothing was stored.")


def _array(numbers: list[int]) -> str:
    return f"{{{str(numbers)[1:-1]}}}"
