"""`etl dropping`."""

from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.options import (
    Config,
    FirstDay,
    Format,
    FormatOption,
    LastDay,
    Segment,
    Source,
)
from etl.cli.sections import print_first, print_section, print_segments
from etl.config import read_settings
from etl.db.warehouse import open_for_reading
from etl.reporting.formats import to_json
from etl.reporting.report import Result
from etl.subjects.support.dropping.summary import DroppingSummary, SummaryOptions, summarise


def dropping(
    browsers: Annotated[
        list[str] | None,
        typer.Argument(metavar="RULE", help='As IE or "Safari < 15.4". Several mean any.'),
    ] = None,
    systems: Annotated[
        list[str] | None,
        typer.Option("--os", metavar="RULE", help='In its place, or as well: "Windows <= 7".'),
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="KIND", help="Only on this kind of device.")
    ] = None,
    below: Annotated[
        str,
        typer.Option(metavar="PERCENT", help="Say when it should have fewer of the views."),
    ] = "1",
    minimum: Annotated[
        str,
        typer.Option("--min", metavar="PERCENT", help="The support that unlocks a feature."),
    ] = "98",
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    segment: Segment = None,
    form: FormatOption = Format.TABLE,
    config: Config = None,
) -> None:
    """Can we drop this browser? Who still runs it, until when, and what it holds back."""
    rule = {"browser": browsers, "os": systems, "device": device}
    views = {"from": first, "to": last, "source": source, "segment": segment}
    options = SummaryOptions.parse({**rule, **views, "below": below, "min": minimum})
    with open_for_reading(read_settings(config)) as warehouse, warehouse.reading(0) as reader:
        summary = summarise(reader, options)

    if form is Format.TABLE:
        _print(summary)
    elif form is Format.JSON:
        terminal.print_data(to_json(summary.as_object(), indent=True) + "\n")
    else:
        terminal.print_result(Result(list(summary.counts), [list(summary.counts.values())]), form)
    terminal.warn(*summary.notes)


def _print(summary: DroppingSummary) -> None:
    terminal.say(*summary.sentences())
    print_segments("Who runs it", summary.segments or [])
    print_first("Unlocked", summary.unlocked)
    print_section("Views by month", summary.views_by_month)
    if summary.people_by_month:
        print_section("People by month", summary.people_by_month)
