"""`etl demo`."""

import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from typing import Annotated

import typer

from etl.cli import scan, serving, terminal
from etl.cli.audience import audience_from
from etl.cli.options import Format, Port
from etl.cli.write_commands import print_runs, runner_for
from etl.config import read_settings
from etl.db import embedded
from etl.db.warehouse import open_for_reading
from etl.operations import load
from etl.operations.catalog import REPORTS
from etl.operations.demo import build
from etl.operations.demo.build import PAGE
from etl.operations.scan import findings

# Few enough for the verdict to stay on a screen of 24 lines.
FINDINGS_SHOWN = 3


def demo(
    port: Port = 8000,
    serve: Annotated[bool, typer.Option(help="Serve the page afterwards.")] = True,
) -> None:
    """Load a year of synthetic traffic and serve its page. No real warehouse is touched."""
    home = build.home()
    config = home / "etl.toml"
    terminal.say(f"Making a synthetic application in {home}. None of its traffic is real.")
    with embedded.running(home, create=True) as url:
        with build.empty_context(home, url, terminal.warn) as context:
            with terminal.progress() as progress:
                build.generate(context, config, progress)
            settings = read_settings(config)
            with runner_for(settings, "load", create=True) as runner:
                print_runs(load.load(runner, build.plan(context, settings)))
                build.finish(context, runner)
            _print_browsers(config)
            _print_scan(context.folder, config)
        # As it was called, since after `make demo` it is not on the user's PATH.
        command = shlex.join([sys.argv[0], "--config", str(config), "report", "systems"])
        terminal.say("", "Any other command runs against the demo like this:")
        terminal.say(f"  {command}")
        if serve:
            with build.alive(context, settings):
                serving.serve(port=port, config=config)


def _print_browsers(config: Path) -> None:
    report = REPORTS["browsers"]
    with open_for_reading(read_settings(config)) as warehouse, warehouse.reading() as connection:
        result = report.run(connection, report.options())
    terminal.say("")
    terminal.print_result(result, Format.TABLE)


def _print_scan(folder: Path, config: Path) -> None:
    audience = audience_from(None, None, None, None, config)
    page = Path(shutil.copytree(PAGE, folder / PAGE.name))
    with chdir(folder):
        result = findings.scan([page], audience)
    terminal.say("", f"`etl scan` checks code against these users. For the small page in {page}:")
    scan.print_table(result, FINDINGS_SHOWN)
