"""Tell an edited copy of a file from another server's log of the same hours.

Two files that were cut from one log have a request at the same times, if both have it at all. Two
servers get it at different times, unless a monitor asks both for it, so that is no evidence.
"""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, groupby, pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from etl.feeds.files.fingerprint import MARK_SIZE, Fingerprint
from etl.feeds.files.sample import HOUR, Sample, SampledLine

# The share of one file's lines that the other must have. An edit may have altered the rest.
MOST_SHARED = 0.9
# Less will do if the lines are of several browsers, and match many times as often as by chance. A
# visitor who asks twice in one second may reach two servers, so some share is needed.
LEAST_SHARED, ENOUGH_FAMILIES, TIMES_CHANCE = 1 / 3, 3, 8
# A browser's line counts as two.
ENOUGH_LINES = 8
# A monitor mostly waits one of this many intervals between its requests.
MONITOR_INTERVALS = 4
SLOW_SECONDS = 60
# No time zone is further from UTC.
WIDEST_ZONE = 14 * HOUR
# The accepted chance, at any one line, that a run of marks matches another file's by accident.
CHANCE = 1e-13

LineKey = tuple[int, ...]
# A path and an agent.
Request = tuple[int, int]
request_of: Callable[[SampledLine], Request] = attrgetter("path", "agent")


@dataclass
class Selection:
    """Lines that were read from a file for one comparison, which needs none of its others."""

    lines: list[SampledLine]
    # The whole file's.
    seconds: range

    def __iter__(self) -> Iterator[SampledLine]:
        return iter(self.lines)

    def would_hold(self, line: SampledLine, fields: int) -> bool:
        return True


Lines = Sample | Selection


class Match(NamedTuple):
    """One way of comparing two lines: the fields that they must share to count as the same."""

    # A key begins with the line's time.
    key: Callable[[SampledLine], LineKey]
    # How many of a line's first fields the key holds.
    fields: int
    # Whether the lines that match in this way are varied enough to rule out chance.
    is_evidence: Callable[[list[SampledLine]], bool]

    def keys(self, lines: Iterable[SampledLine]) -> set[LineKey]:
        return set(map(self.key, lines))


def _vary_in(value: Callable[[SampledLine], int]) -> Callable[[list[SampledLine]], bool]:
    return lambda lines: len(set(map(value, lines))) >= ENOUGH_LINES


EXACTLY = Match(itemgetter(slice(4)), 4, lambda _: True)
BUT_FOR_VERSIONS = Match(itemgetter(slice(3)), 3, _vary_in(lambda line: line.second))
BUT_FOR_PATHS = Match(attrgetter("second", "agent"), 1, _vary_in(lambda line: line.agent))
MATCHES = (EXACTLY, BUT_FOR_VERSIONS, BUT_FOR_PATHS)


def are_alike(one: Sample, other: Sample) -> bool:
    """Whether the samples show that one file was made from the other, or both from a third."""
    if all(_differ_widely(one, other, match) for match in MATCHES[1:]):
        return False
    monitors = monitors_in(one, other)
    return is_part(one, other, monitors) or is_part(other, one, monitors)


def hours_ahead(ours: Sample, theirs: Sample) -> int:
    """By how many hours our times would be ahead if the files were alike but for their zones."""
    own, others = ours.derived(_single_requests), theirs.derived(_single_requests)
    requests = defaultdict[int, set[LineKey]](set)
    for key in own.keys() & others.keys():
        hours, rest = divmod(own[key] - others[key], HOUR)
        if 0 < abs(hours) * HOUR <= WIDEST_ZONE and not rest:
            requests[hours].add(key[1:])
    for hours, found in requests.items():
        is_varied = len(found) >= ENOUGH_LINES and len({n[1] for n in found}) >= ENOUGH_FAMILIES
        if is_varied and are_alike(ours.moved(hours=-hours), theirs):
            return hours
    return 0


def may_be_part(part: Sample, whole: Sample) -> bool:
    """Whether the samples leave open that one file's lines of the other's times are all in it."""
    ours, theirs = part.seconds, whole.seconds
    both = range(max(ours.start, theirs.start), min(ours.stop, theirs.stop))
    # A file that follows another begins with the slow requests of that one's last moments.
    only_meets = both not in (ours, theirs) and (
        len(both) <= SLOW_SECONDS or (len(both) < HOUR and _is_no_part(whole, part))
    )
    return not (only_meets or _is_no_part(part, whole))


