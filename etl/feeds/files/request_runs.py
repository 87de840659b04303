"""Runs of requests, by whose order a copy is recognised whatever was done to its times.

Only chance decides how visitors' requests interleave, so no two logs have the same run. A script's
browsers come in a fixed order, which it repeats on every day and server, so its log has no runs.
"""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter
from statistics import mode
from typing import NamedTuple

from etl.feeds.files.sample import SampledLine

# A run has so many requests, each from another browser than the last, and so many that differ.
LENGTH, DIFFERENT = 16, 12
RUNS_KEPT = 16
PACKED = struct.Struct("<qqq")


class RequestRun(NamedTuple):
    digest: int
    # Of its last line.
    number: int
    second: int


class Placement(NamedTuple):
    # How many lines later.
    offset: int
    # How many seconds later, if all were moved alike.
    shift: int | None


def among(lines: Iterable[SampledLine]) -> list[RequestRun]:
    """The runs with the lowest digests, so that two files with the same lines keep the same."""
    browsers = sorted((line for line in lines if line.is_browser), key=attrgetter("number"))
    if _is_cycle([line.family for line in browsers]):
        return []
    turns = [next(each) for _, each in groupby(browsers, attrgetter("family"))]
    requests = [b"%d %d," % (line.path, line.family) for line in turns]
    runs = [
        RequestRun(_digest(run), line.number, line.second)
        for start, line in enumerate(turns[LENGTH - 1 :])
        if len(set(run := requests[start : start + LENGTH])) >= DIFFERENT
    ]
    # A run that comes again is a script's.
    counts = Counter(run.digest for run in runs)
    return sorted(run for run in runs if counts[run.digest] == 1)[:RUNS_KEPT]


def placement(ours: Sequence[RequestRun], theirs: Sequence[RequestRun]) -> Placement | None:
    """Where our file has their lines, if it has them at other times."""
    known = {run.digest: run for run in theirs}
    pairs = [(run, known[run.digest]) for run in ours if run.digest in known]
    shifts = {run.second - other.second for run, other in pairs}
    if not any(shifts):
        return None
    # Rounding too moves a second's lines equally far.
    is_shifted = len(shifts) == 1 and len({run.second for run, _ in pairs}) > 2
    offset = mode(run.number - other.number for run, other in pairs)
    return Placement(offset, shifts.pop() if is_shifted else None)


def packed(runs: Iterable[RequestRun]) -> bytes:
    return b"".join(PACKED.pack(*run) for run in runs)


def unpacked(data: bytes) -> list[RequestRun]:
    return list(map(RequestRun._make, PACKED.iter_unpack(data)))


def _is_cycle(values: Sequence[int]) -> bool:
    """Whether the values are one pattern, at least twice over."""
    return any(values[length:] == values[:-length] for length in range(1, len(values) // 2 + 1))


def _digest(requests: Iterable[bytes]) -> int:
    return int.from_bytes(blake2b(b"".join(requests), digest_size=8).digest(), signed=True)
