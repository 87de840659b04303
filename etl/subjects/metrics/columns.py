"""What each column of a metric's query is for, and how the source is to read it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from psycopg.sql import SQL, Composable

from etl.config.metrics import is_currency
from etl.errors import UsageError
from etl.feeds.table.query import Query
from etl.feeds.table.relation import Column

ROLES = ("occurred_at", "subject", "value")
EXACT = {"smallint", "integer", "bigint", "numeric", "money"}
FLOATS = {"real", "double precision"}
# In a query's wording, the item of a select list that is named the subject.
SUBJECT_ITEM = re.compile(r'(?:,|\bselect\b)((?:(?!,|\bselect\b).)*) as "?subject\b')


@dataclass(frozen=True)
class Columns:
    time: Column
    subject: Column | None
    value: Column | None
    # In order of name, so that moving one in the query changes no digest.
    breakdowns: Sequence[Column]

    def fragments(self) -> dict[str, Composable]:
        """SQL for the subject (text), the breakdowns (an array of text) and the value (numeric)."""
        parts = SQL(", ").join(map(_as_text, self.breakdowns))
        return {
            "subject": _as_text(self.subject) if self.subject else SQL("null::text"),
            "parts": SQL("array[{}]::text[]").format(parts),
            "value": _as_numeric(self.value) if self.value else SQL("null::numeric"),
        }

    def breakdowns_named(self, wanted: Sequence[str]) -> list[str]:
        """The query's own spelling of each name."""
        names = {column.name.lower(): column.name for column in self.breakdowns}
        if unknown := [name for name in wanted if name.lower() not in names]:
            raise UsageError(
                f'additive names "{unknown[0]}", which is no breakdown of its query; '
                f"it has {', '.join(names.values()) or 'none'}."
            )
        return [names[name.lower()] for name in wanted]


def roles_of(found: Sequence[Column], query: Query) -> Columns:
    by_name = {column.name.lower(): column for column in found}
    if "?column?" in by_name:
        raise UsageError('A column of its query has no name; give it one with "as".')
    for name, times in Counter(column.name.lower() for column in found).items():
        if times > 1:
            raise UsageError(f'Its query has {times} columns called {name}; rename with "as".')
    time, subject, value = (by_name.pop(role, None) for role in ROLES)
    if not time:
        raise UsageError(
            f"Its query has no column occurred_at, only {', '.join(c.name for c in found)}; "
            'name its time with "as occurred_at".'
        )
    if value and value.type_name not in EXACT | FLOATS:
        raise UsageError(f"Its value is {value.type_name}, not a number; cast it to numeric.")
    is_by_currency = any(map(is_currency, SUBJECT_ITEM.findall(query.wording.lower())))
    if subject and value and is_by_currency and not any(map(is_currency, by_name)):
        raise UsageError(
            "Its subject is a currency, and values are added across subjects; "
            'name that column with "as currency".'
        )
    return Columns(time, subject, value, [by_name[name] for name in sorted(by_name)])


def _as_text(column: Column) -> Composable:
    # A column's own collation may take "App" and "app" for the same.
    return SQL('({}::text collate "C")').format(column.identifier)


def _as_numeric(column: Column) -> Composable:
    # A float's direct cast keeps only 6 or 15 digits; its text has all that it holds.
    cast = "{}::text::numeric" if column.type_name in FLOATS else "{}::numeric"
    return SQL(cast).format(column.identifier)
