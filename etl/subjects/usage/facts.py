"""Stage counts by agent, compare them with the stored facts, and store them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property, lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from sqlalchemy import Connection

from etl.agents import hinted
from etl.db import sql
from etl.errors import EtlError
from etl.subjects.usage import masks
from etl.subjects.usage.not_agents import ValueShapes, is_blank, storable, storable_hint
from etl.subjects.usage.segments import store as segments

# A longer agent is cut to this length.
LONGEST_AGENT = 250_000
HINTS_REMEMBERED = 10_000
COPY_STAGED = "copy pg_temp.staged_counts (digest, agent, parts, views, segment, stray) from stdin"


class AgentCounts(NamedTuple):
    """One agent's views in numbered parts of days. Both arrays are in PostgreSQL's notation."""

    agent: str
    parts: str
    views: str
    segment: str | None = None


@dataclass(frozen=True)
class Staged:
    """Counts in this transaction's staging table. Part n, from 1, belongs to `days[n - 1]`."""

    connection: Connection
    days: Sequence[date]

    @cached_property
    def totals(self) -> list[int]:
        """The views of each part."""
        found: dict[int, int] = dict(sql.run(self.connection, "usage/staged_totals").all())
        return [found.get(number, 0) for number in range(1, len(self.days) + 1)]

    def losses(self, source_id: int, days: Collection[date]) -> dict[date, int]:
        """By day, the views that agents would lose if these counts replaced `days`."""
        if not days:
            return {}
        values = {"days": list(days), "mark": hinted.MARK, "part_days": list(self.days)}
        return dict(sql.run(self.connection, "usage/losses", source_id=source_id, **values).all())

    def store(self, source_id: int, chosen: Sequence[bool], replacing: Collection[date]) -> None:
        """Add the chosen parts to the facts, after clearing the days that they replace."""
        connection = self.connection
        part_days = [day if wanted else None for day, wanted in zip(self.days, chosen, strict=True)]
        if days := sorted(set(filter(None, part_days))):
            self.require_agents(source_id, part_days)
        if replacing:
            clear(connection, source_id, replacing)
        if days:
            add(connection, "add_views", source_id=source_id, days=days, part_days=part_days)

    def require_agents(self, source_id: int, part_days: Sequence[date | None]) -> None:
        shapes = ValueShapes()
        for agent, views in sql.stream(self.connection, "usage/staged_values", part_days=part_days):
            shapes.add(agent, views)
        is_new = not has_views(self.connection, source_id)
        if content := shapes.wrong_content(is_new):
            problem = f"holds {content}, not agents"
        elif is_new and shapes.is_empty():
            problem = "is empty in every row"
        else:
            return
        raise EtlError(
            f"The source's agent column {problem}, so nothing was stored; "
            "set agent_column to the one that has the User-Agent header."
        )


def stage(connection: Connection, days: Sequence[date], counts: Iterable[AgentCounts]) -> Staged:
    """Copy `counts` into the warehouse, in place of any staged before. An agent may repeat."""
    sql.run_text(connection, "drop table if exists pg_temp.staged_counts")
    sql.run(connection, "usage/create_staged")
    stage_more(connection, counts)
    return Staged(connection, days)


def stage_more(connection: Connection, counts: Iterable[AgentCounts]) -> None:
    identify = identifier(connection)
    rows = (
        (*identify(each.agent), each.parts, each.views, each.segment, _stray(each.agent))
        for each in counts
    )
    sql.copy(connection, COPY_STAGED, rows)


def add(connection: Connection, statement: str, **arguments: Any) -> None:
    """Store the staged agents, and add their counts to the facts and to their segments."""
    keep_staged_agents(connection)
    sql.run(connection, f"usage/{statement}", **arguments)
    segments.add(connection, statement, **arguments)


def keep_staged_agents(connection: Connection) -> int:
    """Store the staged agents. Returns how many were new."""
    marks = {"mark": hinted.MARK, "separator": hinted.SEPARATOR}
    new = sql.run(connection, "usage/add_agents", **marks).rowcount
    if has_hints(connection):
        new += sql.run(connection, "usage/hints/add_agents", **marks).rowcount
    return new


def has_hints(connection: Connection) -> bool:
    """Whether any staged agent has client hints."""
    query = "select exists(select from pg_temp.staged_counts where strpos(agent, :mark) > 0)"
    return bool(sql.run_text(connection, query, mark=hinted.MARK).scalar_one())


def has_views(connection: Connection, source_id: int) -> bool:
    query = "select from warehouse.class_views where period = 'month' and source_id = :id"
    return bool(sql.run_text(connection, f"select exists({query})", id=source_id).scalar_one())


def clear(connection: Connection, source_id: int, days: Collection[date]) -> None:
    statement = (
        "delete from warehouse.agent_views "
        "where source_id = :source_id and day = any(:days::date[])"
    )
    sql.run_text(connection, statement, source_id=source_id, days=list(days))
    segments.clear(connection, source_id, days)
    forgotten = {"source_id": source_id, "days": list(days), "oldest_day": None}
    sql.run(connection, "usage/forget_deleted_views", **forgotten)


def identifier(connection: Connection) -> Callable[[str], tuple[bytes, str]]:
    """A function from a source's agent to the digest and masked string under which it is stored."""
    mask = masks.in_force(connection)
    mask_hint = lru_cache(HINTS_REMEMBERED)(lambda hint: hint and mask(storable_hint(hint)))
    # An odd string that an earlier release stored stays as it is, or a recount would miss it.
    stored = set(sql.run(connection, "usage/odd_agents").scalars())

    def identify(agent: str) -> tuple[bytes, str]:
        string, hints = hinted.split(agent)
        if (kept := storable(string)) != string and _identified(mask(string))[0] not in stored:
            string = kept
        if is_blank(string):
            return _identified("")
        return _identified(hinted.join(mask(string), map(mask_hint, hints)))

    return identify


def keep_agents(connection: Connection, agents: Collection[str]) -> dict[str, int]:
    """Store strings that are already masked, and return their ids. New ones are left unparsed."""
    stage(connection, (), ())
    by_digest = dict(map(_identified, agents))
    staged = ((*each, "{}", "{}", None, None) for each in by_digest.items())
    sql.copy(connection, COPY_STAGED, staged)
    keep_staged_agents(connection)
    rows = sql.run(connection, "usage/agents_by_digest", digests=list(by_digest))
    return {by_digest[row.digest]: row.id for row in rows}


def _stray(agent: str) -> str | None:
    string, _ = hinted.split(agent)
    return None if storable(string) == string else string


def _identified(agent: str) -> tuple[bytes, str]:
    return sha256(agent.encode()).digest(), agent
