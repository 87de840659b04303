"""`etl export`."""

from enum import StrEnum
from typing import Annotated

import typer

from etl.cli import terminal
from etl.cli.audience import AudienceOption, audience_from
from etl.cli.options import Config, FirstDay, LastDay, Source
from etl.config import read_settings
from etl.db.warehouse import open_for_reading
from etl.errors import EtlError
from etl.subjects.support.audience_store import ExportOptions, export
from etl.subjects.support.browserslist import stats
from etl.subjects.support.counts import percent
from etl.subjects.support.minimum import parse_minimum
from etl.subjects.support.reports import SharesOptions
from etl.subjects.support.targets import Targets, choose
from etl.words import counted, percentage

app = typer.Typer(no_args_is_help=True, help="Print our usage for another tool.")


class Tool(StrEnum):
    BROWSERSLIST = "browserslist"
    ESBUILD = "esbuild"
    VITE = "vite"


@app.command()
def targets(
    cover: Annotated[
        str, typer.Option(metavar="PERCENT", help="The share of people's views to build for.")
    ] = "98",
    tool: Annotated[
        Tool,
        typer.Option("--for", case_sensitive=False, help="Vite takes the same ones as esbuild."),
    ] = Tool.BROWSERSLIST,
    audience: AudienceOption = None,
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    config: Config = None,
) -> None:
    """Print the newest minimum versions that cover a share of people's views, one to a line."""
    share = parse_minimum(cover, "cover")
    assert share is not None
    given = audience_from(audience, first, last, source, config)
    found = choose(given, share, "browserslist" if tool is Tool.BROWSERSLIST else "esbuild")
    if found.lines:
        terminal.print_data(*(f"{line}\n" for line in found.lines))
        covered = percentage(percent(found.covered, found.total))
        terminal.warn(
            f"These cover {covered} of people's views ({found.covered:,} of {found.total:,})."
        )
        terminal.warn(f"Not covered: {_not_covered(found) or 'nobody'}.")
    terminal.warn(*given.notes)
    if not found.lines:
        raise EtlError(_unreachable(found))


@app.command()
def audience(
    with_data: Annotated[
        bool,
        typer.Option("--with-data", help="Add the compatibility data, for another release to use."),
    ] = False,
    first: FirstDay = None,
    last: LastDay = None,
    source: Source = None,
    config: Config = None,
) -> None:
    """Print the small file with which --audience needs no database."""
    given = {"from": first, "to": last, "source": source, "with_data": with_data}
    options = ExportOptions.parse(given)
    with open_for_reading(read_settings(config)) as warehouse, warehouse.reading(0) as connection:
        text, notes = export(connection, options)
    terminal.print_data(text)
    terminal.warn(*notes)


@app.command()
def browserslist(
    first: FirstDay = None, last: LastDay = None, source: Source = None, config: Config = None
) -> None:
    """Print a browserslist-stats.json, for queries "in my stats". To build, use `targets`."""
    options = SharesOptions.parse({"from": first, "to": last, "source": source})
    with open_for_reading(read_settings(config)) as warehouse, warehouse.reading(0) as connection:
        found = stats(connection, options)
    terminal.print_data(found.text())
    terminal.warn(*found.notes)


def _not_covered(found: Targets) -> str:
    groups = [(f"{each.browser} {each.versions}", each.views) for each in found.left_out]
    return ", ".join(
        f"{name} ({percentage(100 * views / found.total)})"
        for name, views in (*groups, ("unknown engines or versions", found.unknown))
        if views
    )


def _unreachable(found: Targets) -> str:
    most = 10_000 * found.covered // found.total / 100
    if 100 * (found.total - found.unknown) < found.cover * found.total:
        cause = f"the engine or version is unknown in {counted(found.unknown, 'view')}"
        remedy = "name the agents that `etl report unknown` lists in [[agents.rules]]"
    else:
        cause = "esbuild cannot build for the oldest browsers that it would take"
        remedy = "build with Babel, and --for browserslist"
    return (
        f"{found.cover:f}% is unreachable: {cause}. At most {most:g}% can be covered, without "
        f"{_not_covered(found)}; give a --cover of no more than that, or {remedy}."
    )
