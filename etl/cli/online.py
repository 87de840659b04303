"""`etl online` and `etl watch`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.options import Config, Format
from etl.config import Settings, read_settings
from etl.errors import UsageError
from etl.subjects.online import formats, manual, now
from etl.subjects.online import watch as watching
from etl.subjects.online.watch import open_for_watching
from etl.words import counted


class OnlineFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    YAML = "yaml"
    PROMETHEUS = "prometheus"
    NAD = "nad"


def online(
    form: Annotated[
        OnlineFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = OnlineFormat.TABLE,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Ask this table source, and nothing else.")
    ] = None,
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="TOKEN", help="Put a user online, as ios:10.0.0.1:42."),
    ] = None,
    reset: Annotated[
        bool, typer.Option("--reset", help="Forget who is online, and silent watchers. Peaks stay.")
    ] = False,
    config: Config = None,
) -> None:
    """Count the distinct users online now, by platform. Exits 1 if nothing is reporting."""
    settings = read_settings(config)
    if add or reset:
        if source:
            raise UsageError("--add and --reset change the warehouse; leave --source out.")
        _change(settings, add or [], reset)
        return
    answer = now.ask(settings, source)
    if form is OnlineFormat.TABLE:
        terminal.print_result(formats.rows(answer), Format.TABLE)
        return
    terminal.print_data(formats.FORMATS[form].write(answer))
    terminal.warn(*answer.notes)


def watch(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Logs to follow. Default: paths under \\[online]."),
    ] = None,
    back: Annotated[
        int, typer.Option(min=0, metavar="LINES", help="Start this far before each log's end.")
    ] = 0,
    config: Config = None,
) -> None:
    """Follow logs and poll table sources for who is online, until stopped."""
    settings = read_settings(config)
    if files:
        named = settings.online.model_copy(update={"paths": [path.absolute() for path in files]})
        settings = settings.model_copy(update={"online": named})
    watching.watch(settings, back, terminal.say, terminal.warn)


def _change(settings: Settings, tokens: list[str], reset: bool) -> None:
    entries = manual.parse(settings, tokens)
    with open_for_watching(settings) as warehouse:
        if reset:
            manual.reset(warehouse)
            terminal.warn("Everyone who was online is forgotten.")
        if entries:
            manual.add(warehouse, entries)
            window = counted(settings.online.window_seconds, "second")
            terminal.warn(f"Added {counted(len(entries), 'sighting')}, for {window}.")
