"""Digests by which to recognise a file's content, at its full length or at any shorter one."""

import struct
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple
from zlib import crc32

from xxhash import xxh3_128

from etl.feeds.files.lines import count_lines

BYTES_BETWEEN_CHECKPOINTS = 32 * 1024
CHECKPOINT_SIZE = 4
# A mark is a short checksum of a line. Marks are kept for the lines near either end of a file,
# where similar files first differ.
OPENING_LINES = 20_000
CLOSING_LINES = 2_000
CLOSING_BYTES = 1024 * 1024
MARK_SIZE = 2


class Fingerprint(NamedTuple):
    """Digests of a file's complete lines so far. No line can be recovered from them."""

    size: int
    lines: int
    digest: bytes
    checkpoints: bytes
    opening: bytes
    closing: bytes

    @property
    def last_marks(self) -> bytes:
        """The marks of as many of the last lines as have them."""
        marks = self.opening + self.closing
        return marks if len(marks) == self.lines * MARK_SIZE else self.closing

    def may_begin(self, longer: "Fingerprint") -> bool:
        """Whether this content could be the beginning of `longer`."""
        ahead = (longer.lines - self.lines) * MARK_SIZE
        theirs = longer.closing[: max(len(longer.closing) - ahead, 0)]
        return (
            ahead > 0
            and longer.checkpoints.startswith(self.checkpoints)
            and longer.opening.startswith(self.opening)
            and (theirs.endswith(self.closing) or self.closing.endswith(theirs))
        )


class Fingerprinter:
    """Builds a fingerprint from blocks of lines. Where the blocks are cut makes no difference.

    It is made to compare with the fingerprints `like`. The first release hashed with SHA-256, which
    is ten times as slow, so files that begin like one of its files are still hashed that way.
    """

    def __init__(self, like: Sequence[Fingerprint] = ()) -> None:
        is_sha256 = any(len(each.digest) == sha256().digest_size for each in like)
        self.new_hash = sha256 if is_sha256 else xxh3_128
        self.size = self.lines = 0
        self.checkpoints = bytearray()
        self._hash = self.new_hash()
        self._opening = b""
        self._recent: list[bytes] = []

    def add(self, block: bytes) -> None:
        if (wanted := OPENING_LINES - self.lines) > 0:
            self._opening += marks_of(block.split(b"\n", wanted)[:-1])
        rest = memoryview(block)
        while rest:
            part = rest[: BYTES_BETWEEN_CHECKPOINTS - self.size % BYTES_BETWEEN_CHECKPOINTS]
            rest = rest[len(part) :]
            self._hash.update(part)
            self.size += len(part)
            if not self.size % BYTES_BETWEEN_CHECKPOINTS:
                self.checkpoints += self.digest()[:CHECKPOINT_SIZE]
        self.lines += count_lines(block)
        self._recent.append(block)
        while sum(map(len, self._recent[1:])) >= CLOSING_BYTES:
            del self._recent[0]

    def digest(self) -> bytes:
        return self._hash.digest()

    def agrees_so_far(self, fingerprint: Fingerprint) -> bool:
        return self.size <= fingerprint.size and fingerprint.checkpoints.startswith(
            self.checkpoints
        )

    def fingerprint(self) -> Fingerprint:
        count = min(self.lines - OPENING_LINES, CLOSING_LINES)
        closing = b"".join(self._recent).split(b"\n")[-count - 1 : -1] if count > 0 else []
        checkpoints = bytes(self.checkpoints)
        return Fingerprint(
            self.size, self.lines, self.digest(), checkpoints, self._opening, marks_of(closing)
        )


def overlap(last: bytes, first: bytes) -> int:
    """How many marks both end `last` and begin `first`."""
    start = -1
    while first and (start := last.find(first[:MARK_SIZE], start + 1)) >= 0:
        if not start % MARK_SIZE and first.startswith(memoryview(last)[start:]):
            return (len(last) - start) // MARK_SIZE
    return 0


def marks_of(lines: list[bytes]) -> bytes:
    return struct.pack(f"<{len(lines)}I", *map(crc32, lines))[:: 4 // MARK_SIZE]
