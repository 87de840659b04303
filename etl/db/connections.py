"""Connect to PostgreSQL, and turn its failures into sentences."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.sql import Literal
from sqlalchemy import Connection, Engine, create_engine
from sqlalchemy.exc import DBAPIError

from etl.config.variables import concealed
from etl.db import sql
from etl.errors import EtlError, UsageError

DATABASE_ERRORS = (DBAPIError, psycopg.Error)
POOL_SIZE = 10
# A URL may override these. The keep-alives notice a dead peer in about two minutes.
DEFAULTS = {
    "application_name": "usage-warehouse",
    "connect_timeout": "15",
    "keepalives_idle": "60",
    "keepalives_interval": "10",
    "keepalives_count": "6",
}
KEEPALIVES = {key: Literal(DEFAULTS[key]) for key in DEFAULTS if key.startswith("keepalives")}
REMEDIES = {
    "password|authentication|role .* does not exist": "check the user and password in its URL",
    "database .* does not exist|no such database": "create it, or correct the name in its URL",
    "pg_hba": "allow this machine and user in the server's pg_hba.conf",
    "": "check the host and port in its URL, and that the server is up",
}

# psycopg logs its failures to tidy up after an error that we report. Keep them off stderr.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


def engine_for(
    url: str,
    label: str,
    *,
    while_connecting: Callable[[], AbstractContextManager[object]] = nullcontext,
    on_connect: Callable[[int], None] | None = None,
) -> Engine:
    """An engine for a libpq URL. `label` names the database in messages: "the warehouse".

    `on_connect` gets each new connection's socket, before anything is asked through it.
    """
    try:
        given = conninfo_to_dict(url)
        # Where "@host" is left out, the password is taken for the port.
        is_whole = bool(re.fullmatch(r"[\d, ]*", str(given.get("port", ""))))
    except psycopg.Error:
        is_whole = False
    if not is_whole:
        # libpq's own words may quote the password.
        raise UsageError(
            f"The URL of {label} is malformed; write postgresql://user:password@host/database, "
            "with special characters percent-encoded (% as %25)."
        )
    parameters: dict[str, Any] = DEFAULTS | given | {"client_encoding": "UTF8"}

    def connect() -> psycopg.Connection[Any]:
        try:
            # A prepared statement would not survive PgBouncer's transaction mode.
            with while_connecting():
                connection = psycopg.connect(prepare_threshold=None, **parameters)
        except psycopg.Error as error:
            cause = re.sub(r"connection (failed|is bad): |(FATAL|ERROR): +", "", message_of(error))
            remedy = next(text for sign, text in REMEDIES.items() if re.search(sign, cause))
            raise EtlError(f"Cannot connect to {label}: {cause}; {remedy}.") from None
        if on_connect:
            on_connect(connection.fileno())
        return connection

    return create_engine(
        "postgresql+psycopg://",
        creator=connect,
        pool_size=POOL_SIZE,
        pool_pre_ping=True,
        hide_parameters=True,
        use_native_hstore=False,
    )


def end_if_abandoned(connection: Connection) -> None:
    """Have the server end this transaction, and free its locks, soon after our process dies.

    By default it notices a kill only when its statement ends, and a lost machine after two hours.
    """
    try:
        sql.run(connection, "db/end_if_abandoned", **KEEPALIVES)
    except DBAPIError as error:
        # A server on Windows cannot make the check.
        if not isinstance(error.orig, psycopg.errors.InvalidParameterValue):
            raise
        sql.run_text(connection, "rollback to connection_check; release connection_check")


def driver_error(error: BaseException) -> BaseException:
    """psycopg's own error, whether or not SQLAlchemy has wrapped it."""
    return (error.orig or error) if isinstance(error, DBAPIError) else error


def message_of(error: BaseException) -> str:
    """PostgreSQL's message on one line, without the statement or its values."""
    cause = driver_error(error)
    primary = cause.diag.message_primary if isinstance(cause, psycopg.Error) else None
    return concealed(primary or str(cause)).strip().partition("\n")[0].rstrip(".")


def without_database_text(message: str, error: BaseException | None) -> str:
    """`message`, with the kind of each database error behind it in place of that error's words.

    Those can quote a row's values, as in `invalid input syntax for type bigint: "..."`.
    """
    while error:
        cause = driver_error(error)
        # A failure of the connection itself has seen no row.
        is_connection = isinstance(cause, psycopg.OperationalError) and not cause.sqlstate
        if isinstance(cause, psycopg.Error) and not is_connection and (text := message_of(cause)):
            kind = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(cause).__name__).lower()
            code = f" (SQLSTATE {cause.sqlstate})" if cause.sqlstate else ""
            message = message.replace(text, f"{kind}{code}")
        error = error.__cause__ or error.__context__
    return message


@contextmanager
def explained(lead: str) -> Iterator[None]:
    """Raise a database error as `EtlError("<lead>: <PostgreSQL's message>.")`."""
    try:
        yield
    except DATABASE_ERRORS as error:
        raise EtlError(f"{lead}: {message_of(error)}.") from error
