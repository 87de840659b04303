"""`etl load` and `etl reload`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.options import (
    Config,
    DryRun,
    FirstDay,
    Format,
    FormatOption,
    LastDay,
    Source,
    named,
)
from etl.cli.write_commands import ask_to, print_outcome, print_runs, runner_for
from etl.config import Settings, read_settings
from etl.db.warehouse import Warehouse
from etl.errors import EtlError, UsageError
from etl.feeds.files import Confirmation
from etl.operations import load as loads
from etl.operations import timezone
from etl.operations.alerts import announce
from etl.operations.catalog import SUBJECTS, sources_of
from etl.operations.dry_run import dry_run_jobs, run_and_roll_back
from etl.operations.reload import Reload, sources_to_reload
from etl.operations.runs import Run
from etl.reporting.alerts import open_alerts
from etl.reporting.ranges import RangeOptions, today
from etl.reporting.report import Result
from etl.subjects.subject import Job


def load(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="Load only these access logs, or with - standard input, as source logs unless "
            "--source names another.",
            show_default=False,
        ),
    ] = None,
    source: Source = None,
    log_format: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT",
            help="Of the files: a format's name, or the server's own format string. Default: the "
            "one that they are in.",
        ),
    ] = None,
    confirm: Annotated[
        Confirmation | None,
        typer.Option(
            help="Of files that were refused as copies: count all their lines as new, or only "
            "those that the originals do not have.",
        ),
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="SUBJECT", help="One subject. Default: all of them.")
    ] = None,
    reconcile: Annotated[
        bool,
        typer.Option("--reconcile", help="Read every day of each table, to find back-dated rows."),
    ] = False,
    quiet: Annotated[
        bool, typer.Option("--quiet", "-q", help="Print only failures, and each alert once.")
    ] = False,
    dry_run: DryRun = False,
    config: Config = None,
) -> None:
    """Count what is new in every source. Safe to run at any time, and as often as you like."""
    settings = read_settings(config)
    if files:
        from etl.subjects.usage.logs import ad_hoc  # A load of tables is spared its imports.

        if len(set(source or ())) > 1:
            raise UsageError("Files are loaded as one source; give --source once.")
        name = source[0] if source else None
        jobs = [ad_hoc.job(settings, files, name, log_format, only, confirm)]
    elif confirm:
        raise UsageError("--confirm is for files named after it.")
    elif log_format is not None:
        raise UsageError("--log-format is for files named after it; a source has `format`.")
    else:
        jobs = loads.plan(settings, only, source or ())
    if reconcile:
        jobs = [loads.reconciling(job) for job in jobs]
    if dry_run:
        print_dry_run(settings, jobs, days_shown=14)
        return
    with runner_for(settings, "load", create=True, quiet=quiet) as runner:
        if runner.warehouse.is_new:
            # Under cron, this is the one sign of a lost or mistyped warehouse.
            terminal.say(f"Created a new warehouse in {runner.warehouse.place()}.")
        with runner.preparing(jobs):
            zone = timezone.settle(runner)
        if zone and not quiet:
            terminal.say(f"Days are cut in {zone}. The first day stored fixes this zone.")
        print_runs(loads.load(runner, jobs), quiet, lambda: _print_alerts(runner.warehouse, quiet))


def print_dry_run(settings: Settings, jobs: Sequence[Job], days_shown: int = 0) -> None:
    with terminal.progress() as progress:
        trial = run_and_roll_back(settings, dry_run_jobs(jobs), progress, days_shown)

    def runs() -> Iterator[Run]:
        for run, results in trial.jobs:
            yield run
            for number, result in enumerate(results):
                if number:
                    terminal.say("")
                terminal.print_result(result, Format.TABLE)

    def end() -> None:
        terminal.warn(*trial.alerts)
        terminal.say("This was a dry run, so nothing was stored.")

    print_runs(runs(), last=end)


def _print_alerts(warehouse: Warehouse, quiet: bool) -> None:
    # If the warehouse is what failed, the load has said so, and the next one will print them.
    with suppress(EtlError):
        if quiet:
            terminal.warn(*announce(warehouse))
        else:
            with warehouse.reading() as connection:
                lines = open_alerts(connection)
            terminal.warn(*lines)


def reload(
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    metric: Annotated[
        str | None, typer.Option(metavar="NAME", help="This metric's days, and no views.")
    ] = None,
    zone: Annotated[
        str | None,
        typer.Option("--timezone", metavar="ZONE", help="Cut every stored day in this zone."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Accept the losses shown.")] = False,
    form: FormatOption = Format.TABLE,
    config: Config = None,
) -> None:
    """Replace stored days with what the source holds now. The one way to lower a count."""
    settings = read_settings(config)
    if zone:
        if first or last or source or metric:
            raise UsageError("--timezone cuts every day of every source; give it alone.")
        with runner_for(settings, "reload") as runner:
            print_outcome(timezone.change(runner, timezone.named(zone)))
            print_runs(run for subject in SUBJECTS for run in loads.steps(runner, subject))
        return
    days = RangeOptions.parse({"from": first, "to": last})
    if not (days.first_day and days.last_day):
        raise UsageError("Name the days to replace with both --from and --to.")
    if metric and source:
        raise UsageError("A metric has one source; give --metric without --source.")
    subject, chosen = ("metrics", [metric]) if metric else ("usage", named(source))
    sources = sources_of(subject)
    names = sources_to_reload(sources, settings, chosen)
    with runner_for(settings, "reload") as runner:
        timezone.settle(runner)
        with runner.work(subject) as work:
            # Once, so that the days replaced are those of the preview, even past midnight.
            first_day, last_day = days.ends(today(work.connection))
            assert first_day and last_day
            if (first_day, last_day) != (days.first_day, days.last_day):
                terminal.warn(f"The days to replace are {first_day} to {last_day}.")
            reloading = Reload(subject, sources, first_day, last_day)
            losses = [loss for name in names for loss in reloading.preview(work, name)]
    if losses:
        columns = sources.loss_columns
        terminal.print_result(Result(columns, [loss[: len(columns)] for loss in losses]), form)
        ask_to(sources.losing.format(sources.describe_losses(losses)), yes)
    with runner_for(settings, "reload") as runner:
        jobs = [reloading.job(name, losses) for name in names]
        print_runs(loads.load(runner, jobs), quiet=form is not Format.TABLE)
