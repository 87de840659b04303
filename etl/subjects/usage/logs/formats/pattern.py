"""Formats in which one regular expression describes every line."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import compress
from operator import itemgetter
from typing import Any

from etl.feeds.files.lines import count_lines
from etl.subjects.usage.logs.formats import encodings, hints, times
from etl.subjects.usage.logs.formats.format import (
    NOT_IN_FORMAT,
    LogFormat,
    Needs,
    Requests,
    is_filler,
)
from etl.subjects.usage.logs.formats.presets import Preset

NO_COMMENT = r"(?![ \t]*+#)"
# Nothing reads a path's query, and without it far fewer targets are distinct.
QUOTED_TARGET = '(?P<target>[^"]*+)'
WITHOUT_QUERY = '(?P<target>(?>[A-Z]++ /[^"? ]*+|[^"]*+))[^"]*+'

# A whole column of these times is checked in a third of the time that matching each one takes.
COMMON_TIME = f"(?P<time0>{times.COMMON})"
UNCHECKED_TIME = f"(?P<time0>(?s:.{{{len(times.COMMON_PLACES)}}}+))"
# The groups that a line which fits may lack.
OPTIONAL = ("agent", "host", "hint")

Columns = dict[str, list[bytes]]


class PatternFormat(LogFormat):
    def __init__(
        self, preset: Preset, needs: Needs, read_time: Callable[[Any], datetime] | None = None
    ) -> None:
        self._preset, self._needs = preset, needs
        host = f"(?={preset.host_pattern}|)" if needs.host and preset.host_pattern else ""
        fields = preset.pattern.replace(QUOTED_TARGET, WITHOUT_QUERY)
        self._pattern = f"{NO_COMMENT}{host}{fields}(?P<rest>.*+)"
        usual = times.read_common if times.COMMON in preset.pattern else times.read_any
        self._read_time = read_time or usual

    @cached_property
    def _line(self) -> re.Pattern[bytes]:
        return re.compile(self._pattern.encode())

    @cached_property
    def _lines(self) -> re.Pattern[bytes]:
        # The first line that does not fit takes the rest of the block, and fills no group.
        pattern = self._pattern.replace(COMMON_TIME, UNCHECKED_TIME)
        return re.compile(rf"{pattern}\n|(?s:.+)".encode())

    def parse(self, block: bytes, header: bytes) -> list[Requests]:
        if has_escapes := self._preset.escapes and b"\\" in block:
            # Now every quote ends a field, which is far quicker to match.
            block = block.replace(b"\\\\", b"\\x5c").replace(b'\\"', b"\\x22")
        requests = Requests(self._preset.name, self._read_time, range(count_lines(block)))
        columns = self._all_at_once(block, len(requests.lines))
        columns = columns or self._line_by_line(block, requests)
        stamps, *more = (column for name, column in columns.items() if name.startswith("time"))
        requests.stamps = list(map(b" ".join, zip(stamps, *more, strict=True))) if more else stamps
        requests.agents = encodings.decoded(columns["agent"], self._preset.agent_encoding)
        if has_escapes:
            requests.agents = [encodings.unescape(a) if b"\\" in a else a for a in requests.agents]
        requests.targets, requests.statuses = columns.get("target", ()), columns.get("status", ())
        requests.methods = columns.get("method", ())
        requests.hosts = columns.get("host", ()) if self._needs.host else ()
        logged = [columns.get(f"hint{number}") for number in range(len(self._needs.hints))]
        if any(logged):
            found = [column or [b""] * len(stamps) for column in logged]
            requests.hints = hints.endings(found, has_escapes)
        elif labelled := self._labelled(block, requests.lines, columns["rest"]):
            requests.hints = hints.endings(labelled, has_escapes)
        return [requests]

    def _labelled(
        self, block: bytes, numbers: Sequence[int], rests: list[bytes]
    ) -> list[Sequence[bytes]]:
        """Labelled hints follow a preset's fields. A user's format may have them anywhere."""
        if not self._preset.name:
            return hints.labelled(block, numbers, self._needs.hints)
        text = b"\n".join(rests) if any(rests) else b""
        return hints.labelled(text, range(len(rests)), self._needs.hints)

    def _all_at_once(self, block: bytes, lines: int) -> Columns | None:
        """A column for each group, if every line fits."""
        # Unlike findall, split makes no tuple per line. It gives an empty text, then the groups.
        found, width = self._lines.split(block), self._lines.groups + 1
        # With as many matches as lines, none can have run over a line's end.
        if len(found) != lines * width + 1 or not any(found[-width:]):
            return None
        columns = {name: found[group::width] for name, group in self._lines.groupindex.items()}
        if COMMON_TIME in self._pattern and not times.are_common(columns["time0"]):
            return None
        for name, column in columns.items():
            if name.startswith(OPTIONAL) and not all(column):
                columns[name] = [text or b"" for text in column]
        return columns

    def _line_by_line(self, block: bytes, requests: Requests) -> Columns:
        lines = block.split(b"\n")[:-1]
        matches = list(map(self._line.match, lines))
        requests.lines = list(compress(requests.lines, matches))
        unmatched = (number for number, match in enumerate(matches) if not match)
        requests.bad = {n: NOT_IN_FORMAT for n in unmatched if not self._is_other(lines[n])}
        rows = [match.groups(b"") for match in matches if match]
        groups = self._line.groupindex.items()
        return {name: list(map(itemgetter(group - 1), rows)) for name, group in groups}

    def _is_other(self, line: bytes) -> bool:
        other = self._preset.other_lines
        return is_filler(line) or bool(other and re.match(other.encode(), line))