def lacks(part: Lines, whole: Sample, enough: int) -> bool:
    """Whether `whole` is known to lack `enough` of the lines, and to be no cut of the same log."""
    count = _lines_in_common(part, whole)
    # One line in common is usual among many servers, and not worth reading two files again.
    apart = math.ceil(count * (1 / LEAST_SHARED - 1)) if count > 1 else 0
    return _lacks(part, whole, BUT_FOR_VERSIONS, enough) and (
        not apart or _lacks(_also_requested(part, whole), whole, BUT_FOR_VERSIONS, apart)
    )


def is_part(part: Lines, whole: Lines, monitors: Collection[Request]) -> bool:
    """Whether one file's lines of the other's times were taken from it."""
    return any(_is_part(part, whole, monitors, match) for match in MATCHES)


def monitors_in(*samples: Sample) -> set[Request]:
    """The requests that a tool makes at regular intervals, and so may make of several servers."""
    return {request for sample in samples for request in sample.derived(_monitors)}


def only_begin_alike(one: Sample, other: Sample) -> bool:
    """Whether two files are the same up to some time, and differ after it."""
    ours, theirs = (
        {line[:4] for line in each if one.would_hold(line, 4) and other.would_hold(line, 4)}
        for each in (one, other)
    )
    parted = max((key[0] for key in ours & theirs), default=math.inf)
    if any(key[0] < parted for key in ours ^ theirs):
        return False
    visits = [{(key[0], key[2]) for key in each} for each in (ours - theirs, theirs - ours)]
    return bool(visits[0] - visits[1] and visits[1] - visits[0])


def offset_in(whole: Lines, part: Sample) -> int | None:
    """How many lines of `whole` would precede `part`, if it contained `part` line for line."""
    if part.seconds.start not in whole.seconds and part.seconds[-1] not in whole.seconds:
        return None
    ours, theirs = ({line[:4]: line.number for line in reversed([*each])} for each in (whole, part))
    offsets = Counter(ours[key] - theirs[key] for key in ours.keys() & theirs.keys())
    offset = max(offsets, key=lambda each: (offsets[each], -each), default=-1)
    return offset if offset >= 0 else None


def repeats_lines_of(marks: Sequence[int], fingerprint: Fingerprint) -> bool:
    """Whether the fingerprint has a longer run of these line checksums than chance would give."""
    known = set(array("H", fingerprint.opening + fingerprint.closing))
    if not known:
        return False
    needed = math.ceil(math.log(CHANCE, len(known) / 256**MARK_SIZE))
    runs = (set(run) for is_known, run in groupby(marks, known.__contains__) if is_known)
    return any(len(run) >= needed for run in runs)


def copies_in(counts: Collection[int]) -> int:
    """How many times over a file was joined to itself, if its lines occur so often."""
    return math.gcd(*counts) if len(counts) >= ENOUGH_LINES else 1


def _monitors(sample: Sample) -> set[Request]:
    found, seconds = set(), defaultdict[Request, set[int]](set)
    for line in sample:
        if not line.is_browser:
            seconds[request_of(line)].add(line.second)
    for request, own in seconds.items():
        if len(own) > 2:
            waits = Counter(after - before for before, after in pairwise(sorted(own)))
            usual = sum(n for _, n in waits.most_common(MONITOR_INTERVALS) if n > 1)
            if 2 * usual >= waits.total():
                found.add(request)
    return found


def _single_requests(sample: Sample) -> dict[LineKey, int]:
    """The time of each browser's request, unless it recurs on the minute, as a script's would."""
    seconds = defaultdict[LineKey, set[int]](set)
    for line in sample:
        if line.is_browser:
            seconds[line.second % 60, line.path, line.family].add(line.second)
    return {key: min(own) for key, own in seconds.items() if len(own) == 1}


def _keys(lines: Lines, match: Match) -> set[LineKey]:
    return lines.derived(match.keys) if isinstance(lines, Sample) else match.keys(lines)


def _differ_widely(one: Sample, other: Sample, match: Match) -> bool:
    """A quick test, which most logs of two servers pass: each lacks more than they share."""
    shared = len(_keys(one, match) & _keys(other, match))
    enough = max(shared, ENOUGH_LINES)
    return not shared or (_lacks(one, other, match, enough) and _lacks(other, one, match, enough))


