"""Refuse counts that another source already holds, whatever kinds of source the two are.

Two tables may share no day if one is made of the other. Nor may an import and another source, since
a different zone or rule of counting would hide an overlap. Other pairs are judged by their counts.
"""

from collections.abc import Collection, Mapping
from datetime import date
from shlex import quote

from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.calendar import DAY, day_of
from etl.feeds.sources import IMPORTED
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import Work
from etl.subjects.usage import LOGS_ADDRESS, NAME, coincidences
from etl.subjects.usage.coincidences import Pair
from etl.words import span


def relatives_of(work: Work, log: ViewLog) -> list[str]:
    known = sources.known(work.connection, NAME).values()
    others = [each.address for each in known if each.name != log.name]
    return log.relatives(others) if others else []


def verify(
    work: Work,
    name: str,
    added: Mapping[date, int],
    relatives: Collection[str] = (),
    *,
    only_imports: bool = False,
) -> None:
    """Raise if the views just `added` to source `name` seem to be another source's too.

    Call it after the new agents are parsed and before the commit. `relatives` are the addresses of
    the sources that this one is made of, or is a part of.
    """
    connection = work.connection
    known = sources.known(connection, NAME)
    this = known.pop(name)
    distinct = sources.distinct_from(connection, this.id)
    ours = ledger.read(connection, this.id) if known and added else {}
    for other in known.values() if ours else ():
        if other.id in distinct or (only_imports and other.address != IMPORTED):
            continue
        pair = Pair(this, other, ours, ledger.read(connection, other.id))
        changed = {day: added[day] for day in pair.shared_days() if added.get(day)}
        if changed and (
            other.address in (IMPORTED, *relatives)
            or _is_archive(work, pair, changed)
            or coincidences.are_beyond_chance(work, pair, changed)
        ):
            if not this.confirmed:
                raise EtlError(_refusal(work, pair, changed))
            sources.set_distinct(connection, this.id, other.id)


def _is_archive(work: Work, pair: Pair, added: Mapping[date, int]) -> bool:
    """Whether this table lags behind another of its database, and gains rows long after their time.

    A few moved rows would be too few to tell by their counts.
    """
    database = pair.this.address.partition(" ")[0]
    is_beside = pair.other.address.startswith(f"{database} ")
    if not (_are_tables(pair) and is_beside) or max(pair.ours) + DAY >= max(pair.theirs):
        return False
    job = {"subject": NAME, "source": pair.this.name}
    loaded_at = sql.run(work.connection, "runs/last_load_time", **job).scalar()
    past = day_of(loaded_at, work.zone) - DAY if loaded_at else date.min
    return any(day < past and views <= pair.theirs[day].events for day, views in added.items())


def _are_tables(pair: Pair) -> bool:
    return LOGS_ADDRESS not in (pair.this.address, pair.other.address)


def _refusal(work: Work, pair: Pair, days: Collection[date]) -> str:
    name, other = pair.this.name, pair.other.name
    counted = [day for day in pair.theirs if pair.theirs[day].events]
    if pair.other.address == IMPORTED:
        return (
            f"Source {name} has views on {span(days)}, which the import {other} holds, and "
            f"would count them twice; set first_day = {counted[-1] + DAY} for {name}, or run "
            f"`etl source delete {quote(other)}`, load, and import again with --only-new-days. "
            f"If the two are other traffic, run `etl source confirm {quote(name)}`."
        )
    remedy = (
        f"give it only the days that {other} lacks, with last_day = {counted[0] - DAY}, or "
        f"with first_day = {counted[-1] + DAY} and last_day = {counted[-1]} for {other}"
    )
    if _are_tables(pair):
        is_in_use = other in work.settings.sources and not pair.other.retired_at
        rename = f"if it was renamed, run `etl source rename {quote(other)} {quote(name)}`"
        first = "keep one, or load one view over both" if is_in_use else rename
        remedy = f"{first}; or {remedy}"
    return (
        f"Source {name} seems to hold views already counted as source {other}, on "
        f"{span(days)}, which would count them twice; {remedy}. If the two really differ, run "
        f"`etl source confirm {quote(name)}`."
    )
