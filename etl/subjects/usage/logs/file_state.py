"""The state of a log file while it is read, and the result of reading it."""

from dataclasses import dataclass, field
from pathlib import Path

from etl.feeds.files.intervals import Interval
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position, Seen, Tail
from etl.feeds.files.request_runs import RequestRun
from etl.feeds.files.sample import Sample
from etl.subjects.usage.logs.matches import Matches
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.tally import LineSummary


@dataclass
class FileResult:
    """The result of reading one file."""

    # None if the file has no line yet.
    file: Seen | None = None
    # Whether no load has read any of the file before.
    is_new: bool = False
    summary: LineSummary = field(default_factory=LineSummary)
    intervals: list[Interval] = field(default_factory=list)
    # The number of a last line that is left for later, since it may be half written.
    unfinished: int | None = None
    # The lines that were bad before, and have now been read.
    recovered: int = 0
    # The lines that were counted from another file.
    repeated: int = 0
    # The formats that were not counted, since their lines may repeat those that were.
    other_formats: list[str] = field(default_factory=list)


@dataclass
class FileState:
    path: Path
    log: OpenLog
    result: FileResult
    # The new lines that no other file is known to have.
    own: LineNumbers = field(default_factory=LineNumbers)
    tail: Tail = field(default_factory=Tail)
    skipped: LineNumbers = field(default_factory=LineNumbers)
    # Samples of the lines that were read before, and of all the new ones.
    old_sample: Sample = field(default_factory=Sample)
    new_sample: Sample = field(default_factory=Sample)
    runs: list[RequestRun] = field(default_factory=list)
    copied: Matches = field(default_factory=Matches)
    # The hours since 1970 in which some of the lines that were left out may be new.
    unsure_hours: set[int] = field(default_factory=set)

    @property
    def earlier(self) -> Position | None:
        return self.log.cursor.earlier

    @property
    def sample(self) -> Sample:
        whole = Sample(dict(self.old_sample.hours))
        whole.add_all(self.new_sample)
        return whole
