"""Pick out the lines of a confirmed copy that its originals have, and say where that is unsure."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.positions import Position
from etl.feeds.files.sample import HOUR, Sample, SampledLine
from etl.feeds.files.similarity import MOST_SHARED, SLOW_SECONDS, LineKey, copies_in
from etl.subjects.usage.logs.known_files import KnownFiles

MOST_LINES_HELD = 1_000_000


class Repeats(NamedTuple):
    lines: LineNumbers
    # The hours since 1970 in which some of the lines may be new.
    unsure_hours: set[int]


class _Edits:
    """The originals' lines that the copy lacks, which it may have with another path or agent."""

    def __init__(self, lacking: Counter[LineKey]) -> None:
        self.lines, self.taken = lacking.total(), 0
        self._left = Counter(n for key in lacking.elements() for n in _but_for_one_field(key))

    def take(self, key: LineKey) -> bool:
        """Pair the copy's line with one of them, if any fits."""
        if found := next(filter(self._left.get, _but_for_one_field(key)), None):
            self._left[found] -= 1
            self.taken += 1
        return bool(found)


def among(
    read: Callable[[], Iterable[SampledLine]],
    seconds: range,
    originals: Sequence[Position],
    files: KnownFiles,
) -> Repeats:
    """The lines that the originals have or may have. `read` gives the copy's, all in `seconds`."""
    known, unread = _lines_of(originals, seconds, files)
    ours = Counter[LineKey](filter(known.__contains__, (line[:3] for line in read())))
    copies = max(copies_in(ours.values()) // copies_in(known.values()), 1)
    for key in known:
        known[key] *= copies
    edits = _Edits(known - ours)
    spans = [other.sample.seconds for other in originals]
    found, by_hour = LineNumbers(), Counter[int]()
    # By hour, the lines left out with no twin in the originals, and the new ones in their times.
    guessed, new = set[int](), Counter[int]()
    paired, has_more = list[SampledLine](), False
    for line in read():
        key, second, hour = line[:3], line.second, line.second // HOUR
        if known[key]:
            known[key] -= 1
        else:
            is_paired = edits.take(key)
            if not any(second in n.seconds and not n.would_hold(line, 1) for n in unread):
                depth = max(min(second - span.start, span[-1] - second) for span in spans)
                if is_paired:
                    paired.append(line)
                elif depth > 0:
                    new[hour] += 1
                    has_more |= depth > SLOW_SECONDS
                continue
            guessed.add(hour)
        found.add([line.number])
        by_hour[hour] += 1
    # In a busy log some lines pair by chance. In an edited one, nearly all of either file's do.
    if edits.taken >= MOST_SHARED * min(edits.lines, edits.taken + new.total()):
        found.add(line.number for line in paired)
        by_hour.update(hours := [line.second // HOUR for line in paired])
        guessed.update(hours)
    for other in originals:
        by_hour.subtract({n: hour.records * copies for n, hour in other.sample.hours.items()})
    # A guess is safe only while the copy seems to have nothing that the originals lack.
    return Repeats(found, {n for n in guessed if has_more or new[n] or by_hour[n] > 0})


def _lines_of(
    originals: Sequence[Position], seconds: range, files: KnownFiles
) -> tuple[Counter[LineKey], list[Sample]]:
    """The files' lines of those seconds, and the samples that had to stand in for their files."""
    known, unread = Counter[LineKey](), []
    hours = range(seconds.start // HOUR, seconds[-1] // HOUR + 1)
    for other in originals:
        lines: Iterable[SampledLine] = files.lines(other, seconds)
        records = sum(hour.records for n, hour in other.sample.hours.items() if n in hours)
        if len(known) + records > MOST_LINES_HELD or not files.find(other):
            unread.append(lines := other.sample)
        known.update(line[:3] for line in lines if line.second in seconds)
    return known, unread


def _but_for_one_field(key: LineKey) -> list[tuple[int | None, ...]]:
    second, path, family = key
    return [(second, None, family), (second, path, None)]
