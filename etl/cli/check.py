"""`etl check`."""

from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.options import (
    Config,
    FirstDay,
    Format,
    FormatOption,
    LastDay,
    Source,
    named,
)
from etl.config import read_settings
from etl.db.warehouse import open_for_reading
from etl.operations import checks
from etl.operations.reconcile import reconcile as compare
from etl.reporting.ranges import RangeOptions, today
from etl.reporting.report import Result


def check(
    reconcile: Annotated[
        bool, typer.Option("--reconcile", help="Also compare each retained day with its source.")
    ] = False,
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    form: FormatOption = Format.TABLE,
    config: Config = None,
) -> None:
    """Test the stored data, of all days unless a range is given. Exits 1 if a check fails."""
    days = RangeOptions.parse({"from": first, "to": last})
    with open_for_reading(read_settings(config)) as warehouse, terminal.progress() as progress:
        progress("checking")
        with warehouse.reading() as connection:
            first_day, last_day = days.ends(today(connection))
        findings = checks.check_all(warehouse, first_day, last_day, named(source))
        if reconcile:
            progress("comparing with the sources")
            findings += compare(warehouse, named(source))
    columns = ["check", "result", "rows", "detail", "examples"]
    rows = [(f.check, f.verdict, f.rows, f.detail, f.examples.records()) for f in findings]
    if form is Format.TABLE:
        terminal.print_result(Result(columns[:-1], [row[:-1] for row in rows]), form)
        for finding in findings:
            if finding.rows:
                terminal.say("", f"{finding}:")
                terminal.print_result(finding.examples, form)
    else:
        terminal.print_result(Result(columns, rows), form)
    if any(finding.verdict == "failed" for finding in findings):
        raise typer.Exit(1)
