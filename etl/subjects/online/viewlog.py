"""Ask a source's view log who has been there within the window."""

import time
from datetime import timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from etl.config import Settings
from etl.config.sources import TableSource
from etl.db import sql
from etl.errors import EtlError, UsageError
from etl.feeds.calendar import TICK
from etl.feeds.table import snapshot
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.online.active_users import LONGEST_AGENT, LastSeen, active_user

# The application's clock may run a little ahead of its database's. A row of 2099 is not "now".
CLOCK_SLACK = timedelta(seconds=5)
LONGEST_READ_SECONDS = 120


class Visitors(NamedTuple):
    seen: LastSeen
    # Advice to create the index that would make the query cheap, if the table lacks it.
    advice: str | None


def sources_of(settings: Settings, only: str | None = None) -> dict[str, TableSource]:
    """The table sources to ask: the one named, those under `[online]`, or all with users."""
    tables = settings.table_sources()
    names = [only] if only else settings.online.sources
    for name in names or ():
        if name not in tables:
            remedy = f"use {', '.join(tables)}" if tables else "there is none"
            raise UsageError(f'No table source is called "{name}" in {settings.origin}; {remedy}.')
    if names is None:
        return {name: source for name, source in tables.items() if source.user_column}
    return {name: tables[name] for name in names}


def ask(name: str, settings: Settings) -> Visitors:
    source, zone = settings.table_sources()[name], ZoneInfo(settings.timezone or "UTC")
    with open_view_log(name, source, seconds=LONGEST_READ_SECONDS) as log, snapshot.reading(name):
        column, ticks = log.time_column, time.monotonic()
        table = log.table.identifier.as_string() if log.table.identifier else None
        if column.type_name == "date":
            raise UsageError(
                f"Column {column.name} in source {name} holds days, which cannot tell who is "
                "online; leave that source out of sources under [online]."
            )
        start = log.clock - timedelta(seconds=settings.online.window_seconds)
        health = sql.run(
            log.connection,
            "online/source_health",
            start=start,
            table=table,
            time_name=column.name,
        ).one()
        if health.is_behind:
            raise EtlError(
                f"Source {name} is a standby that is further behind than the window, so it cannot "
                "tell who is online; mend its replication, or ask the primary."
            )
        seen: LastSeen = {}
        for user, agent, age in log.stream(
            "online/source_users",
            zone,
            user=log.user,
            in_window=log.between(zone, start + TICK, log.clock + CLOCK_SLACK + TICK),
            clock=log.clock,
            longest_agent=LONGEST_AGENT,
        ):
            if entry := active_user(log.text(user), None, log.text(agent)):
                seen[entry] = max(ticks - age, seen.get(entry, ticks - age))
    index = f"create index on {table} ({column.identifier.as_string()})"
    advice = f"Source {name} reads its whole table for this; `{index}` would make it cheap."
    return Visitors(seen, advice if health.lacks_index else None)
