"""`etl schedule` and `etl status`."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import typer

from etl.cli import terminal
from etl.cli.options import Config, Format, Source, named
from etl.config import read_settings
from etl.db.warehouse import open_for_reading
from etl.operations import status as statuses
from etl.operations.digest.record import DIGEST
from etl.operations.prometheus import prometheus_text
from etl.operations.schedule import Scheduler
from etl.operations.worker import LogMessage


class StatusFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    PROMETHEUS = "prometheus"


def schedule(config: Config = None) -> None:
    """Load now, and then whenever each subject is due, until stopped."""

    def tell(line: LogMessage) -> None:
        write = terminal.warn if line.is_trouble else terminal.say
        write(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {line.text}")

    Scheduler(read_settings(config), tell).run()


def status(
    source: Source = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Ask no source: go by what each held when loaded.")
    ] = False,
    form: Annotated[
        StatusFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = StatusFormat.TABLE,
    config: Config = None,
) -> None:
    """Show how the loads are going. Exits 1 on a failure, a late load, a risk or an alert."""
    with open_for_reading(read_settings(config)) as warehouse:
        result = statuses.status(warehouse, named(source), ask=not offline)
        zone = warehouse.zone()
    if form is StatusFormat.TABLE:
        for row in result.records():
            _print_source(row, zone)
    elif form is StatusFormat.PROMETHEUS:
        terminal.print_data(prometheus_text(result))
    else:
        terminal.print_result(result, Format(form))
    if form in (StatusFormat.TABLE, StatusFormat.PROMETHEUS):
        terminal.warn(*result.notes)
    if not statuses.is_healthy(result):
        raise typer.Exit(1)


def _print_source(row: dict[str, Any], zone: ZoneInfo) -> None:
    """Print one source as a few lines, since a table with this many columns fits no terminal."""

    def time(column: str) -> str | None:
        return row[column] and f"{row[column].astimezone(zone):%a %Y-%m-%d %H:%M} {zone}"

    name = f"{row['source']} ({row['subject']})" if row["source"] else row["subject"]
    # Once a load has succeeded again, the cause is only history, which report.loads keeps.
    cause = row["failure"] if row["failed"] else "resolved"
    failure = row["last_failure"] and f"{time('last_failure')}: {cause}"
    work = "mail" if row["subject"] == DIGEST else "load"
    days = (
        f"{number:,} {column.removesuffix('_days')}"
        for column, number in row.items()
        if column.endswith("_days") and number
    )
    terminal.say(f"{name}: {row['problem'] or 'ok'}")
    if row["running"] is None:
        # Watchers have no runs to describe.
        return
    for label, text in {
        "last success": time("last_success") or "never",
        "last failure": failure or "never",
        f"next {work}": "under way" if row["running"] else time("next_due"),
        "days held": ", ".join(days),
        "oldest row": time("oldest_held"),
        "until purge": _until_purge(row),
    }.items():
        if text:
            terminal.say(f"  {label:<14}{text}")


def _until_purge(row: dict[str, Any]) -> str | None:
    if (days := row["days_until_purge"]) is None:
        return None
    return {
        "observed": f"{days:.1f} days, by how far the purge has come",
        "setting": f"{days:.1f} days, by retention_days",
        "at least": f"{days:.1f} days or more; no purge has been seen yet",
    }[row["purge_basis"]]
