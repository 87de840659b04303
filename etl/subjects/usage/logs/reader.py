"""Count what is new in one file, leaving out what was counted from others."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from io import BufferedRandom
from pathlib import Path

from etl.config.sources import LogSource
from etl.feeds.files import Confirmation, answers, positions
from etl.feeds.files.answers import Answers
from etl.feeds.files.content import Content, RefusedError, open_content
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position, Tail
from etl.feeds.files.sample import Sample
from etl.subjects.subject import Work
from etl.subjects.usage import facts
from etl.subjects.usage.logs import refusals
from etl.subjects.usage.logs.copies import Copies
from etl.subjects.usage.logs.file_state import FileResult, FileState
from etl.subjects.usage.logs.formats.choice import format_of, is_detected
from etl.subjects.usage.logs.formats.detection import are_interleaved
from etl.subjects.usage.logs.known_files import KnownFiles
from etl.subjects.usage.logs.matches import Matches
from etl.subjects.usage.logs.open_log import OpenLog
from etl.subjects.usage.logs.piped import PipedCopies
from etl.subjects.usage.logs.recording import ReadBy, record
from etl.subjects.usage.logs.refusals import CopyError, Doubt, MixedFormatsError
from etl.subjects.usage.logs.staging import Staging
from etl.subjects.usage.logs.tally import Chunk, LineSummary, Tallier, Tally
from etl.subjects.usage.logs.workers import WorkerPool

# The settings that decide whether a line can be read.
FORMAT_SETTINGS = {"format", "timezone", "time_field", "agent_field", "path_field", "status_field"}
# The format that is counted in a file whose formats are interleaved.
USUAL_FORMAT = "combined"
# Part of each seal, so that a file sealed before samples existed is read once more for its own.
SEAL_VERSION = b"2"
# In a file concatenated from many short ones, each attempt finds a few more of them.
MOST_ATTEMPTS = 10


class _HasCopiedLines(Exception):
    """Raised to drop what has been staged of a file."""


@dataclass
class LogReader:
    work: Work
    name: str
    source: LogSource
    source_id: int
    tallier: Tallier
    pool: WorkerPool
    staging: Staging
    confirmation: Confirmation | None = None
    # The temporary copy of each path that is a pipe.
    pipes: Mapping[Path, BufferedRandom] = field(default_factory=dict)
    # The paths of the known files seen so far, by id.
    paths: dict[int, Path] = field(default_factory=dict)

    @cached_property
    def answers(self) -> Answers:
        stored = answers.read(self.work.connection)
        # A new answer may overrule them, so then no log is passed over as another server's.
        passed = Confirmation.NEW if self.confirmation else None
        return {names: answer for names, answer in stored.items() if answer is not passed}

    @cached_property
    def _read_with(self) -> bytes:
        return _digest(self.source)

    @cached_property
    def _as_usual(self) -> LogSource:
        return self.source.model_copy(update={"format": USUAL_FORMAT})

    @cached_property
    def _known_files(self) -> KnownFiles:
        usual = self.work.settings.log_sources().get(self.name, self.source)
        patterns = {*self.source.paths, *usual.paths}
        return KnownFiles(self.work.connection, self.source_id, self.tallier, patterns, self.paths)

    @cached_property
    def _is_new_source(self) -> bool:
        return not facts.has_views(self.work.connection, self.source_id)

    def take(self, path: Path) -> FileResult:
        """Stage the file's new lines, all of them or, with a RefusedError, none."""
        connection = self.work.connection
        with open_content(path, self.pipes.get(path)) as content:
            # The seal covers the settings, since other settings may find more in the same file.
            seal = sha256(content.seal() + self._read_with + SEAL_VERSION).digest()
            result = FileResult(
                positions.sealed(connection, self.source_id, seal, self.tallier.clock.now)
            )
            if not result.file:
                result = self._take(path, content)
                if result.file and not (result.unfinished or path in self.pipes):
                    positions.seal(connection, result.file.id, seal)
        if result.file:
            self.paths[result.file.id] = path
        return result

    def _take(self, path: Path, content: Content) -> FileResult:
        file = FileState(
            path, OpenLog(self.work.connection, content, self.tallier.format), FileResult()
        )
        try:
            self._count(file)
        except MixedFormatsError as mixed:
            if USUAL_FORMAT not in mixed.formats or (file.earlier and not self._is_proven(file)):
                raise
            content.rewind()
            tallier = replace(self.tallier, format=format_of(self._as_usual))
            with closing(WorkerPool(tallier)) as pool:
                reader = replace(self, source=self._as_usual, tallier=tallier, pool=pool)
                file.result = reader._take(path, content)
            file.result.other_formats = [name for name in mixed.formats if name != USUAL_FORMAT]
        return file.result

    def _count(self, file: FileState) -> None:
        if file.earlier and file.earlier.source_id != self.source_id:
            raise RefusedError(
                f"is already counted under source {file.earlier.source}, and would count twice; "
                "load it under that name, or run `etl source merge "
                f"{shlex.join([file.earlier.source, self.name])}`"
            )
        kind, known = (PipedCopies, {}) if file.path in self.pipes else (Copies, self.answers)
        copies = kind(self._known_files, file.path, file.log, known)
        for attempt in range(1, MOST_ATTEMPTS + 1):
            try:
                with self.staging.one_file():
                    if file.copied:
                        self._read_own(file)
                    else:
                        self._read_new(file)
                    if found := self._find_copied(file, copies):
                        raise _HasCopiedLines
                    self._finish(file)
                    return
            except _HasCopiedLines:
                self._leave_out(file, copies, found, is_last=attempt == MOST_ATTEMPTS)

    def _read_new(self, file: FileState) -> None:
        log, earlier, summary = file.log, file.earlier, file.result.summary
        self._stage(self._tallies(file, log.new()), summary, file.skipped)
        file.tail = self._take_tail(file)
        if len(summary.formats) > 1:
            self._refuse_mixed(file)
        if summary.requests or summary.bad:
            self._refuse_misfit(file, summary)
        file.own = LineNumbers.of(range(log.first_new, log.tail.first_line + bool(file.tail.size)))
        file.new_sample = Sample(dict(summary.sample.hours))
        if earlier:
            file.old_sample = earlier.sample or self._sample_again(file, earlier)

    def _read_own(self, file: FileState) -> None:
        file.result.summary, file.skipped = LineSummary(), LineNumbers()
        self._stage(self._tallies(file, file.log.only(file.own)), file.result.summary, file.skipped)

    def _is_proven(self, file: FileState) -> bool:
        """Whether the file's earlier lines were read in this format."""
        usual = _digest(self._as_usual) if is_detected(self.source) else None
        return file.earlier is not None and file.earlier.read_with in (self._read_with, usual)

    def _refuse_mixed(self, file: FileState) -> None:
        """Raise if formats are interleaved over the whole file. One may follow another."""
        whole = LineSummary()
        for tally in self._tallies(file, file.log.again()):
            whole.add(LineSummary(formats=tally.summary.formats))
        if are_interleaved(whole.formats.values()):
            raise MixedFormatsError(sorted(whole.formats))

    def _is_confirmed(self, file: FileState) -> bool:
        return self.confirmation is Confirmation.NEW or bool(
            file.earlier and file.earlier.is_confirmed
        )

    def _tallies(self, file: FileState, chunks: Iterable[Chunk]) -> Iterator[Tally]:
        def shown(chunk: Chunk) -> Chunk:
            self.work.progress(f"reading {file.path.name}, line {chunk.first_line:,}")
            return chunk

        return self.pool.tallies(map(shown, chunks))

    def _stage(self, tallies: Iterable[Tally], summary: LineSummary, skipped: LineNumbers) -> None:
        for tally in tallies:
            self.staging.add(tally.views)
            summary.add(tally.summary)
            skipped.add_all(tally.skipped)

    def _take_tail(self, file: FileState) -> Tail:
        """Count a last line that has no line feed, if nothing that may follow can alter it."""
        cursor, chunk = file.log.cursor, file.log.tail
        if cursor.is_copy and cursor.earlier:
            return cursor.earlier.tail
        if not (line := chunk.block[:-1]).strip():
            return Tail()
        tally, longer = (
            self.tallier.tally([chunk._replace(block=line + end)]) for end in (b"\n", b"0\n")
        )
        is_final = tally.summary.requests and (longer == tally or not longer.summary.requests)
        # A file is looked up by its first record, so that record must be complete.
        is_ended = cursor.content.is_settled or (is_final and cursor.has_whole_record)
        # A line dated in the future stays unread, so that the next load tries it again.
        if not is_ended or tally.summary.retry_at:
            file.result.unfinished = chunk.first_line
            return Tail()
        self._stage([tally], file.result.summary, LineNumbers())
        # A line that was cut short may yet be found whole in another copy.
        return Tail.of(line) if tally.summary.requests else Tail()

    def _sample_again(self, file: FileState, earlier: Position) -> Sample:
        sample = Sample()
        if file.log.cursor.has_all_earlier:
            counted_before = earlier.counted_among(range(1, earlier.lines + 1))
            for tally in self._tallies(file, file.log.only(counted_before)):
                sample.add_all(tally.summary.sample)
        return sample

    def _find_copied(self, file: FileState, copies: Copies) -> Matches:
        file.runs = copies.runs
        if not (sample := file.result.summary.sample):
            return Matches()
        found = copies.find(file.own, sample, file.sample)
        if self.confirmation and found.doubt is Doubt.REPEATS and file.path not in self.pipes:
            others = filter(None, (other.path for other, _ in found.similar))
            answers.write(
                self.work.connection, self.source_id, file.path, others, self.confirmation
            )
        if self.confirmation is Confirmation.NEW:
            return Matches()
        return replace(found, similar=[]) if self._is_confirmed(file) else found

    def _leave_out(self, file: FileState, copies: Copies, found: Matches, is_last: bool) -> None:
        is_agreed = self.confirmation or copies.is_answered(found)
        agreed = found if is_agreed else Matches(found.contained)
        if is_last or not agreed:
            others = [other for other, _ in found.contained + found.similar]
            known = [path for each in others if each.sample and (path := copies.files.find(each))]
            options = refusals.load_options(self.work.settings, self.name, self.source)
            message = refusals.copy_message(file.path, known, found.doubt, options)
            sample = file.result.summary.sample
            raise CopyError(message, file.log.cursor.head, sample, others, found.doubt)
        repeated, unsure_hours = copies.lines_of(agreed, file.own, file.result.summary.sample)
        own = file.own.without(repeated)
        file.unsure_hours |= unsure_hours
        file.result.repeated += len(file.own) - len(own)
        file.own = own
        file.copied = Matches(
            file.copied.contained + found.contained,
            file.copied.replaced + found.replaced,
            file.copied.similar + found.similar,
        )

    def _recover(self, file: FileState, earlier: Position) -> LineSummary:
        """Count the lines that were bad under other settings or another clock."""
        is_due = earlier.retry_at and earlier.retry_at <= self.tallier.clock.now
        is_due = is_due or not (earlier.read_with == self._read_with and earlier.sample)
        if not (is_due and earlier.skipped and file.log.cursor.has_all_earlier):
            file.skipped.add_all(earlier.skipped)
            return LineSummary(retry_at=earlier.retry_at)
        found = LineSummary()
        self._stage(self._tallies(file, file.log.only(earlier.skipped)), found, file.skipped)
        # Lines that are still bad were reported before, and are no evidence against the format.
        found.bad, found.bad_lines = 0, []
        if found.requests:
            if is_detected(self.source):
                self._refuse_mixed(file)
            self._refuse_misfit(file, found)
        return found

    def _refuse_misfit(self, file: FileState, summary: LineSummary) -> None:
        is_proven = self._is_proven(file)
        refusals.require_format(file.log, summary, self.source, is_proven)
        refusals.require_agents(self.staging.shapes(), summary, self._is_new_source, is_proven)

    def _finish(self, file: FileState) -> None:
        recovered = self._recover(file, file.earlier) if file.earlier else LineSummary()
        read_by = ReadBy(self.source_id, self.name, self._read_with, self._is_confirmed(file))
        record(self.work, file, recovered, read_by)


def _digest(source: LogSource) -> bytes:
    return sha256(source.model_dump_json(include=FORMAT_SETTINGS).encode()).digest()
