"""Runs of requests, by whose order a copy is recognised whatever was done to its times.

Only chance decides how visitors' requests interleave, so no two logs have the same run.
"""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from etl.feeds.files.sample import SampledLine

# A run has so many requests, each from another browser than the last, and so many that differ.
LENGTH, DIFFERENT = 16, 12
RUNS_KEPT = 16
PACKED = struct.Struct("<qqq")


class Run(NamedTuple):
    digest: int
    # Of its last line.
    number: int
    second: int


def among(lines: Iterable[SampledLine]) -> list[Run]:
    """The runs with the lowest digests, so that two files with the same lines keep the same."""
    browsers = sorted((line for line in lines if line.is_browser), key=attrgetter("number"))
    turns = [next(each) for _, each in groupby(browsers, attrgetter("family"))]
    requests = [b"%d %d," % (line.path, line.family) for line in turns]
    runs = [
        Run(_digest(run), line.number, line.second)
        for start, line in enumerate(turns[LENGTH - 1 :])
        if len(set(run := requests[start : start + LENGTH])) >= DIFFERENT
    ]
    # A run that comes again is a script's.
    counts = Counter(run.digest for run in runs)
    return sorted(run for run in runs if counts[run.digest] == 1)[:RUNS_KEPT]


def offset_at_other_times(ours: Sequence[Run], theirs: Sequence[Run]) -> int | None:
    """How far on their lines are in our file, if it has them at other times."""
    known = {run.digest: run for run in theirs}
    offsets = Counter(
        run.number - other.number
        for run in ours
        if (other := known.get(run.digest)) and other.second != run.second
    )
    return max(offsets, key=offsets.__getitem__, default=None)


def packed(runs: Iterable[Run]) -> bytes:
    return b"".join(PACKED.pack(*run) for run in runs)


def unpacked(data: bytes) -> list[Run]:
    return list(map(Run._make, PACKED.iter_unpack(data)))


def _digest(requests: Iterable[bytes]) -> int:
    return int.from_bytes(blake2b(b"".join(requests), digest_size=8).digest(), signed=True)
