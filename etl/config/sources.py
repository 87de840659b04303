"""The `[sources.NAME]` tables."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from etl.config.values import DatabaseUrl, Identifier, OneOrMore, Section, SettingsPath, Zone

# More than this are likelier to be users than customers.
MOST_SEGMENTS = 10_000
SegmentLimit = Annotated[int, Field(gt=0, le=1_000_000)]


def _day(value: Any) -> date:
    try:
        return date.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError(f'"{value}" is not a day; write one such as 2026-01-31') from None


class DaysCounted(Section):
    """The only days that a source counts."""

    first_day: Annotated[date, BeforeValidator(_day)] = date.min
    """The first day whose views are counted, as `2026-01-31`. It does not limit metrics."""
    last_day: Annotated[date, BeforeValidator(_day)] = date.max
    """The last day whose views are counted. It does not limit metrics."""

    def counts(self, day: date) -> bool:
        return self.first_day <= day <= self.last_day

    @model_validator(mode="after")
    def _is_in_order(self) -> "DaysCounted":
        if self.first_day > self.last_day:
            raise ValueError(f"first_day, {self.first_day}, is after last_day, {self.last_day}")
        return self


class HintNames(Section):
    """The columns or log fields that hold client hints."""

    brands: Identifier | None = None
    """The column or field that holds `Sec-CH-UA`."""
    platform_version: Identifier | None = None
    """The column or field that holds `Sec-CH-UA-Platform-Version`."""
    model: Identifier | None = None
    """The column or field that holds `Sec-CH-UA-Model`."""


def _hints_off(value: Any) -> Any:
    if not isinstance(value, dict | HintNames) and value is not False:
        raise ValueError('must name columns or fields, as { brands = "ch_ua" }, or be false')
    return None if value is False else value


# None for `false`.
Hints = Annotated[HintNames | None, BeforeValidator(_hints_off)]


class TableSource(DaysCounted):
    """A database that holds a view log."""

    url: DatabaseUrl
    """The URL of the application's database. The role needs only `select`."""
    table: Identifier | Literal[False] = "viewlog"
    """The table or view that has a row for each view, with or without its schema. Write `false` if
    the source only serves metrics."""
    query: str | None = None
    """A `select` to read in place of `table`."""
    query_file: SettingsPath | None = None
    """A file that holds such a query."""
    where: str | None = None
    """An SQL condition on the table or query. Only the rows that meet it are counted."""
    time_column: Identifier = "viewtime"
    """The column with the time of a view: a `timestamptz`, `timestamp` or `date`."""
    immutable_times: bool = False
    """Says that no row's time is ever updated, so that only proof of a move stops a load, and an
    erasure that looks like one raises no alert."""
    agent_column: Identifier = "useragent"
    """The column with the user agent, in any kind of text."""
    user_column: Identifier | Literal[False] = "user_id"
    """The column with the user's id, which is never stored. It is used to count people, and by `etl
    affected` and `etl online`. `false` turns all three off for this source."""
    hints: Hints = None
    """The columns that hold client hints, as `{ brands = "ch_ua" }`."""
    retention_days: int | None = Field(None, gt=0, le=36_500)
    """The shortest time for which the application keeps any row. It tells a load which days a purge
    may have reached."""
    segment_column: Identifier | None = None
    """The column that names a customer, site or product as a segment."""
    max_segments: SegmentLimit = MOST_SEGMENTS
    """The most distinct values that `segment_column` may have."""
    timezone: Zone | None = None
    """The time zone in which a `timestamp` column is written."""
    timeout_seconds: float = Field(3600, gt=0, le=7 * 86_400)
    """The longest that one read of the source may take."""

    @property
    def has_query(self) -> bool:
        return self.query is not None or self.query_file is not None

    @model_validator(mode="after")
    def _has_one_origin(self) -> "TableSource":
        given = [key for key in ("table", "query", "query_file") if key in self.model_fields_set]
        if len(given) > 1:
            raise ValueError(f"set either {given[0]} or {given[1]}, and not both")
        if self.where is not None and not self.table:
            raise ValueError("where is for a table or query, and a metric's goes in its own query")
        return self


