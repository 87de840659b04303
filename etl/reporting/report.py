"""A report: one SQL file and its options, which the terminal and HTTP both take."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from sqlalchemy import Connection

from etl.db import sql
from etl.errors import UsageError
from etl.words import in_hundredths

LONGEST_OPTION = 500
MOST_VALUES = 200


def _each_once(given: Any) -> Any:
    values = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(filter(None, values)))


# An option that may be repeated, to take in more.
Several = Annotated[list[str], BeforeValidator(_each_once), Field(max_length=MOST_VALUES)]


@dataclass
class Result:
    """A report's rows, with the notes needed to read them correctly."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    notes: list[str] = field(default_factory=list)
    # For a column of ids, the column that says the same in words.
    in_words: Mapping[str, str] = field(default_factory=dict)
    # The columns of people, which are rounded for display.
    rounded: Sequence[str] = ()
    # The columns in which empty text must not pass for NULL.
    spelt_out: Sequence[str] = ()
    # The columns that a table shows, if not all. JSON and CSV always have all.
    in_table: Sequence[str] = ()
    # The values that the statement was given, and whether it had more rows than these.
    values: Mapping[str, Any] = field(default_factory=dict)
    is_cut: bool = False

    def for_people(self) -> "Result":
        """The result for display: names in place of ids, lists in words, and people rounded."""
        if not (self.in_words or self.rounded or self.spelt_out or self.in_table):
            return self
        columns = self.in_table or [
            name for name in self.columns if name not in self.in_words.values()
        ]
        rows = [[self._shown(record, name) for name in columns] for record in self.records()]
        return Result(columns, rows, self.notes)

    def _shown(self, record: Mapping[str, Any], name: str) -> Any:
        value = record.get(self.in_words.get(name, name)) or record[name]
        if isinstance(value, list):
            return ", ".join(map(str, value))
        if value == "" and name in self.spelt_out:
            return '""'
        return in_hundredths(value) if value and name in self.rounded else value

    def records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]


class Options(BaseModel):
    """A report's options. Each field is a terminal option, an HTTP parameter and a SQL value."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, str_max_length=LONGEST_OPTION
    )

    # The name of the option, if any, that limits the number of rows.
    row_limit: ClassVar[str | None] = None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """Validate text as a user gave it. An empty value means the default."""
        names = [info.alias or name for name, info in cls.model_fields.items()]
        for name, value in given.items():
            if name not in names:
                close = get_close_matches(name, names, n=1) or names
                remedy = f"; use {', '.join(close)}" if close else ""
                raise UsageError(f'There is no parameter "{name[:LONGEST_OPTION]}"{remedy}.')
            if "\0" in "".join(value if isinstance(value, list) else str(value)):
                raise UsageError(f"{name}: must not hold a NUL character.")
        try:
            return cls.model_validate({k: v for k, v in given.items() if v not in (None, "")})
        except ValidationError as error:
            problem = error.errors()[0]
            reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
            reason = reason.replace("Field required", "is required")
            place = f"{problem['loc'][0]}: " if problem["loc"] else ""
            raise UsageError(f"{place}{reason}.") from None

    def bind(self, connection: Connection) -> dict[str, Any]:
        """The statement's values, with any default that depends on the data filled in."""
        return self.model_dump()

    def notes(self, connection: Connection, values: Mapping[str, Any]) -> list[str]:
        return []

    def unused_columns(self) -> set[str]:
        """The columns that say nothing under these options."""
        return set()

    def rounded_columns(self) -> Sequence[str]:
        return ()


class Topic(StrEnum):
    """The headings of `etl report --help`, in order."""

    BROWSERS = "What do your users run?"
    SHIPPING = "Can we ship it?"
    APIS = "The APIs that your pages call"
    QUALITY = "Can the figures be trusted?"
    BEYOND = "Beyond browsers"
    # Reports that only the page uses. They are not listed, and run like any other.
    HIDDEN = ""


@dataclass(frozen=True)
class Report:
    name: str
    summary: str
    statement: str
    options: type[Options] = Options
    # The option, if any, that the terminal takes without a name: `etl report metric NAME`.
    argument: str | None = None
    in_words: Mapping[str, str] = field(default_factory=dict)
    in_table: Sequence[str] = field(default=(), kw_only=True)
    group: Topic = field(default=Topic.BROWSERS, kw_only=True)
    # Post-processes the statement's rows, where SQL alone cannot make the report.
    finish: Callable[[Connection, Mapping[str, Any], Result], Result] | None = None

    def run(self, connection: Connection, options: Options, *, with_notes: bool = True) -> Result:
        values = options.bind(connection)
        # Fetch one row beyond the limit, to tell whether there are more.
        limit = options.row_limit
        most = values[limit] if limit else None
        beyond = {limit: most + 1} if limit and most else {}
        rows = sql.run(connection, self.statement, **values | beyond)
        unused = options.unused_columns()
        if used := [name for name in rows.keys() if name not in unused]:  # noqa: SIM118
            rows = rows.columns(*used)
        found = rows.all()
        result = Result(used, found[:most])
        if self.finish:
            result = self.finish(connection, values, result)
        notes = [*(options.notes(connection, values) if with_notes else []), *result.notes]
        if is_cut := most is not None and len(found) > most:
            notes.append(f"There are more rows than these {most:,}; raise --{limit} for them.")
        return replace(
            result,
            notes=notes,
            in_words=self.in_words,
            in_table=self.in_table,
            rounded=options.rounded_columns(),
            values=values,
            is_cut=is_cut,
        )
