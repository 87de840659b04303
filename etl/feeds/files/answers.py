"""What the user has said of two logs that resemble each other, which holds for their rotations."""

import os
from collections.abc import Iterable
from pathlib import Path

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds.files import Confirmation
from etl.feeds.files.rotation import live_name

# By the live names of the log that was refused, and of the one that it resembled.
Answers = dict[tuple[Path, Path], Confirmation]


def read(connection: Connection) -> Answers:
    """The answers of every source, since a reload reads the same files under another."""
    rows = sql.run_text(connection, "select name, other_name, answer from warehouse.file_answers")
    return {
        (Path(os.fsdecode(name)), Path(os.fsdecode(other))): Confirmation(answer)
        for name, other, answer in rows
    }


def write(
    connection: Connection, source_id: int, path: Path, others: Iterable[Path], answer: Confirmation
) -> None:
    name = log_of(path)
    for other in set(map(log_of, others)):
        # If a log's files were never compared with each other again, any copy would count twice.
        if other != name or answer is Confirmation.COPY:
            row = {"name": bytes(name), "other_name": bytes(other), "answer": answer.value}
            sql.run(connection, "feeds/files/answer", source_id=source_id, **row)


def between(answers: Answers, one: Path, other: Path) -> Confirmation | None:
    if not answers:
        return None
    names = log_of(one), log_of(other)
    return answers.get(names) or answers.get(names[::-1])


def log_of(path: Path) -> Path:
    return live_name(path.absolute())
