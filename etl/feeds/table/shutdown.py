"""Follow a table that has no new rows, to tell a shutdown from days purged before a load.

A stopped copy has no new rows either, so a table is followed only once it loses rows meanwhile.
"""

from datetime import date
from typing import NamedTuple

from etl.db import sql
from etl.feeds.calendar import day_of
from etl.feeds.ledger import Day, Ledger
from etl.feeds.table import snapshot, states
from etl.feeds.table.census import Census
from etl.feeds.table.evidence import Evidence
from etl.feeds.table.time_bins import EARLIEST


class Shutdown(NamedTuple):
    # The day of the last load, if loads have seen every day since the last row before a purge or a
    # restore reached it.
    watched_until: date = date.min
    # The same for the next load: None if nothing is followed, `date.min` once a load came too late.
    for_next_load: date | None = None

    def closing(self, ledger: Ledger) -> Ledger:
        """The ledger, with the open day closed if a load has seen that it had no more rows."""
        return {
            day: stored._replace(closed=True) if day < self.watched_until else stored
            for day, stored in ledger.items()
        }


def follow(evidence: Evidence, census: Census, ledger: Ledger, has_lost_rows: bool) -> Shutdown:
    log, since = evidence.log, evidence.last and evidence.last.watched_until
    has_new_rows = any(
        held.rows > ledger.get(day, Day(day)).source_rows
        or held.last_time > (census.counted_to or EARLIEST)
        for day, held in census.days.items()
    )
    if has_lost_rows and not has_new_rows:
        since = since or evidence.census_on
    if not (since and ledger):
        return Shutdown()
    if not states.is_intact_from(since, census, ledger, log.source.retention_days):
        return Shutdown(date.min, None if has_new_rows else date.min)
    if has_new_rows:
        return Shutdown(since)
    with snapshot.reading(log.name):
        heard = sql.run(log.connection, "feeds/heard_until", now=log.clock).scalar()
    return Shutdown(since, day_of(heard, census.zone) if heard else since)
