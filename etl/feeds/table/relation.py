"""Find the table or query, and the columns, that the settings name, however they are spelt."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from zoneinfo import ZoneInfo

from psycopg.sql import SQL, Composable, Identifier, Literal
from sqlalchemy import Connection

from etl.config.sources import TableSource
from etl.db import sql
from etl.errors import UsageError
from etl.feeds.table.query import Query, read_condition, read_query
from etl.feeds.table.rows import UnderlyingTable
from etl.feeds.table.slices import has_pages

# A time column with such a name is probably updated in place.
CHANGING_NAME = re.compile(r"last|updated|modified|refreshed|expire", re.IGNORECASE)
# A bound in local time that excludes no row of the range, even if the clocks change near it.
LOCAL_BOUND = """{column} {sign} {outermost}(
    ({moment} - interval '24h') at time zone {zone} + interval '24h',
    ({moment} + interval '24h') at time zone {zone} - interval '24h'
)"""


@dataclass(frozen=True)
class Column:
    name: str
    type_name: str
    is_text: bool
    is_readable: bool = True

    @property
    def identifier(self) -> Identifier:
        return Identifier(self.name)


@dataclass(frozen=True)
class Table:
    """A source's rows: a table, a view or a query, with or without a condition."""

    source_name: str
    # The table or view; None for a query.
    part: UnderlyingTable | None
    # The SQL that follows `from`.
    relation: Composable
    columns: Sequence[Column]
    # A digest of the query and the condition. Empty if there is neither.
    digest: str = ""

    @property
    def identifier(self) -> Identifier | None:
        return self.part.identifier if self.part else None

    def column(self, wanted: str, setting: str) -> Column:
        names = list(dict.fromkeys(column.name for column in self.columns))
        name = _match(wanted, names)
        found = [column for column in self.columns if column.name == name]
        place = f"{self.part or 'The query'} in source {self.source_name}"
        if not found:
            raise UsageError(
                f'{place} has no column "{wanted}"; set {setting} to one of {", ".join(names)}.'
            )
        if len(found) > 1:
            raise UsageError(f'{place} has {len(found)} columns called {name}; rename with "as".')
        # With a `where`, PostgreSQL would misleadingly say that there is no such column.
        if self.digest and not found[0].is_readable:
            raise UsageError(f"Column {name} of {place} is closed to its role; grant select on it.")
        return found[0]

    def text_column(self, wanted: str, setting: str) -> Column:
        column = self.column(wanted, setting)
        if column.is_text:
            return column
        remedy = f"correct {setting}"
        if column.type_name in ("json", "jsonb"):
            remedy = f"take the text out of it in a query, as with {column.name} ->> 'user_agent'"
        raise UsageError(
            f"Column {column.name} in source {self.source_name} is {column.type_name}, not text; "
            f"{remedy}."
        )


def find_rows(connection: Connection, name: str, source: TableSource) -> Table:
    """Resolve the source's `table`, `query` and `where` into one relation."""
    try:
        query = read_query(source.query, source.query_file) if source.has_query else None
        condition = read_condition(source.where) if source.where is not None else None
    except UsageError as error:
        raise UsageError(f"Source {name}: {error}") from None
    if query:
        rows = SQL("({}) as query").format(SQL(query.text))
        table = Table(name, None, rows, describe(connection, rows))
    else:
        table = find_table(connection, name, str(source.table))
    if not (written := [each for each in (query, condition) if each]):
        return table
    if any(each.is_random for each in written):
        raise UsageError(
            f"Source {name} picks rows at random, and a load would take each new pick for late "
            "rows; pick them by a column, as with id % 10 = 0."
        )
    if condition:
        table = replace(table, relation=_filtered(connection, table, condition))
    whole = Query("", " ; ".join(each.wording for each in written))
    return replace(table, digest=whole.definition(source.timezone or "UTC"))


def _filtered(connection: Connection, table: Table, condition: Query) -> Composable:
    """Apply `where` in a subquery.

    The planner flattens it, so indexes and page ranges still work.
    """
    columns: list[Composable] = [SQL("*")]
    if table.identifier:
        columns = [column.identifier for column in table.columns if column.is_readable] or columns
    if has_pages(connection, table.identifier):
        columns.append(SQL("ctid"))
    rows = SQL("(select {} from {} where ({})) as kept")
    return rows.format(SQL(", ").join(columns), table.relation, SQL(condition.text))


