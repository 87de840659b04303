"""Refuse an option that takes one value and is given several: Typer would keep the last."""

from collections import Counter
from typing import Any

from typer.core import TyperGroup, TyperOption

from etl.errors import UsageError


def refuse_repeats(command: Any, arguments: list[str], name: str, parent: Any = None) -> None:
    """Read `arguments` as `command` and its subcommands will, leaving other mistakes to them."""
    context = command.context_class(
        command, parent, name, resilient_parsing=True, **command.context_settings
    )
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, times in Counter(given).items():
        if (
            times > 1
            and isinstance(option, TyperOption)
            and not (option.multiple or option.is_flag)
        ):
            raise UsageError(f"{option.opts[0]} takes one value, and is given {times} times.")
    if (
        rest
        and isinstance(command, TyperGroup)
        and (inner := command.get_command(context, rest[0]))
    ):
        refuse_repeats(inner, rest[1:], rest[0], context)
