"""`etl init`."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from etl.cli import terminal
from etl.config.sources import TableSource
from etl.config.values import zone_name
from etl.errors import EtlError, UsageError
from etl.operations.init.candidates import Candidate, Candidates, find_candidates
from etl.operations.init.proposal import Proposal, seen

URL_VARIABLES = ("ETL_SOURCE_URL", "DATABASE_URL")
MOST_UNFIT_SHOWN = 10


def init(
    url: Annotated[
        str | None,
        typer.Argument(
            metavar="URL",
            help="The application's database. Default: ETL_SOURCE_URL, or else DATABASE_URL.",
            show_default=False,
        ),
    ] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="The table to load. Default: the likeliest.")
    ] = None,
    zone: Annotated[
        str | None, typer.Option("--timezone", metavar="ZONE", help="The zone to cut days in.")
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write. Default: ETL_CONFIG, or etl.toml."),
    ] = None,
) -> None:
    """Find the table that holds agents and times, and write an etl.toml for it."""
    path = Path(config or os.environ.get("ETL_CONFIG") or "etl.toml").expanduser()
    is_taken = os.path.lexists(path)
    may_ask = sys.stdin.isatty() and sys.stderr.isatty() and not is_taken
    zone = zone or os.environ.get("ETL_TIMEZONE")
    zone = _zone(zone) if zone else None
    variable = None if url else next(filter(os.environ.get, URL_VARIABLES), None)
    source = _source(os.environ[variable] if variable else url, variable, may_ask)
    with terminal.progress() as progress:
        found = find_candidates(source, table, progress)
    _describe(found)

    chosen, written_in = _choose(found, may_ask), None
    if may_ask:
        zone = zone or _ask_zone("In which zone are days to be cut?")
        if chosen.has_zoneless_time:
            written_in = _ask_zone(f"In which zone does the application write {chosen.time}?")
    proposal = Proposal(chosen, source.url.get_secret_value(), variable, zone, written_in)
    if is_taken or may_ask:
        terminal.print_data(proposal.text(), "\n")
    if is_taken:
        raise EtlError(f"{path} exists, and is left as it is; copy in what you want of the above.")
    if may_ask and not typer.confirm(f"Write {path}?", default=True, err=True):
        raise EtlError("Nothing was written.")
    _write(path, proposal.text())
    terminal.say(f"Wrote {path} for {chosen.table.name}. Read it, then try `etl load --dry-run`.")
    if proposal.password_advice:
        terminal.say(proposal.password_advice)


def _source(url: str | None, variable: str | None, may_ask: bool) -> TableSource:
    if not url and may_ask:
        url = typer.prompt("The application's database, as a URL", hide_input=True, err=True)
    if not url:
        raise UsageError("Name the database, as in `etl init postgresql://reader@db/app`.")
    try:
        return TableSource.model_validate({"url": url})
    except ValidationError as error:
        reason = error.errors(include_input=False)[0]["msg"].removeprefix("Value error, ")
        raise UsageError(f"{variable or 'That'} {reason}.") from None


def _describe(found: Candidates) -> None:
    for number, each in enumerate(found.candidates, 1):
        _say_of(f"{number}. {each.table.name}", seen(each))
    for name, reason in list(found.unfit.items())[:MOST_UNFIT_SHOWN]:
        _say_of(f"{name} is unfit.", [reason])
    if (more := len(found.unfit) - MOST_UNFIT_SHOWN) > 0:
        terminal.say(f"So are {more:,} more; --table NAME tells why.")


def _say_of(heading: str, lines: Iterable[str]) -> None:
    terminal.say(heading, *(f"   {each}" for each in lines), "")


def _choose(found: Candidates, may_ask: bool) -> Candidate:
    if not (count := len(found.candidates)):
        raise EtlError(
            "No table that can be loaded has agents and times, so nothing was written. The web "
            "server's logs will do instead: `etl load --dry-run /var/log/nginx/access.log*`."
        )
    while may_ask and count > 1:
        number: int = typer.prompt(f"Which one, from 1 to {count}?", default=1, err=True)
        if 1 <= number <= count:
            return found.candidates[number - 1]
    return found.candidates[0]


def _zone(text: str) -> str:
    try:
        return zone_name(text)
    except ValueError as error:
        raise UsageError(f"{error}.") from None


def _ask_zone(question: str) -> str:
    while True:
        try:
            return _zone(typer.prompt(question, default="UTC", err=True))
        except UsageError as error:
            terminal.warn(str(error))


def _write(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise EtlError(f"Cannot write {path}: {error.strerror}.") from None
