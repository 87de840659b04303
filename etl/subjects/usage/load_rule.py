"""What a recount adds to a day that was counted before.

Rows after the day's stored last time are new. So are the rows up to it that an agent has gained
since the last recount, unless they are deleted rows that have come back. Where other rows have
gone meanwhile, or may have, only the net gain is sure, and the day is no longer whole.
"""

from collections.abc import Collection, Mapping
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from etl.feeds.ledger import Day, Ledger
from etl.feeds.table.census import Census

# Erasing one user may remove this share of a day, or else this many rows, and this many agents.
ERASURE_SHARE, ERASURE_ROWS, ERASURE_AGENTS = 0.35, 20, 10
# Rows that are put back go to the agents that lost rows. Late rows go to others too.
NEARLY_ALL = 0.9


class Change(NamedTuple):
    """How a day's rows, up to its stored last time, have changed since the last recount."""

    rows: int = 0
    # The gains and the losses, each summed agent by agent.
    risen: int = 0
    fallen: int = 0
    # Whether an agent other than the blank one rose. Anonymising raises only the blank one.
    has_named_rise: bool = False
    # Whether any agent differs from its stored count.
    differs: bool = False
    # The gains of agents whose rows had been deleted, and the number of those agents.
    refilled: int = 0
    refilled_agents: int = 0


class Decision(NamedTuple):
    # The late rows to add: those up to the stored last time.
    late: int = 0
    is_exact: bool = True


def judge(
    census: Census, ledger: Ledger, changes: Mapping[date, Change], hiding: Collection[date]
) -> dict[date, Decision]:
    """`hiding` are the days on which an agent has gained rows while it lost some on days nearby."""
    decisions = {}
    for day, change in changes.items():
        stored = ledger[day]
        late, is_exact = _by_agent(stored, census, change)
        # What took rows from an open day may also have taken some that no load saw.
        allowed = ERASURE_SHARE * stored.events if census.has_last_counted else 0
        is_cut = not stored.closed and stored.source_rows - change.rows > allowed
        is_doubted = is_cut or (late and day in hiding) or _hours_differ(census, stored, change)
        decisions[day] = Decision(late, is_exact and not is_doubted)
    return decisions


def _by_agent(stored: Day, census: Census, change: Change) -> Decision:
    held = census.days[stored.day]
    is_comparable = stored.checksum is not None and held.rows == change.rows
    has_same_times = held.checksum == stored.checksum if is_comparable else not change.differs
    if change.rows == stored.events and has_same_times:
        return Decision(is_exact=is_comparable or not change.refilled)
    is_bulk = change.refilled > max(ERASURE_SHARE * stored.events, ERASURE_ROWS)
    fits_loss = change.refilled >= NEARLY_ALL * change.risen or not census.has_last_counted
    if is_bulk or (fits_loss and change.refilled_agents > ERASURE_AGENTS) or not stored.source_rows:
        # Too much has come back to be late rows: more likely a restore from an older backup.
        return Decision(min(max(change.rows - stored.events, 0), change.risen), is_exact=False)
    gain = change.rows - stored.source_rows
    if gain > 0:
        return Decision(min(gain, change.risen), not change.fallen and gain <= change.risen)
    return Decision(is_exact=not (gain and change.has_named_rise))


def _hours_differ(census: Census, stored: Day, change: Change) -> bool:
    """Whether the counted hours have both lost and gained rows, which the day's total hides."""
    held = census.days[stored.day]
    if not (stored.hours and stored.last_time):
        return False
    moves = [now - then for now, then in zip_longest(held.hours, stored.hours, fillvalue=0)]
    checksums = list(zip(held.hour_checksums, stored.hour_checksums, strict=False))
    if (
        change.rows == stored.source_rows
        and not change.has_named_rise
        and held.last_time < stored.last_time
        and all(now != then for now, then in checksums if then)
    ):
        # The times were rounded.
        return False
    # New rows, which are not late ones, begin in the hour of the last row counted.
    end = census.hour_of(stored.day, stored.last_time) + (held.last_time <= stored.last_time)
    pairs = zip(moves[:end], checksums, strict=False)
    is_swapped = any(now != then for move, (now, then) in pairs if not move)
    return is_swapped or min(moves) < 0 < max(moves[:end], default=0)


def noted(stored: Day, census: Census, has_grown: bool) -> Day:
    """The ledger's day, updated with the hours and checksum that the next load compares against."""
    if not (held := census.days.get(stored.day)):
        emptied = stored._replace(source_rows=0, hours=(), hour_checksums=())
        return emptied if census.expects(stored.day) else stored
    if stored.day not in census.skipped:
        stored = stored._replace(hours=held.hours, hour_checksums=held.hour_checksums)
    if held.rows == stored.events:
        return stored._replace(checksum=held.checksum)
    return stored._replace(checksum=None) if has_grown else stored
