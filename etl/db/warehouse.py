"""Open the warehouse, on its own server or the embedded one, to read or to write."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo

from psycopg.sql import Identifier
from sqlalchemy import Connection, Engine

from etl.config import Settings
from etl.db import embedded, schema, sql
from etl.db.connections import engine_for, explained
from etl.errors import NoWarehouseError

# No role, server or machine default may change what a statement means or how long it may take.
SESSION = {"timezone": "UTC", "datestyle": "ISO, YMD", "jit": "off"}
WRITING = SESSION | {
    "work_mem": "64MB",
    "statement_timeout": "0",
    "transaction_timeout": "0",
    # A load sits idle here while it waits for the source.
    "idle_in_transaction_session_timeout": "0",
    # Otherwise Citus refuses to analyse a table that the transaction has read.
    "citus.enable_local_execution": "off",
}
READING = SESSION | {"work_mem": "32MB"}
READ_SECONDS = 30


@dataclass(frozen=True)
class Warehouse:
    engine: Engine
    settings: Settings
    # Whether opening the warehouse created it.
    is_new: bool = False

    @contextmanager
    def reading(self, seconds: float = READ_SECONDS) -> Iterator[Connection]:
        """A read-only snapshot, in which each statement has `seconds` to run (0: no limit)."""
        with explained("Reading the warehouse failed"), self.engine.connect() as connection:
            connection.execution_options(
                isolation_level="REPEATABLE READ", postgresql_readonly=True
            )
            sql.configure(connection, **READING, statement_timeout=str(int(seconds * 1000)))
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that commits if the block ends well."""
        with explained("Writing to the warehouse failed"), self.engine.connect() as connection:
            # A writer that waited for a lock must see what the one before it committed.
            connection.execution_options(isolation_level="READ COMMITTED")
            connection.info["settings"] = self.settings
            with connection.begin():
                sql.configure(connection, **WRITING)
                yield connection

    def zone(self) -> ZoneInfo:
        with self.reading() as connection:
            return timezone_of(connection)

    def place(self) -> str:
        """Where the warehouse is, in words and without credentials."""
        if not self.settings.warehouse.url:
            return f"the embedded server at {embedded_home(self.settings)}"
        with self.reading() as connection:
            server = sql.driver(connection).info
            return f"database {server.dbname} on {server.host}:{server.port}"

    def tidy(self) -> None:
        """Analyse the tables that have grown, and vacuum those with many dead rows.

        The planner needs it straight after a large load, and the embedded server is never up
        for long enough for autovacuum to start.
        """
        with self.writing() as connection:
            tables = sql.run(connection, "db/untidy_tables").all()
            sql.configure(connection, default_statistics_target="20")
            for name, _ in tables:
                # A table that a writer or autovacuum has locked is analysed next time.
                statement = 'analyze (skip_locked) :"table"'
                sql.run_text(connection, statement, table=Identifier("warehouse", name))
        with explained("Vacuuming the warehouse failed"), self.engine.connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            for name in (name for name, has_dead_rows in tables if has_dead_rows):
                # These options neither wait for a lock nor take one that blocks readers.
                statement = 'vacuum (skip_locked, truncate false) :"table"'
                sql.run_text(connection, statement, table=Identifier("warehouse", name))


def timezone_of(connection: Connection) -> ZoneInfo:
    """The zone in which the warehouse's days are cut."""
    return ZoneInfo(sql.run(connection, "db/identity").one().timezone)


def settings_of(connection: Connection) -> Settings:
    """The settings of the command that is writing."""
    settings: Settings = connection.info["settings"]
    return settings


def embedded_home(settings: Settings) -> Path:
    return settings.warehouse.home or embedded.default_home()


@contextmanager
def with_advice(settings: Settings) -> Iterator[None]:
    """Where there is no warehouse, name the command that would make one with these settings."""
    try:
        yield
    except NoWarehouseError as error:
        if settings.only_watches:
            raise NoWarehouseError(error.lack, "run `etl watch` to make one") from None
        if not settings.model_fields_set:
            remedy = "begin with `etl init URL` or `etl load FILE`, or try `etl demo`"
            raise NoWarehouseError(error.lack, remedy) from None
        raise


@contextmanager
def connect(settings: Settings, *, create: bool = False) -> Iterator[Warehouse]:
    """Connect to the warehouse's server without checking the schema."""
    with with_advice(settings), ExitStack() as stack:
        if settings.warehouse.url:
            engine = engine_for(settings.warehouse.url.get_secret_value(), "the warehouse")
        else:
            running = partial(embedded.running, embedded_home(settings), create=create)
            # Entering again for each connection restarts a server that has died.
            url = stack.enter_context(running())
            engine = engine_for(url, "the warehouse", while_connecting=running)
        stack.callback(engine.dispose)
        yield Warehouse(engine, settings)


@contextmanager
def open_for_reading(settings: Settings) -> Iterator[Warehouse]:
    """Open a warehouse that exists and is up to date. Needs rights on schema `report` alone."""
    with connect(settings) as warehouse:
        with warehouse.reading() as connection:
            schema.require_current(connection)
        yield warehouse


@contextmanager
def open_for_writing(settings: Settings, *, create: bool = True) -> Iterator[Warehouse]:
    """Open the warehouse, and create or upgrade its schema as needed."""
    with connect(settings, create=create) as warehouse:
        with warehouse.writing() as connection:
            is_new = schema.upgrade(connection, settings, create=create)
        yield replace(warehouse, is_new=is_new)
