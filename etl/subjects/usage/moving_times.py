"""Refuse a table whose rows move in time, as sessions do, and so would be counted again.

The table's key or the server's counters decide. Where they cannot, a moved row looks like one
deleted and one new, so the only sign is that the same agents lose and gain many rows.
"""

from collections.abc import Mapping
from datetime import date
from shlex import quote

from etl.errors import EtlError
from etl.feeds.calendar import DAY
from etl.feeds.ledger import Ledger
from etl.feeds.table import states
from etl.feeds.table.census import Census
from etl.feeds.table.evidence import Findings
from etl.feeds.table.relation import CHANGING_NAME
from etl.subjects.usage.changes import Changes, RowMovement
from etl.subjects.usage.load_rule import ERASURE_AGENTS, ERASURE_SHARE
from etl.words import counted, span

# Fewer rows are no sign by themselves.
TELLING_ROWS = 10


def unpurged_days(census: Census, ledger: Ledger, retention_days: int | None) -> list[date]:
    """The counted days on which a purge of the oldest rows would not explain a loss."""
    held = [day for day in ledger if ledger[day].source_rows and census.expects(day)]
    if not (held and census.days):
        return []
    purged = states.last_day_expired(census, retention_days)
    oldest = states.oldest_day(census)
    if oldest <= held[-1] and any(ledger[day].events for day in ledger if day < oldest):
        purged = max(purged, min(oldest, held[-1] - DAY))
    return [day for day in held if day > purged]


def verify(
    name: str, column: str, census: Census, ledger: Ledger, found: Findings, changes: Changes
) -> None:
    """Raise if rows that counted days have lost are, or seem to be, among the new ones."""
    lost, is_moving = found.unpurged or found.lost, found.have_moved
    if found.unpurged and not is_moving:
        movement, is_open = changes.movement(lost), found.have_moved is None
        # Half is enough, since some sessions end and are deleted, and some browsers are updated.
        is_many = movement.matched >= max(TELLING_ROWS, movement.lost / 2)
        if CHANGING_NAME.search(column):
            is_moving = is_many or (is_open and movement.matched > 0)
        elif is_many:
            # An application that deletes each row and inserts it again leaves no other evidence.
            is_replaced = movement.lost == movement.matched == movement.gained
            is_moving = is_replaced or (is_open and _are_sessions(movement, lost, census, ledger))
    if is_moving:
        raise EtlError(
            f"The times of source {name} seem to move forward, as in a table of sessions: "
            f"{span(lost)} lost {counted(sum(lost.values()), 'counted row')}, and a row that has "
            "moved would count twice. Set time_column to a time that is never updated, in place "
            f"of {column}; or, if the rows were deleted or purged, run "
            f"`etl source confirm {quote(name)}`."
        )


def _are_sessions(
    movement: RowMovement, lost: Mapping[date, int], census: Census, ledger: Ledger
) -> bool:
    """Whether the loss fits neither a purge, nor a restore, nor an erasure."""
    held = [day for day in ledger if ledger[day].source_rows and census.expects(day)]
    shares = {day: lost.get(day, 0) / ledger[day].source_rows for day in held}
    since, newest = (census.today - held[-1]).days, max(shares[day] for day in held[-2:])
    if since > 1 and shares[held[-1]] == 1:
        return False
    # A purge by age takes rows from no more days than have passed.
    is_wide = movement.agents > 1 and sum(0.1 < share < 1 for share in shares.values()) > since + 1
    is_many_users = newest > (0 if movement.agents > ERASURE_AGENTS else ERASURE_SHARE)
    return is_many_users and (is_wide or 2 * movement.matched >= movement.gained)
