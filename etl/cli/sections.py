"""The titled tables under a command's answer."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from etl.cli import terminal
from etl.cli.options import Format
from etl.reporting.report import Result
from etl.subjects.support.wording import in_the_way

ROWS_SHOWN = 10
SEGMENTS_SHOWN = 5


def print_section(title: str, result: Result) -> None:
    """Print a titled table.

    Its notes are left to the command, which gives them once, at the end.
    """
    terminal.say("", title)
    terminal.print_result(replace(result, notes=[]), Format.TABLE)


def print_first(title: str, result: Result) -> None:
    if result.rows:
        title = _of_first(title, ROWS_SHOWN, len(result.rows))
        print_section(title, replace(result, rows=result.rows[:ROWS_SHOWN]))


def print_segments(title: str, segments: Sequence[Mapping[str, Any]]) -> None:
    if segments:
        terminal.say("", _of_first(title, SEGMENTS_SHOWN, len(segments)))
        for segment in segments[:SEGMENTS_SHOWN]:
            terminal.say(in_the_way(segment))


def _of_first(title: str, shown: int, rows: int) -> str:
    return f"{title} (the first {shown} of {rows:,})" if rows > shown else title
