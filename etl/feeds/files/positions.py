"""How far each file has been read. Written in the transaction that stores the file's counts."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from etl.db import sql
from etl.feeds.files import request_runs, rotation
from etl.feeds.files.fingerprint import Fingerprint
from etl.feeds.files.line_numbers import LineNumbers
from etl.feeds.files.request_runs import RequestRun
from etl.feeds.files.sample import Sample, time_of


class Tail(NamedTuple):
    """A last line that was counted before its line feed came."""

    size: int = 0
    digest: bytes = b""

    @classmethod
    def of(cls, line: bytes) -> "Tail":
        return cls(len(line), sha256(line).digest()) if line else cls()

    def begins(self, line: bytes) -> bool:
        return self == Tail.of(line[: self.size])


class Seen(NamedTuple):
    """A known file that a load has come across."""

    id: int
    first_time: datetime | None
    last_time: datetime | None


class Position(NamedTuple):
    id: int
    source_id: int
    source: str
    # A digest of the file's first record, by which the file is looked up.
    head: bytes
    # A digest of the settings under which its lines were parsed.
    read_with: bytes
    last_time: datetime | None
    tail: Tail
    # The file's bad lines, which other settings may yet parse.
    skipped: LineNumbers
    # When the earliest line that was dated in the future becomes countable.
    retry_at: datetime | None
    fingerprint: Fingerprint
    # Empty if the file was last read by a release that took no samples.
    sample: Sample
    # The user has confirmed that the file is no copy, however much it resembles another.
    is_confirmed: bool
    # It shares a part of its lines with another file, and so may come to share more.
    is_copy: bool
    # The days on which lines were left out as another file's that may not have been.
    unsure_days: list[date]
    # Of its first lines.
    runs: list[RequestRun]
    # Where it was when its last lines were read.
    path: Path | None

    @property
    def lines(self) -> int:
        return self.fingerprint.lines + bool(self.tail.size)

    @property
    def seen(self) -> Seen:
        first_time = time_of(self.sample.seconds.start) if self.sample else None
        return Seen(self.id, first_time, self.last_time)

    def counted_among(self, lines: range) -> LineNumbers:
        """All but the file's bad lines, if it lies at `lines` of another."""
        return LineNumbers.of(lines).without(self.skipped.moved(lines.start - 1))


def beginning_with(connection: Connection, head: bytes) -> list[Position]:
    """The files, of any source, whose first record has this digest."""
    return _positions(sql.run(connection, "feeds/files/beginning_with", head=head))


def overlapping(
    connection: Connection, source_id: int, seconds: range, held: Mapping[int, Position]
) -> list[Position]:
    """The source's files that may have lines of these times. Those `held` are not fetched again."""
    times = {"first_time": time_of(seconds.start), "last_time": time_of(seconds[-1])}
    rows = sql.run(connection, "feeds/files/overlapping", source_id=source_id, **times).all()
    if ids := [row.id for row in rows if row.id not in held]:
        fetched = _positions(sql.run(connection, "feeds/files/with_ids", ids=ids))
        held = {**held, **{each.id: each for each in fetched}}
    # Nothing else of a position changes under the same id.
    return [held[row.id]._replace(skipped=LineNumbers.unpacked(row.skipped)) for row in rows]


def is_a_servers_log(connection: Connection, source_id: int, path: Path) -> bool:
    """Whether another rotation of this log has proved to be no copy of a file of its own times."""
    query = "select distinct path from warehouse.files where source_id = :id and path is not null"
    known, name = sql.run_text(connection, query, id=source_id).scalars(), rotation.live_name(path)
    paths = [each for each in known if rotation.live_name(Path(os.fsdecode(each))) == name]
    values = {"source_id": source_id, "paths": paths}
    return bool(sql.run(connection, "feeds/files/ran_beside_another", **values).scalar())


def unsure_days(connection: Connection, source_id: int) -> dict[date, str]:
    """The days that may lack lines of a confirmed copy, each with the name of one such file."""
    query = "select unnest(unsure_days), path from warehouse.files where source_id = :id"
    return {day: os.fsdecode(path) for day, path in sql.run_text(connection, query, id=source_id)}


def sharing_runs(
    connection: Connection, source_id: int, found: Iterable[RequestRun]
) -> list[Position]:
    """The source's files that have any of these runs."""
    values = {"source_id": source_id, "digests": [run.digest for run in found]}
    return _positions(sql.run(connection, "feeds/files/sharing_runs", **values))


def write(connection: Connection, position: Position) -> Seen:
    """Store a position under a new id."""
    file_id = sql.run(
        connection,
        "feeds/files/add",
        source_id=position.source_id,
        head=position.head,
        read_with=position.read_with,
        first_time=position.seen.first_time,
        last_time=position.last_time,
        tail_size=position.tail.size,
        tail_digest=position.tail.digest,
        skipped=position.skipped.packed(),
        retry_at=position.retry_at,
        sample=position.sample.packed() or None,
        is_confirmed=position.is_confirmed,
        is_copy=position.is_copy,
        unsure_days=position.unsure_days,
        runs=request_runs.packed(position.runs),
        run_digests=[run.digest for run in position.runs],
        path=position.path and os.fsencode(position.path),
        **position.fingerprint._asdict(),
    ).scalar_one()
    return position.seen._replace(id=file_id)


def forget(connection: Connection, position: Position) -> None:
    """Delete a file's position, and with it the file's seals and losses."""
    sql.run_text(connection, "delete from warehouse.files where id = :id", id=position.id)


def keep_skipped(connection: Connection, position: Position, skipped: LineNumbers) -> None:
    """Reduce a file's bad lines to `skipped`. The others are now recorded under another file."""
    values = {"id": position.id, "skipped": skipped.packed(), "has_none": not skipped}
    sql.run(connection, "feeds/files/keep_skipped", **values)


def sealed(connection: Connection, source_id: int, seal: bytes, now: datetime) -> Seen | None:
    """The file that has this seal, if it has nothing left to count."""
    row = sql.run(connection, "feeds/files/sealed", source_id=source_id, seal=seal, now=now).first()
    return Seen(*row) if row else None


def seal(connection: Connection, file_id: int, seal: bytes) -> None:
    sql.run(connection, "feeds/files/seal", file_id=file_id, seal=seal)


def heads_to_sample(connection: Connection, source_id: int) -> set[bytes]:
    """The head digests of the source's files that have no sample yet."""
    return set(sql.run(connection, "feeds/files/heads_to_sample", source_id=source_id).scalars())


def _positions(rows: Iterable[Row[Any]]) -> list[Position]:
    return [
        Position(
            row.id,
            row.source_id,
            row.source,
            row.head,
            row.read_with,
            row.last_time,
            Tail(row.tail_size, row.tail_digest),
            LineNumbers.unpacked(row.skipped),
            row.retry_at,
            Fingerprint(*(getattr(row, name) for name in Fingerprint._fields)),
            Sample.unpacked(row.sample or b""),
            row.is_confirmed,
            row.is_copy,
            row.unsure_days,
            request_runs.unpacked(row.runs or b""),
            row.path and Path(os.fsdecode(row.path)),
        )
        for row in rows
    ]
