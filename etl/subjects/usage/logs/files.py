"""Read all of a source's files, in the order that refuses the fewest as possible copies."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection

from etl.feeds.files import Confirmation, positions
from etl.feeds.files.answers import log_of
from etl.feeds.files.content import RefusedError, likely_size
from etl.feeds.files.intervals import Interval
from etl.feeds.files.positions import Seen
from etl.feeds.files.recognition import head_at
from etl.subjects.usage.logs.file_state import FileResult
from etl.subjects.usage.logs.reader import LogReader
from etl.subjects.usage.logs.refusals import CopyError, Doubt
from etl.subjects.usage.logs.tally import LineSummary
from etl.words import printable

# The number of lines in each file that a refused one has resembled, in any order of reading.
Parts = dict[bytes, int]


@dataclass
class SourceResult:
    """The result of reading all of a source's files."""

    reader: LogReader
    paths: Sequence[Path]
    files: dict[Path, FileResult] = field(default_factory=dict)
    total: LineSummary = field(default_factory=LineSummary)
    refusals: list[str] = field(default_factory=list)
    refused_copies: dict[Path, CopyError] = field(default_factory=dict)
    # Files that were counted, and then turned out to be excerpts of a refused file.
    excerpts: set[Path] = field(default_factory=set)

    @property
    def intervals(self) -> list[Interval]:
        return [interval for result in self.files.values() for interval in result.intervals]

    @property
    def seen(self) -> dict[Path, Seen | None]:
        return {path: result.file for path, result in self.files.items()}


def read(
    connection: Connection,
    source_id: int,
    paths: Sequence[Path],
    new_reader: Callable[[], LogReader],
) -> SourceResult:
    # Shortest first: of two files that begin alike, the longer can then be told to be longer.
    paths = sorted(paths, key=likely_size)
    if heads := positions.heads_to_sample(connection, source_id):
        # Known files with no sample yet go first, since their copies are recognised by that sample.
        paths.sort(key=lambda path: head_at(path) not in heads)
    excerpts, parts = set[Path](), defaultdict[Path, Parts](dict)
    while True:
        with connection.begin_nested() as attempt:
            reader = new_reader()
            # A confirmed copy comes last too, since it may be deleted before its original is read.
            copies = {n for (n, _), answer in reader.answers.items() if answer is Confirmation.COPY}
            order = sorted(paths, key=lambda path: (path in excerpts, log_of(path) in copies))
            found = _read(reader, order, parts)
            if found.excerpts <= excerpts:
                return found
            attempt.rollback()
        excerpts |= found.excerpts


def _read(reader: LogReader, paths: Sequence[Path], parts: Mapping[Path, Parts]) -> SourceResult:
    found, waiting = SourceResult(reader, paths), list[Path]()
    for number, path in enumerate(chain(paths, waiting)):
        try:
            found.files[path] = result = reader.take(path)
        except RefusedError as refusal:
            # Another rotation of the same log may yet show it to be a server's own.
            is_too_small = isinstance(refusal, CopyError) and refusal.doubt is Doubt.TOO_FEW
            if is_too_small and number < len(paths):
                waiting.append(path)
                continue
            # A file rotated since the listing is left for the next load, under its new name.
            if os.path.lexists(path) or path in reader.pipes:
                found.refusals.append(f"{printable(str(path))} was not loaded: it {refusal}.")
            if isinstance(refusal, CopyError):
                found.refused_copies[path] = refusal
                found.excerpts.update(_excerpts(refusal, found, parts[path]))
        else:
            found.total.add(result.summary)
    return found


def _excerpts(refusal: CopyError, found: SourceResult, parts: Parts) -> list[Path]:
    """The new files that the refused one should be counted in place of, as it has more lines."""
    parts.update((other.fingerprint.digest, other.sample.records) for other in refusal.others)
    if refusal.sample.records <= sum(parts.values()):
        return []
    paths = (found.reader.paths.get(other.id) for other in refusal.others)
    return [path for path in paths if path and found.files[path].is_new]
