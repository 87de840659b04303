"""Recognise a file by its content: as new, as grown, or as a copy of what was read before.

A file is new if it differs anywhere from every known one. A known file is the beginning of another
only if that other was concatenated from several, and then the shorter one matches.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from sqlalchemy import Connection

from etl.feeds.files import positions
from etl.feeds.files.content import OVERLONG, Content, RefusedError, open_content
from etl.feeds.files.fingerprint import Fingerprinter
from etl.feeds.files.positions import Position

# Headers and blank lines are the same in many files, so they would make a poor key.
RECORD = re.compile(rb"^[^\S\n]*+(?!%s)[^#\s].*" % OVERLONG, re.MULTILINE)
REWRITTEN = "was rewritten while it was being read; load it again"


def head_at(path: Path) -> bytes | None:
    """The digest by which a file is looked up, if it can be read and begins with a record."""
    with suppress(RefusedError), open_content(path) as content:
        return head_of(content.take())
    return None


def head_of(block: bytes) -> bytes | None:
    return sha256(found[0]).digest() if (found := RECORD.search(block)) else None


class FileCursor:
    """A file, positioned at its first line that has not been counted.

    `on_skip` receives the skipped blocks, for formats whose headers apply to later lines.
    """

    def __init__(
        self, connection: Connection, content: Content, on_skip: Callable[[bytes], None]
    ) -> None:
        self.content, self._on_skip = content, on_skip
        # True if the whole file was read before, as itself or as the start of a longer file.
        self.is_copy = False
        self.first_record, self.has_whole_record = self._find_first_record()
        self.head = sha256(self.first_record).digest()
        known = positions.beginning_with(connection, self.head) if self.first_record else []
        fingerprints = [each.fingerprint for each in known]
        self.fingerprinter = Fingerprinter(fingerprints)
        self.earlier = self._skip_what_was_read(known)
        if known and not self.earlier:
            self.fingerprinter = Fingerprinter(fingerprints)
            content.rewind()
            if self._find_first_record()[0] != self.first_record:
                raise RefusedError(REWRITTEN)
        # The file holds every complete line that was read before, so the line numbers still apply.
        self.has_all_earlier = bool(
            self.earlier and self.fingerprinter.size >= self.earlier.fingerprint.size
        )

    def new_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Each unread block, with the number of its first line."""
        while not self.is_copy and (block := self.content.take()):
            number = self.fingerprinter.lines + 1
            self.fingerprinter.add(block)
            yield number, block

    def blocks_again(self) -> Iterator[tuple[int, bytes]]:
        """Read all the blocks so far a second time. Nothing new can be read after this."""
        self.content.rewind()
        number, left, digest = 1, self.fingerprinter.size, self.fingerprinter.new_hash()
        while block := self.content.take()[:left]:
            yield number, block
            digest.update(block)
            number, left = number + block.count(b"\n"), left - len(block)
        if digest.digest() != self.fingerprinter.digest():
            raise RefusedError(REWRITTEN)

    def _find_first_record(self) -> tuple[bytes, bool]:
        content, skipped = self.content, False
        while block := content.take():
            if found := RECORD.search(block):
                break
            skipped = True
        else:
            found = RECORD.search(content.tail)
        if skipped:
            content.rewind()
        else:
            content.put_back(block)
        return found[0] if found else b"", bool(block)

    def _skip_what_was_read(self, known: list[Position]) -> Position | None:
        fingerprinter = self.fingerprinter
        known = sorted(known, key=lambda each: each.fingerprint.size)
        while known := [each for each in known if fingerprinter.agrees_so_far(each.fingerprint)]:
            nearest = known[0]
            if nearest.fingerprint.size == fingerprinter.size:
                if nearest.fingerprint.digest == fingerprinter.digest() and self._skip_tail(
                    nearest
                ):
                    return nearest
                del known[0]
            elif block := self.content.take():
                self._skip_line_at(block, nearest.fingerprint.size - fingerprinter.size - 1)
            else:
                fingerprint = fingerprinter.fingerprint()
                longer = next(
                    (each for each in known if fingerprint.may_begin(each.fingerprint)), None
                )
                self.is_copy = longer is not None
                return longer
        return None

    def _skip_tail(self, known: Position) -> bool:
        """Skip the line that was counted before its line feed came.

        False if the line has changed.
        """
        if not known.tail.size:
            return True
        if not (block := self.content.take()):
            tail = self.content.tail
            self.is_copy = len(tail) < known.tail.size or known.tail.begins(tail)
            return self.is_copy
        if not known.tail.begins(block):
            self.content.put_back(block)
            return False
        self._skip_line_at(block, 0)
        return True

    def _skip_line_at(self, block: bytes, offset: int) -> None:
        """Skip the block up to the end of the line at `offset`, or the whole block if none ends."""
        end = block.find(b"\n", offset) + 1 or len(block)
        self.content.put_back(block[end:])
        self.fingerprinter.add(block[:end])
        self._on_skip(block[:end])
