"""A second connection that watches a read: is the source alive, and is anyone waiting for us?

A partition drop queues behind a reader's lock, and the application's inserts queue behind the drop.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
from sqlalchemy import Connection

from etl.db import sql
from etl.db.connections import DATABASE_ERRORS
from etl.db.deadline import Deadline
from etl.errors import EtlError

# Well within PostgreSQL's deadlock_timeout of a second, which could end the application's work.
SECONDS_BETWEEN_POLLS = 0.25
SECONDS_AFTER_REFUSAL = 30
# Longer than PgBouncer's query_wait_timeout, so that a full pool is not taken for a hung server.
LONGEST_SILENCE = 150


class Interrupted(EtlError):
    """A read was ended to let the source's other work proceed. It is worth retrying."""


class Watchdog:
    """Ends a read that blocks another session, and restarts `silence` whenever the server answers.

    A short read is over before the watchdog connects. If it cannot connect, the read goes
    unwatched.
    """

    def __init__(self, name: str, reader: Connection, reader_name: str, silence: Deadline) -> None:
        self._name, self._reader_name, self._silence = name, reader_name, silence
        self._engine, self._reader = reader.engine, sql.driver(reader)
        self._gave_way = False
        self._done = threading.Event()
        # The reader must not be closed while its statement is being cancelled.
        self._cancelling = threading.Lock()

    def _watch(self) -> None:
        pause = SECONDS_BETWEEN_POLLS
        while not self._done.wait(pause):
            try:
                self._poll_until_done()
            except (EtlError, *DATABASE_ERRORS) as error:
                if not isinstance(error.__context__, psycopg.errors.ConnectionTimeout):
                    self._heard()
            pause = SECONDS_AFTER_REFUSAL

    def _poll_until_done(self) -> None:
        with self._engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            try:
                while not self._done.is_set():
                    rows = sql.run(connection, "feeds/is_in_the_way", reader=self._reader_name)
                    self._heard()
                    if rows.scalar_one():
                        self._give_way()
                    self._done.wait(SECONDS_BETWEEN_POLLS)
            finally:
                connection.invalidate()

    def _heard(self) -> None:
        self._silence.restart(
            LONGEST_SILENCE,
            f"Source {self._name} stopped answering for {LONGEST_SILENCE:g} seconds; "
            "check its server.",
        )

    def _give_way(self) -> None:
        with self._cancelling:
            if self._done.is_set():
                return
            self._gave_way = True
            self._done.set()
            # Cancelling frees a running statement's locks. Closing the socket frees an idle
            # reader's.
            with suppress(psycopg.Error):
                self._reader.cancel_safe(timeout=5)
            self._silence.cut()

    @contextmanager
    def watching(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, daemon=True)
        self._heard()
        thread.start()
        try:
            yield
        except EtlError:
            if not self._gave_way:
                raise
            raise Interrupted(
                f"Reading source {self._name} gave way to a session that needed its table, such "
                "as a purge; try again when that is over."
            ) from None
        finally:
            with self._cancelling:
                self._done.set()
            thread.join(SECONDS_BETWEEN_POLLS)
