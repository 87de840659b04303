"""The `etl` command: parse, call, print."""

import atexit
import gc
import io
import os
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from etl.cli.commands import Commands
from etl.errors import EtlError

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show local variables, and so passwords.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
    epilog="New here? Run `etl demo`. `etl COMMAND --help` says more of each.",
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib import metadata  # Slow to import, and `--help` has no use for it.

        print(f"Usage Warehouse {metadata.version('usage-warehouse')}")
        raise typer.Exit


@app.callback()
def etl(
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The settings. Default: ETL_CONFIG, or else etl.toml."),
    ] = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Know which browsers your users run, and what you can ship to them."""
    if config:
        os.environ["ETL_CONFIG"] = str(config)


def main() -> None:
    # At Python's default of 700, garbage collection takes a fifth of the start-up time.
    gc.set_threshold(250_000)
    # Otherwise Python collects once more on exit, which takes as long again.
    atexit.register(gc.freeze)
    # Raised as an exception, the signal rolls work back and releases the embedded server.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As stderr does: an agent string may have characters that the locale lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except EtlError as error:
        from etl.cli import terminal  # Slow to import, and `--help` has no use for it.

        terminal.warn(*str(error).split("\n"))
        sys.exit(error.exit_code)
