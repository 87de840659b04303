"""Read a source database in one read-only snapshot, with a time limit, without blocking others."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from typing import TypeVar

from psycopg import errors
from psycopg.sql import SQL, Identifier
from sqlalchemy import Connection

from etl.config.sources import TableSource
from etl.db import sql
from etl.db.connections import (
    DATABASE_ERRORS,
    driver_error,
    end_if_abandoned,
    engine_for,
    message_of,
)
from etl.db.deadline import Deadline
from etl.errors import EtlError
from etl.feeds.table.watchdog import Interrupted, Watchdog

T = TypeVar("T")
ATTEMPTS = 3
SECONDS_FOR_FIRST_ANSWER = 60
LONGEST_WAIT_FOR_LOCK = "10s"
SESSION = {
    "datestyle": "ISO, YMD",
    # Raise an error, where a policy would silently hide rows.
    "row_security": "off",
    # Must match how etl.db.lexer reads a query's text.
    "standard_conforming_strings": "on",
    "work_mem": "16MB",
    "jit": "off",
}
# SQL_ASCII names no encoding, so assume UTF-8. Python knows the unlisted ones by similar names.
CODECS = {"SQL_ASCII": "utf-8", "KOI8R": "koi8-r", "KOI8U": "koi8-u"}
REMEDIES = {
    "row-level security": (
        "have the owner of the function that reads it run `alter function NAME set row_security "
        "= on`, so that a load can judge the policies, or give the role BYPASSRLS"
    ),
    "permission denied": "grant its role select on the columns that are read",
    "conflict with recovery": "raise the standby's max_standby_streaming_delay, or try again",
    "lock timeout": "something holds the table locked, and the next load will try again",
    "statement timeout": "raise its timeout_seconds",
}
# Not now(), which predates the snapshot: a row committed in between would seem to be in the future.
CLOCK = "select clock_timestamp()"
# The errors with which a standby ends a read that holds up its replay.
CONFLICTS = (errors.SerializationFailure, errors.DeadlockDetected)


@contextmanager
def connect(name: str, source: TableSource) -> Iterator[Connection]:
    """A read-only, repeatable-read connection that is closed if it times out or blocks others."""
    overdue = (
        f"Source {name} did not answer within {source.timeout_seconds:g} seconds; "
        "check its server, or raise its timeout_seconds."
    )
    mute = (
        f"Source {name} took the connection, but gave no answer for "
        f"{SECONDS_FOR_FIRST_ANSWER:g} seconds; check its server."
    )
    with ExitStack() as stack:
        deadline = stack.enter_context(Deadline(source.timeout_seconds, overdue))
        silence = stack.enter_context(Deadline(SECONDS_FOR_FIRST_ANSWER, mute))

        def watch(descriptor: int) -> None:
            deadline.watch(descriptor)
            silence.watch(descriptor)

        engine = engine_for(source.url.get_secret_value(), f"source {name}", on_connect=watch)
        stack.callback(engine.dispose)
        with reading(name):
            connection = engine.connect()
            # Closing is all the rollback that a reader needs, and cannot fail.
            stack.callback(connection.close)
            stack.callback(connection.invalidate)
            connection.execution_options(
                isolation_level="REPEATABLE READ", postgresql_readonly=True
            )
            # Behind a pooler, only a unique application_name identifies this reader's session.
            connection.info["name"] = f"usage-warehouse {secrets.token_hex(4)}"
            begin(connection, source)
        with Watchdog(name, connection, connection.info["name"], silence).watching():
            yield connection


def with_retries(warehouse: Connection, read: Callable[[], T]) -> T:
    """Call `read` again if it is interrupted, undoing what it had written to the warehouse."""
    for _ in range(ATTEMPTS - 1):
        with suppress(Interrupted), warehouse.begin_nested():
            return read()
    return read()


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Raise a database error as a failure to read this source."""
    try:
        yield
    except DATABASE_ERRORS as error:
        cause = message_of(error)
        remedy = next((f"; {text}" for sign, text in REMEDIES.items() if sign in cause), "")
        kind = Interrupted if isinstance(driver_error(error), CONFLICTS) else EtlError
        raise kind(f"Reading source {name} failed: {cause}{remedy}.") from error


def begin(connection: Connection, source: TableSource, lock: Sequence[Identifier] = ()) -> None:
    """Start a new snapshot, after locking the tables.

    A table that is truncated or rewritten between the snapshot and the lock would read as empty.
    """
    connection.rollback()
    connection.begin()
    database = sql.driver(connection)
    # Unlike `select`, `set` takes no snapshot.
    database.execute(SQL("set local application_name = {}").format(connection.info["name"]))
    database.execute(f"set local lock_timeout = '{LONGEST_WAIT_FOR_LOCK}'")
    for table in lock:
        # Column grants, materialised views and foreign tables allow no explicit lock.
        with suppress(errors.InsufficientPrivilege, errors.WrongObjectType), database.transaction():
            # The lock that any select takes. It never blocks an insert or a delete.
            database.execute(SQL("lock table {} in access share mode").format(table))
    milliseconds = str(int(source.timeout_seconds * 1000))
    sql.configure(
        connection,
        **SESSION,
        timezone=source.timezone or "UTC",
        statement_timeout=milliseconds,
        idle_in_transaction_session_timeout=milliseconds,
    )
    end_if_abandoned(connection)


def clock(connection: Connection) -> datetime:
    """The source's own time, read after its snapshot was taken."""
    now: datetime = sql.run_text(connection, CLOCK).scalar_one()
    # Arithmetic on a local time would lose an hour where the clocks go back.
    return now.astimezone(UTC)


def decoder(connection: Connection) -> Callable[[bytes], str]:
    """A function that decodes the source's text, keeping invalid bytes as `\\xff`.

    Text is fetched as bytes, since it may not be valid in the source's encoding.
    """
    encoding = sql.driver(connection).info.parameter_status("server_encoding") or "UTF8"
    codec = CODECS.get(encoding, encoding.replace("WIN", "cp"))
    return lambda raw: raw.decode(codec, "backslashreplace")


def address(connection: Connection) -> str:
    """The server and database, without credentials."""
    server = sql.driver(connection).info
    return f"{server.host}:{server.port}/{server.dbname}"