def _status(value: Any) -> str:
    if not re.fullmatch(r"[1-9](\d\d|\dx|xx)", status := str(value).strip().lower()):
        raise ValueError(f'"{value}" is not a status; write one such as 304, or "2xx"')
    return status


def _word(value: Any) -> str:
    return str(value).strip().lower()


def _url_path(pattern: str) -> str:
    if not pattern.startswith(("/", "*")):
        raise ValueError(f'"{pattern}" can match no path; begin it with / or *')
    return pattern


UrlPaths = Annotated[tuple[Annotated[str, AfterValidator(_url_path)], ...], OneOrMore]


class LogSource(DaysCounted):
    """A web server's access logs."""

    paths: Annotated[tuple[SettingsPath, ...], OneOrMore]
    """The log files, or patterns for them, in which `**` spans folders. Include the rotated files.
    They may be plain, or compressed with gzip, bzip2, xz or zstd."""
    format: Identifier = "auto"
    """The name of a log format, or a format string. `auto` takes the format that the lines fit."""
    count: Annotated[Literal["pages", "requests"], BeforeValidator(_word)] = "pages"
    """What counts as a view: a page view, or any request."""
    serves_assets: bool | None = None
    """Whether every asset that a browser fetches reaches this log. If it does, a user agent that
    never fetches one is left out as unproven. By default a load judges this from the log."""
    segment: Annotated[Literal["host"], BeforeValidator(_word)] | None = None
    """Makes each host a segment."""
    max_segments: SegmentLimit = MOST_SEGMENTS
    """The most distinct hosts that one load may find."""
    timezone: Zone | None = None
    """The time zone of times that are written without one. Such times need it, unless days are cut
    in UTC or the format is `w3c`, which is in UTC."""
    include_paths: UrlPaths = ()
    """If given, only requests whose path matches one of these patterns are counted. `*` stands for
    any text."""
    exclude_paths: UrlPaths = ()
    """Requests whose path matches one of these patterns are left out."""
    statuses: Annotated[tuple[Annotated[str, BeforeValidator(_status)], ...], OneOrMore] = ()
    """If given, only requests with one of these statuses are counted. Write each as `304` or
    `"2xx"`."""
    time_field: Identifier | None = None
    """With `format = "json"`, the field that holds the time, if its name is not a usual one. A dot
    leads into an object."""
    agent_field: Identifier | None = None
    """The JSON field that holds the user agent."""
    path_field: Identifier | None = None
    """The JSON field that holds the path."""
    status_field: Identifier | None = None
    """The JSON field that holds the status."""
    method_field: Identifier | None = None
    """The JSON field that holds the method."""
    host_field: Identifier | None = None
    """The JSON field that holds the host."""
    hints: Hints = HintNames()
    """The fields that hold client hints. Fields that are named after the headers are found without
    it. `false` ignores hints."""

    @model_validator(mode="after")
    def _is_consistent(self) -> "LogSource":
        if not self.paths:
            raise ValueError("paths must name at least one file or pattern")
        fields = sorted(key for key in self.model_fields_set if key.endswith("_field"))
        if fields and self.format.lower() != "json":
            raise ValueError(f'{fields[0]} is only for format = "json"')
        return self


def _kind(source: Any) -> str:
    """The kind of a source, as a tag. The brackets keep these tags out of messages."""
    keys = {key.lower() for key in source} if isinstance(source, dict) else set()
    has_files = isinstance(source, LogSource) or keys & {"paths", "path", "format"}
    return "[logs]" if has_files else "[table]"


AnySource = Annotated[
    Annotated[TableSource, Tag("[table]")] | Annotated[LogSource, Tag("[logs]")],
    Discriminator(_kind),
]