def _lines_in_common(part: Lines, whole: Sample) -> int:
    checked = {path for path, _ in monitors_in(whole)}
    keys = _keys(part, BUT_FOR_VERSIONS) & _keys(whole, BUT_FOR_VERSIONS)
    return len(
        {
            # In a busy hour, a popular request is in any server's log every second.
            (None if whole.hours[second // HOUR].records > HOUR else second, path, family)
            for second, path, family in keys
            if path not in checked
        }
    )


def _also_requested(lines: Iterable[SampledLine], other: Lines) -> list[SampledLine]:
    """The lines whose request the other file has at any time."""
    requests = set(map(request_of, other))
    return [line for line in lines if request_of(line) in requests]


def _lacks(part: Iterable[SampledLine], whole: Sample, match: Match, enough: int) -> bool:
    """Whether `whole` is known to lack so many different lines."""
    keys, span, lacking = _keys(whole, match), whole.seconds, set()
    for line in part:
        key = match.key(line)
        if key[0] in span and key not in keys and whole.would_hold(line, match.fields):
            lacking.add(key)
            if len(lacking) >= enough:
                return True
    return False


def _is_no_part(part: Sample, whole: Sample) -> bool:
    span = whole.seconds
    # The sample of a busy hour has too few seconds to show what the other file lacks.
    return lacks(part, whole, ENOUGH_LINES) or any(
        records > max(whole.hours[number].records, HOUR)
        for number, (records, lines) in part.hours.items()
        if number in whole.hours and lines[0].second in span and lines[-1].second in span
    )


def _is_part(part: Lines, whole: Lines, monitors: Collection[Request], match: Match) -> bool:
    theirs, span = _counts(whole, match), whole.seconds
    found = compress(part, map(theirs.__contains__, map(match.key, part)))
    telling = [line for line in found if request_of(line) not in monitors]
    if not (telling and match.is_evidence(telling)):
        return False
    lines = {
        match.key(line): line
        for line in part
        if line.second in span
        and part.would_hold(line, match.fields)
        and whole.would_hold(line, match.fields)
    }
    lacking = [line for key, line in lines.items() if key not in theirs]
    # In a busy second, a popular request is in any server's log, but seldom equally often.
    ours, present = _counts(part, match), lines.keys() & map(match.key, telling)
    shared = [lines[key] for key in present if ours[key] == theirs[key]]
    if 2 * len(shared) <= len(present) or not match.is_evidence(shared):
        return False
    if len(shared) + sum(line.is_browser for line in shared) < ENOUGH_LINES:
        return match is EXACTLY and not lacking and _is_all_of(part, whole, shared)
    browsers = [[line for line in each if line.is_browser] for each in (shared, lacking)]
    # A scanner may ask several servers at once, so browsers' lines must agree by themselves too.
    if _are_most(shared, lacking) and _are_most(*browsers):
        return True
    return match is EXACTLY and _are_beyond_chance(shared, _also_requested(lacking, whole), whole)


def _are_most(shared: list[SampledLine], lacking: list[SampledLine]) -> bool:
    return not lacking or (
        len(shared) >= MOST_SHARED * (len(shared) + len(lacking))
        # A few requests that pose as a browser's, however often repeated, must not decide.
        and len(set(map(request_of, lacking))) < len(set(map(request_of, shared)))
    )


def _are_beyond_chance(shared: list[SampledLine], lacking: list[SampledLine], whole: Lines) -> bool:
    lines, families = shared + lacking, {line.family for line in shared if line.is_browser}
    least = LEAST_SHARED if len(families) >= ENOUGH_FAMILIES else MOST_SHARED
    # A sample has only a part of a busy second, and so understates the chance.
    if isinstance(whole, Sample) or len(shared) < least * len(lines):
        return False
    seconds = {line.second for line in lines}
    others = {(line.second, request_of(line)) for line in whole if line.second not in seconds}
    times, tries = Counter(request for _, request in others), len({second for second, _ in others})
    return (
        min(tries, len({line.second for line in shared})) >= ENOUGH_LINES
        and len(set(map(request_of, shared))) >= ENOUGH_FAMILIES
        and len(shared) >= TIMES_CHANCE * sum(times[request_of(line)] for line in lines) / tries
    )


def _is_all_of(part: Lines, whole: Lines, shared: list[SampledLine]) -> bool:
    """Whether a few shared lines are enough, since the file has no others."""
    span = whole.seconds
    return (
        part.seconds.start in span
        and part.seconds[-1] in span
        and (isinstance(part, Selection) or part.records == len([*part]))
        and all(whole.would_hold(line, EXACTLY.fields) for line in part)
        # In a shorter file, a monitor has not yet shown its intervals.
        and (len(span) >= HOUR or any(line.is_browser for line in shared))
    )


def _counts(lines: Lines, match: Match) -> dict[LineKey, int]:
    """How often each line occurs. A file that was joined to itself has the counts of one."""
    counts = Counter(map(match.key, lines))
    copies = copies_in(counts.values())
    return counts if copies == 1 else {key: count // copies for key, count in counts.items()}
