"""Every command, as `etl --help` lists it. A module is imported only when its command is named."""

from functools import cache
from pkgutil import resolve_name
from typing import Any

import typer

from etl.cli.help import Command, HelpGroup
from etl.cli.repeated_options import refuse_repeats

# By panel and name: the function or Typer in this package, and its line in the list.
PANELS = {
    "What do your users run?": {
        "demo": ("demo:demo", "Try it on a year of synthetic traffic."),
        "init": ("init:init", "Find the browsers in your database, and write etl.toml."),
        "load": ("loading:load", "Count the new views in your tables and access logs."),
        "import": ("importing:import_file", "Bring in older views from a CSV file."),
        "report": ("report:app", "Print the shares of browsers, systems and devices."),
        "digest": ("digest:digest", "Print or mail last week or month, on one screen."),
        "serve": ("serving:serve", "Open the same figures as a page of charts."),
        "sql": ("query:sql", "Ask your own question, in SQL."),
    },
    "Can we ship it?": {
        "support": ("support:support", "Say for how many of your users a feature works."),
        "scan": ("scan:scan", "Find the code that your users' browsers cannot run."),
        "dropping": ("dropping:dropping", "Say who still runs a browser, and what it holds back."),
        "affected": ("affected:affected", "Count or list the users who would break."),
        "export": ("export:app", "Give your users' browsers to Browserslist, esbuild or CI."),
        "profile": ("profile:app", "Measure the browser APIs that your pages call."),
    },
    "Running unattended": {
        "schedule": ("schedule_status:schedule", "Load now, and then on a schedule."),
        "status": ("schedule_status:status", "Show whether the loads are on time."),
        "alerts": ("alerts:app", "List and accept what needs a person's attention."),
        "check": ("check:check", "Test that the stored figures add up."),
    },
    "Upkeep": {
        "reload": ("loading:reload", "Count stored days again from their source."),
        "enrich": ("enrich:enrich", "Recognise the stored browsers again, by today's rules."),
        "compat": ("compat:app", "Update the data on what each browser supports."),
        "agents": ("agents:app", "Take personal data out of agent strings."),
        "source": ("source:app", "List, rename, merge, retire or delete sources."),
        "db": ("db:app", "Back up, restore and look after the database."),
    },
    "Beyond browsers": {
        "online": ("online:online", "Count the users who are online now."),
        "watch": ("online:watch", "Follow logs and tables for who is online."),
        "collect": ("collect:collect", "Take reports of which hosts your users can reach."),
    },
}
TARGETS = {name: target for panel in PANELS.values() for name, (target, _) in panel.items()}


@cache
def _load(name: str) -> Any:
    target = resolve_name(f"etl.cli.{TARGETS[name]}")
    holder = typer.Typer()
    if isinstance(target, typer.Typer):
        for each in target.registered_commands:
            each.cls = Command
        holder.add_typer(target, name=name, cls=target.info.cls or HelpGroup)
    else:
        holder.command(name, cls=Command)(target)
    return typer.main.get_group(holder).commands[name]


class Commands(HelpGroup):
    """The command group. `commands` holds only help lines; `get_command` imports the real one."""

    def __init__(self, **options: Any) -> None:
        lines = [
            Command(name, help=line, rich_help_panel=title)
            for title, panel in PANELS.items()
            for name, (_, line) in panel.items()
        ]
        options["commands"] = lines
        super().__init__(**options)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        return _load(cmd_name) if cmd_name in TARGETS else None

    def format_help(self, ctx: Any, formatter: Any) -> None:
        listing = HelpGroup(
            commands=dict(self.commands), params=self.params, help=self.help, epilog=self.epilog
        )
        listing.format_help(ctx, formatter)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        refuse_repeats(self, args, ctx.info_name)
        return super().parse_args(ctx, args)
