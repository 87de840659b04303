"""Refuse counts that another source already holds, whatever kinds of source the two are.

Two tables may share no day if one is made of the other. Nor may an import and another source, since
a different zone or rule of counting would hide an overlap. Other pairs are judged by their counts.
"""

from collections.abc import Collection, Mapping
from datetime import date, datetime

from etl.db import sql
from etl.errors import EtlError
from etl.feeds import ledger, sources
from etl.feeds.sources import IMPORTED
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import Work
from etl.subjects.usage import NAME, coincidences, overlap_remedies
from etl.subjects.usage.archives import is_archive
from etl.subjects.usage.coincidences import Pair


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
            or (pair.are_beside() and is_archive(work, pair, changed, _last_load(work, name)))
            or coincidences.are_beyond_chance(work, pair, changed)
        ):
            if not this.confirmed:
                is_new = not _last_load(work, name)
                raise EtlError(overlap_remedies.refusal(work, pair, added, is_new=is_new))
            sources.set_distinct(connection, this.id, other.id)


def _last_load(work: Work, name: str) -> datetime | None:
    return sql.run(work.connection, "runs/last_load_time", subject=NAME, source=name).scalar()
