"""Print results to stdout, and progress, notes and warnings to stderr."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from etl.cli.options import Format
from etl.errors import EtlError
from etl.reporting import formats
from etl.reporting.formats import as_text
from etl.reporting.report import Result
from etl.words import percentage, printable

LONGEST_TABLE = 2000
LONGEST_CELL = 400


def say(*lines: str) -> None:
    for line in lines:
        _tell(line, sys.stdout)


def warn(*lines: str) -> None:
    for line in lines:
        _tell(line, sys.stderr)


def _tell(line: str, stream: TextIO) -> None:
    """Write a line, ignoring errors: a closed pipe or a full log must not stop later loads."""
    line = printable(line)
    try:
        print(_wrapped(line) if stream.isatty() else line, file=stream, flush=True)
    except BrokenPipeError:
        _discard(stream)
    except OSError:
        # There may be room later. Python exits 120 if lines are still unwritten at the end.
        pass


def _wrapped(line: str) -> str:
    """Break a sentence between words. What may be copied, indented or in backticks, stays whole."""
    if line.startswith(" "):
        return line
    # A printable line has no NUL of its own.
    joined = re.sub("`[^`]*`", lambda command: command[0].replace(" ", "\0"), line)
    width = shutil.get_terminal_size().columns
    lines = textwrap.fill(joined, width, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def _discard(stream: TextIO) -> None:
    """Send what is unwritten, and all that follows, nowhere."""
    with Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextmanager
def progress(quiet: bool = False) -> Iterator[Callable[[str], None]]:
    """A function that shows the step under way, if a person is watching."""
    if quiet or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as display:
        task = display.add_task("starting")
        yield lambda step: display.update(task, description=printable(step))


def print_result(result: Result, form: Format, *, plain_numbers: bool = False) -> None:
    if form is Format.TABLE:
        with _writing():
            _print_table(result.for_people(), plain_numbers)
    else:
        print_data(*(formats.json_text if form is Format.JSON else formats.csv_text)(result))
    warn(*result.notes)


@contextmanager
def _writing() -> Iterator[None]:
    """Ignore a reader that leaves early, as `head` does, so the exit code stays the verdict."""
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise EtlError(f"Cannot write the output: {error.strerror}.") from None


def print_data(*texts: str) -> None:
    """Write JSON, CSV or the like: exactly, and in UTF-8, unless it goes to a terminal."""
    with _writing():
        if sys.stdout.isatty():
            sys.stdout.writelines(printable(text, keep="\n\t") for text in texts)
        else:
            sys.stdout.buffer.writelines(text.encode() for text in texts)


def _print_table(result: Result, plain_numbers: bool) -> None:
    from etl.cli.layout import PrintedColumn, lay_out

    rows = result.rows[:LONGEST_TABLE]
    columns = [
        PrintedColumn(
            printable(name),
            [_cell(name, row[index], plain_numbers) for row in rows],
            is_number=any(_is_number(row[index]) for row in rows),
        )
        for index, name in enumerate(result.columns)
    ]
    # A pipe has no width to fit, and its reader wants each row on one line.
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    sys.stdout.writelines(f"{line}\n" for line in lay_out(columns, room))
    sys.stdout.flush()
    if len(result.rows) > len(rows):
        warn(f"These are the first {len(rows):,} of {len(result.rows):,} rows; see --format csv.")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(column: str, value: Any, plain_numbers: bool) -> str:
    if _is_number(value) and not plain_numbers:
        if column.endswith(("share", "rate", "rate_at_least")):
            return percentage(value)
        if column.endswith("change") and value:
            return f"{value:+,.2f}"
        if not column.endswith(("id", "year", "itude")):
            return f"{value:,f}" if isinstance(value, Decimal) else f"{value:,}"
    text = as_text(value)
    return printable(text[:LONGEST_CELL]) + ("…" if len(text) > LONGEST_CELL else "")
