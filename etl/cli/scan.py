"""`etl scan`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.audience import AudienceOption, audience_from
from etl.cli.options import Config, FirstDay, Format, LastDay, Source
from etl.errors import UsageError
from etl.operations.scan import exemptions, findings, formats, wording
from etl.operations.scan.findings import Scan
from etl.reporting.formats import to_json
from etl.subjects.support.minimum import parse_minimum
from etl.words import counted

FINDINGS_SHOWN = 25


class ScanFormat(StrEnum):
    TABLE = "table"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"


def scan(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH", help="JavaScript, CSS and HTML files, or folders."),
    ],
    minimum: Annotated[
        str | None,
        typer.Option("--min", metavar="PERCENT", help="Exit 1 if all of it works in fewer views."),
    ] = None,
    location: AudienceOption = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="FEATURE", help="A feature that has a polyfill, or can be spared."),
    ] = None,
    ignore_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Features to ignore, one to a line.")
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Files to pass over, also inside a source map."),
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Let the features in this file pass.")
    ] = None,
    write_baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record today's findings as the baseline.")
    ] = None,
    is_whole: Annotated[
        bool, typer.Option("--all", help="List every feature in the table, with its compat key.")
    ] = False,
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    form: Annotated[
        ScanFormat,
        typer.Option("--format", case_sensitive=False, help="How to print them."),
    ] = ScanFormat.TABLE,
    config: Config = None,
) -> None:
    """Find the features that the code uses, and the share of views that lacks each."""
    least = parse_minimum(minimum)
    if baseline and write_baseline:
        raise UsageError("Give either --baseline or --write-baseline.")
    accepted = exemptions.read_baseline(baseline) if baseline else set()
    audience = audience_from(location, first, last, source, config)
    with terminal.progress() as progress:
        result = findings.scan(
            paths,
            audience,
            minimum=least,
            excluded=exclude or (),
            ignored=exemptions.ignored_keys(ignore or (), ignore_file, audience.compat),
            baseline=accepted,
            progress=progress,
        )
    notes = [*result.notes, *audience.notes]
    if gone := accepted - {each.feature.id for each in result.findings if not each.guarded}:
        notes.append(
            f"The baseline has {counted(len(gone), 'feature')} that this code has no need of; "
            "--write-baseline brings it up to date."
        )
    if write_baseline and not result.unread:
        risks = [each.feature for each in result.findings if each.counts and each.is_at_risk]
        exemptions.write_baseline(write_baseline, risks)
        notes.append(f"Wrote {counted(len(risks), 'feature')} to {write_baseline}.")
    elif write_baseline:
        notes.append("No baseline was written, since it would leave out the unread files.")

    _print_scan(result, form, notes, is_whole=is_whole)
    if result.misses_minimum and not write_baseline:
        raise typer.Exit(1)
    if result.unread:
        raise typer.Exit(UsageError.exit_code)


def _print_scan(result: Scan, form: ScanFormat, notes: list[str], *, is_whole: bool) -> None:
    if form is ScanFormat.TABLE:
        print_table(result, None if is_whole else FINDINGS_SHOWN)
    elif form is ScanFormat.GITHUB:
        terminal.print_data(*formats.as_annotations(result))
    else:
        is_json = form is ScanFormat.JSON
        document = formats.as_json(result, notes) if is_json else formats.as_sarif(result)
        terminal.print_data(to_json(document, indent=True) + "\n")
        terminal.warn(wording.verdict(result))
    terminal.warn(*(each.reason for each in result.unread), *notes)


def print_table(result: Scan, most: int | None) -> None:
    terminal.say(" ".join([wording.verdict(result), *wording.other_shares(result)]))
    if result.files:
        terminal.say(wording.tally(result))
    rows = formats.table(result, most)
    if rows.rows:
        terminal.say("")
        terminal.print_result(rows, Format.TABLE)
