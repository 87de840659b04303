"""`etl support`."""

from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.audience import AudienceOption, audience_from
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
from etl.errors import UsageError
from etl.reporting.formats import to_json
from etl.reporting.report import Result
from etl.subjects.support import wording
from etl.subjects.support.minimum import parse_minimum
from etl.subjects.support.reports import VerdictOptions
from etl.subjects.support.verdict import Verdict, of_audience, of_warehouse

WEEKS_SHOWN = 13
FEATURE_HELP = "An id (has), a compat key, or code (Array.prototype.map). Several mean all of them."


def support(
    features: Annotated[list[str], typer.Argument(metavar="FEATURE", help=FEATURE_HELP)],
    minimum: Annotated[
        str | None,
        typer.Option("--min", metavar="PERCENT", help="Exit 1 if fewer views are fully supported."),
    ] = None,
    minimum_people: Annotated[
        str | None,
        typer.Option(
            "--min-people", metavar="PERCENT", help="Exit 1 if fewer people are fully supported."
        ),
    ] = None,
    audience: AudienceOption = None,
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    segment: Segment = None,
    form: FormatOption = Format.TABLE,
    config: Config = None,
) -> None:
    """Can we ship this? The share of views, and of people, for which a feature works."""
    options = VerdictOptions.parse(
        {"feature": features, "from": first, "to": last, "source": source, "segment": segment}
    ).model_copy(update={"minimum": parse_minimum(minimum)})
    of_people = parse_minimum(minimum_people, "min-people")
    if audience is None:
        with open_for_reading(read_settings(config)) as warehouse, warehouse.reading(0) as reader:
            verdict = of_warehouse(reader, options, of_people)
    elif options.segment:
        raise UsageError("segment: an audience holds no segment; ask the warehouse instead.")
    else:
        given = audience_from(audience, first, last, source, config)
        verdict = of_audience(given, options, of_people)

    sentences = wording.sentences(verdict)
    if form is Format.TABLE:
        terminal.say(*sentences)
        _print_tables(verdict)
    elif form is Format.JSON:
        whole = {"verdict": sentences[0]} | verdict.as_object()
        terminal.print_data(to_json(whole, indent=True) + "\n")
    else:
        row = verdict.as_row()
        terminal.print_result(Result(list(row), [list(row.values())]), form)
    terminal.warn(*(verdict.notes if form is Format.TABLE else (*sentences, *verdict.notes)))
    if verdict.answer in ("no", "unsure"):
        raise typer.Exit(1)


def _print_tables(verdict: Verdict) -> None:
    views, browsers, trend = verdict.views, verdict.browsers.for_people(), verdict.trend
    levels = [(level, count, views.share(count)) for level, count in views._asdict().items()]
    print_section("Views", Result(("level", "views", "share"), levels))
    if people := verdict.people:
        levels = [(level, count, people.share(count)) for level, count in people._asdict().items()]
        print_section("People", Result(("level", "people", "share"), levels, rounded=["people"]))
    # The last column tells which of several features is lacking.
    width = len(browsers.columns) - (len(verdict.features) == 1)
    rows = [row[:width] for row in browsers.rows]
    print_first("In the way", Result(browsers.columns[:width], rows))
    print_segments("Who is in the way", verdict.segments or [])
    if trend.rows:
        title = "By week" + (f" (the last {WEEKS_SHOWN})" if len(trend.rows) > WEEKS_SHOWN else "")
        print_section(title, Result(trend.columns, trend.rows[-WEEKS_SHOWN:]))
