"""`etl import`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.loading import print_dry_run
from etl.cli.options import (
    Config,
    DecimalOption,
    DryRun,
    FirstDay,
    Format,
    LastDay,
    named,
)
from etl.cli.write_commands import ask_to, print_runs, runner_for
from etl.config import Settings, read_settings
from etl.config.sources import MOST_SEGMENTS
from etl.operations import load, timezone
from etl.reporting.alerts import open_alerts
from etl.reporting.ranges import RangeOptions
from etl.reporting.report import Result
from etl.subjects.usage.imports.file_counts import Choices
from etl.subjects.usage.imports.job import Difference, Import, open_import
from etl.words import counted


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


def import_file(
    file: Annotated[
        str,
        typer.Argument(
            help="CSV with day, agent and views, or with time and agent. It may be gzipped; "
            "- is standard input."
        ),
    ],
    source: Annotated[
        str, typer.Option(metavar="NAME", help="The source that its days belong to.")
    ] = "import",
    dry_run: DryRun = False,
    first: FirstDay = None,
    last: LastDay = None,
    only_new_days: Annotated[
        bool, typer.Option("--only-new-days", help="Leave out the days that other sources count.")
    ] = False,
    distinct_from: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A source of other traffic, whose days it may share."),
    ] = None,
    zone: Annotated[
        str | None,
        typer.Option("--timezone", metavar="ZONE", help="Of times that are written without one."),
    ] = None,
    dates: Annotated[
        DateOrder | None,
        typer.Option(case_sensitive=False, help="The order, if the file does not show it."),
    ] = None,
    decimal: DecimalOption = None,
    max_segments: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="The most values of the column segment. Default: 10,000."
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Replace the stored days that the file corrects.")
    ] = False,
    config: Config = None,
) -> None:
    """Bring in history from a CSV file, all of it or nothing. Importing again changes nothing."""
    settings, days = read_settings(config), RangeOptions.parse({"from": first, "to": last})
    choices = Choices(
        timezone.named(zone) if zone else None,
        dates and dates.value,
        decimal and decimal.mark,
        days,
        max_segments or MOST_SEGMENTS,
    )
    with open_import(settings, file, source, choices) as importing:
        importing.only_new_days, importing.replace_all = only_new_days, yes
        importing.distinct_from = named(distinct_from)
        if not dry_run:
            _import(settings, importing)
            return
        try:
            print_dry_run(settings, [importing.job])
        finally:
            _print_differences(importing)


def _import(settings: Settings, importing: Import) -> None:
    with runner_for(settings, "import", create=True) as runner:
        if runner.warehouse.is_new:
            terminal.say(f"Created a new warehouse in {runner.warehouse.place()}.")
        free_zone = timezone.settle(runner)
        zone = runner.warehouse.zone()
        runner.progress("reading the file")
        importing.read(zone)
        if free_zone:
            terminal.say(f"Days are cut in {zone}. The first day stored fixes this zone.")
        runs = list(load.load(runner, [importing.job]))
        with runner.warehouse.reading() as connection:
            alerts = open_alerts(connection, sources=[importing.name])
    if not importing.accepted:
        _print_differences(importing)
    if importing.needs_consent and sys.stdin.isatty():
        ask_to(f"replace {counted(len(importing.differences), 'stored day')}", yes=False)
        importing.accepted = importing.differences
        _import(settings, importing)
        return
    terminal.warn(*alerts)
    print_runs(runs)


def _print_differences(importing: Import) -> None:
    if importing.differences:
        terminal.print_result(Result(Difference._fields, importing.differences), Format.TABLE)