def describe(connection: Connection, relation: Composable) -> list[Column]:
    """A query's columns."""
    with sql.driver(connection).cursor() as cursor:
        # It reads no row, but locks every table under the relation.
        cursor.execute(SQL("select * from {} where false").format(relation))
        found = cursor.description or ()
    types = sql.run(connection, "feeds/name_types", type_ids=[each.type_code for each in found])
    return [Column(each.name, *kind) for each, kind in zip(found, types, strict=True)]


def origin_of(connection: Connection, relation: Composable, column: Column) -> str:
    """The expression that a view or a query gives as `column`, without the names of tables."""
    explain = 'explain (verbose, format json) select :"column" from :"relation"'
    found = sql.run_text(connection, explain, column=column.identifier, relation=relation)
    node = found.scalar_one()[0]["Plan"]
    # A union, or a partitioned table, leaves that to its branches.
    while "Output" not in node and "Plans" in node:
        node = node["Plans"][-1]
    return re.sub(r'[\w"]+\.', "", node.get("Output", [""])[0])


def find_table(connection: Connection, source_name: str, wanted: str) -> Table:
    """The table or view called `wanted`: with or without its schema, quotes or exact case."""
    spellings = {}
    for table in sql.run(connection, "feeds/list_tables"):
        spellings[f"{table.schema_name}.{table.table_name}"] = table
        if table.is_visible:
            spellings[table.table_name] = table
    if not (spelling := _match(wanted, spellings)):
        elsewhere = [name for name in spellings if name.lower().endswith(f".{wanted.lower()}")]
        close = elsewhere or get_close_matches(wanted, spellings, n=1)
        remedy = f'did you mean table = "{close[0]}"?' if close else "set table to its name."
        raise UsageError(f'Source {source_name} has no table or view "{wanted}"; {remedy}')
    table = spellings[spelling]
    columns = sql.run(connection, "feeds/list_columns", table_id=table.table_id)
    part = UnderlyingTable(table.schema_name, table.table_name)
    return Table(source_name, part, part.identifier, [Column(*each) for each in columns])


def between(column: Column, zone: str, start: datetime | None, end: datetime | None) -> Composable:
    """The condition `start <= column < end`, in a form that can use the column's index."""
    conditions: list[Composable] = [SQL("true")]
    for moment, sign, outermost in ((start, ">=", "least"), (end, "<", "greatest")):
        if moment is None:
            continue
        bound = {"sign": SQL(sign), "moment": SQL("{}::timestamptz").format(str(moment))}
        conditions.append(SQL("{} {sign} {moment}").format(_as_instant(column, zone), **bound))
        if column.type_name != "timestamp with time zone":
            local = {"column": column.identifier, "outermost": SQL(outermost), "zone": zone}
            conditions.append(SQL(LOCAL_BOUND).format(**bound, **local))
    return SQL("({})").format(SQL(" and ").join(conditions))


def instant(column: Column, source_name: str, source: TableSource, zone: ZoneInfo) -> Composable:
    """`column` as a `timestamptz`, for a warehouse whose days are cut in `zone`."""
    return _as_instant(column, zone_of(column, source_name, source, zone))


def _as_instant(column: Column, written_in: str) -> Composable:
    if column.type_name == "timestamp with time zone":
        return column.identifier
    return SQL("({}::timestamp at time zone {})").format(column.identifier, Literal(written_in))


def zone_of(column: Column, source_name: str, source: TableSource, zone: ZoneInfo) -> str:
    """The zone in which the column's times are written."""
    if column.type_name == "timestamp with time zone":
        return "UTC"
    if column.type_name not in ("timestamp without time zone", "date"):
        raise UsageError(
            f"Column {column.name} in source {source_name} is {column.type_name}, not a time; "
            "name a timestamp column, or convert it in a query, as "
            f"to_timestamp({column.name} / 1000.0) does epoch milliseconds."
        )
    if column.type_name == "date":
        # A date is the same day in every zone.
        return zone.key
    if source.timezone or zone.key == "UTC":
        return source.timezone or "UTC"
    raise UsageError(
        f"Column {column.name} in source {source_name} has times without a zone; say which "
        f'they are in with timezone = "UTC" or "{zone.key}" under [sources.{source_name}].'
    )


def _match(wanted: str, names: Collection[str]) -> str | None:
    bare = wanted.replace('"', "")
    for spelling in (wanted, bare, bare.lower()):
        if spelling in names:
            return spelling
    alike = [name for name in names if name.lower() == bare.lower()]
    return alike[0] if len(alike) == 1 else None
