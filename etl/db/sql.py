"""Run the statements in `sql/`.

As in psql, `:name` is a value and `:"name"` an identifier. Values are bound. An identifier, or any
other fragment, must be a `psycopg.sql` object, so plain text can never become SQL.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import psycopg
from psycopg.sql import Composable, Composed
from sqlalchemy import Connection, CursorResult

from etl.db import lexer

Rows = CursorResult[*tuple[Any, ...]]
FOLDER = files("etl") / "sql"
# Two colons are a cast.
VARIABLE = re.compile(r"""(?<!:):(?:"\w+"|'[a-z]\w*'|[a-z]\w*)""")
# Few, since a row may hold an agent of a quarter of a megabyte.
ROWS_PER_FETCH = 100


@dataclass(frozen=True)
class Union:
    """A fragment: the `union all` of `sql/<name>.sql` with each of these sets of fragments."""

    name: str
    variants: Sequence[Mapping[str, Composable]]


@cache
def text_of(name: str) -> str:
    """The text of `sql/<name>.sql`."""
    return (FOLDER / f"{name}.sql").read_text(encoding="utf-8")


def driver(connection: Connection) -> psycopg.Connection[Any]:
    """The underlying psycopg connection, for what SQLAlchemy does not offer."""
    raw: psycopg.Connection[Any] = connection.connection.driver_connection  # type: ignore[assignment]
    return raw


def bind(text: str, arguments: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Turn a statement into psycopg's form, with the values that it uses.

    As in psql, a name that has no value stays as it is: it may be a slice, as in `a[1:n]`.
    """
    values: dict[str, Any] = {}

    def replace(variable: str) -> str:
        if (name := variable.strip(":'\"")) not in arguments:
            return variable
        if not variable.endswith('"'):
            values[name] = value = arguments[name]
            # A census sends thousands of times, which take 15 times as long to write as text.
            is_times = isinstance(value, list) and value and isinstance(value[0], datetime)
            return f"%({name}){'b' if is_times else 's'}"
        fragment: Composable | Union = arguments[name]
        if isinstance(fragment, Union):
            queries = [bind(text_of(fragment.name), {**arguments, **v}) for v in fragment.variants]
            values.update(queries[0][1])
            return f"({' union all '.join(f'({query})' for query, _ in queries)})"
        return fragment.as_string().replace("%", "%%")

    return "".join(replace(part) if is_name else part for is_name, part in _split(text)), values


@lru_cache(maxsize=1000)
def _split(text: str) -> list[tuple[bool, str]]:
    """Each variable, and the text between them as psycopg wants it."""
    parts, start = [], 0
    for token in lexer.tokens(text):
        if token.text == ":" and (variable := VARIABLE.match(text, token.start)):
            parts += [(False, text[start : token.start].replace("%", "%%")), (True, variable[0])]
            start = variable.end()
    return [*parts, (False, text[start:].replace("%", "%%"))]


def run_text(connection: Connection, text: str, /, **arguments: Any) -> Rows:
    """Run a statement that is not one of the files in `sql/`."""
    return connection.exec_driver_sql(*bind(text, arguments))


def run(connection: Connection, name: str, /, **arguments: Any) -> Rows:
    """Run `sql/<name>.sql`."""
    return run_text(connection, text_of(name), **arguments)


def stream(connection: Connection, name: str, /, **arguments: Any) -> Iterator[tuple[Any, ...]]:
    """Yield a query's rows as they arrive. Unlike a cursor, this leaves it free to run in parallel.

    The connection can do nothing else until the iterator ends or is closed.
    """
    size = ROWS_PER_FETCH if psycopg.capabilities.has_stream_chunked() else 1
    with driver(connection).cursor() as cursor:
        yield from cursor.stream(*bind(text_of(name), arguments), size=size)


def batches(
    connection: Connection, name: str, size: int, /, **arguments: Any
) -> Iterator[list[tuple[Any, ...]]]:
    """Yield a query's rows through a cursor, so the connection is free between batches."""
    with driver(connection).cursor(name=name) as cursor:
        cursor.execute(*bind(text_of(name), arguments))
        while rows := cursor.fetchmany(size):
            yield rows


def copy(connection: Connection, statement: str | Composed, rows: Iterable[Sequence[Any]]) -> None:
    """Feed `rows` to a `copy ... from stdin`."""
    with driver(connection).cursor() as cursor, cursor.copy(statement) as pipe:
        for row in rows:
            pipe.write_row(row)


def configure(connection: Connection, **settings: str) -> None:
    """Change server settings for this transaction alone, which is safe behind a pooler."""
    run(connection, "db/configure", settings=json.dumps(settings))


@contextmanager
def configured(connection: Connection, **settings: str) -> Iterator[None]:
    """Like `configure`, for a block. If that fails, the rollback undoes the settings."""
    before = run(connection, "db/current_settings", names=list(settings)).all()
    configure(connection, **settings)
    yield
    configure(connection, **dict(before))
