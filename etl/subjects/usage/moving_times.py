"""Refuse a table whose rows move in time, as sessions do, and so would be counted again.

A load is refused if the key or the counters show that a row has moved. Where they cannot tell, a
moved row looks like one erased and one new. The load is then refused if the loss fits no erasure or
purge, and raises an alert if it is more than one user's.
"""

from collections.abc import Collection, Mapping
from datetime import date
from functools import partial
from shlex import quote
from typing import NamedTuple

from sqlalchemy import Connection

from etl.db import sql
from etl.errors import EtlError
from etl.feeds import alerts
from etl.feeds.alerts import Alert
from etl.feeds.ledger import Ledger
from etl.feeds.sources import Source
from etl.feeds.table import relation, snapshot, states
from etl.feeds.table.census import Census
from etl.feeds.table.evidence import Balance, Evidence
from etl.feeds.table.viewlog import ViewLog
from etl.subjects.subject import RememberedError, Work
from etl.subjects.usage import NAME
from etl.subjects.usage.changes import Changes, RowMovement
from etl.subjects.usage.load_rule import ERASURE_AGENTS, ERASURE_SHARE
from etl.words import counted, span

# Fewer rows are no sign by themselves.
TELLING_ROWS = 10
# Nor is a loss that is under this share of the new rows.
DOUBTED_SHARE = 0.01
KIND = "moved_rows"


class Suspects(NamedTuple):
    """The counted rows that have left their days, and so may have moved."""

    column: str
    # Whether the time comes from a column that is named like last_seen.
    is_named_to_change: bool
    lost: Mapping[date, int]
    # The same, on the days that no purge has reached.
    unpurged: Mapping[date, int]
    # What the key and the counters say. None if they cannot tell.
    have_moved: bool | None = False
    # Whether a view or a query may have moved them, which takes no update.
    may_be_computed: bool = False


def verify_before_reading(
    warehouse: Connection, known: Source | None, stored: Ledger, log: ViewLog
) -> None:
    """Raise if an earlier load was refused, or if a new source looks like a table of sessions."""
    if known and known.confirmed:
        return
    column = log.time_column.name
    # The evidence fades as rows are deleted, and the rows that have moved would then count twice.
    query = "select refused_time_column from warehouse.sources where id = :id"
    if known and sql.run_text(warehouse, query, id=known.id).scalar_one() == column:
        raise EtlError(_refusal(log.name, column, "an earlier load found rows that had moved"))
    if not stored and log.counters:
        inserts, updates, _ = map(sum, zip(*log.counters.by_file.values(), strict=True))
        if updates >= max(TELLING_ROWS, inserts / 2) and _is_named_to_change(log):
            sign = f"its server has counted {updates:,} updates to {counted(inserts, 'insert')}"
            raise EtlError(_refusal(log.name, column, sign))


def examine(
    evidence: Evidence,
    census: Census,
    stored: Ledger,
    lost: Mapping[date, int],
    kept: Mapping[date, int],
) -> Suspects:
    """Ask the source about the `lost` rows. `kept` is as for `rows_lost`."""
    log = evidence.log
    if not lost:
        return Suspects(log.time_column.name, False, {}, {})
    is_named = _is_named_to_change(log)
    purged = states.last_day_purged(census, stored, log.source.retention_days)
    # Sessions may all expire between two loads, so that a purge seems to have reached every day.
    if is_named and purged >= max(day for day in stored if stored[day].source_rows):
        purged = date.min
    unpurged = {day: rows for day, rows in lost.items() if day > purged}
    suspects = Suspects(log.time_column.name, is_named, lost, unpurged)
    have_moved = _have_moved(evidence, census, suspects, _has_late(census, stored, kept))
    if log.source.immutable_times:
        return suspects._replace(have_moved=bool(have_moved))
    return suspects._replace(have_moved=have_moved, may_be_computed=not evidence.is_table)


def verify(
    known: Source, census: Census, stored: Ledger, suspects: Suspects, changes: Changes
) -> bool:
    """Raise if rows that counted days have lost seem to be among the new ones.

    Returns whether many of them still may be.
    """
    is_recounted = any(n in changes.by_day or n not in census.days for n in suspects.unpurged)
    movement = changes.movement(suspects.unpurged) if is_recounted else RowMovement(0, 0, 0, 0)
    if not (suspects.have_moved or _by_agents(census, stored, suspects, movement)):
        is_many = movement.matched >= DOUBTED_SHARE * movement.gained
        return suspects.have_moved is None and is_many and movement.agents > ERASURE_AGENTS
    lost = suspects.unpurged or suspects.lost
    sign = f"{span(lost)} lost {counted(sum(lost.values()), 'counted row')}"
    note = partial(note_refusal, source_id=known.id, column=suspects.column)
    raise RememberedError(_refusal(known.name, suspects.column, sign), note)


def note_refusal(connection: Connection, source_id: int, column: str | None) -> None:
    statement = "update warehouse.sources set refused_time_column = :column where id = :id"
    sql.run_text(connection, statement, id=source_id, column=column)


def update_alert(work: Work, name: str, doubted: Collection[date]) -> None:
    if work.settings.table_sources()[name].immutable_times:
        alerts.clear(work.connection, NAME, name, [KIND])
    elif doubted:
        message = (
            "These days may be too high: many users' counted rows have gone, and nothing tells "
            "whether they were erased, or moved here and counted again."
        )
        remedy = (
            f"If no time is ever updated, set immutable_times = true under [sources.{name}]; "
            "otherwise set time_column to a time that is not, and reload these days."
        )
        alerts.add(work.connection, NAME, name, Alert(KIND, message, remedy, doubted))


def _have_moved(
    evidence: Evidence, census: Census, suspects: Suspects, has_late: bool
) -> bool | None:
    balance = evidence.balance(census, suspects.lost)
    # This spares most loads the key's query.
    if balance and balance.is_all_deleted and not balance.updates:
        return False
    if by_key := _by_key(evidence, census, suspects):
        return True
    unpurged, is_plain = sum(suspects.unpurged.values()), evidence.is_plain

    def is_unexplained(balance: Balance) -> bool:
        """Whether rows have gone without a delete, so that they moved unless the counters lag."""
        came, gone, updates, _ = balance
        if by_key is None and unpurged and (is_plain or not updates):
            return gone > 0
        # Against the key, or where updates can also hide rows and bring them back, ask for more.
        return 0 < came == gone and (is_plain or (gone <= unpurged and not has_late))

    if not (balance := evidence.balance(census, suspects.lost, is_unexplained)):
        return by_key
    is_sure = balance.came_without_insert > 0 or not balance.counters.may_be_held_back
    if balance.updates and is_unexplained(balance) and is_sure:
        return True
    return False if balance.is_all_deleted else by_key


def _by_key(evidence: Evidence, census: Census, suspects: Suspects) -> bool | None:
    """A row with an old key and a new time has moved."""
    if not (redated := evidence.redated_rows(census)):
        return None
    if evidence.log.source.where:
        # It may instead have only now come to meet the condition.
        has_moved = 0 < redated.at_least == sum(suspects.unpurged.values())
    else:
        has_moved = 0 < redated.at_least <= sum(suspects.lost.values())
    # A row that is given the date of the last load has no new time.
    is_ruled_out = not redated.at_most and evidence.log.time_column.type_name != "date"
    return has_moved or (False if is_ruled_out else None)


def _has_late(census: Census, stored: Ledger, kept: Mapping[date, int]) -> bool:
    """Whether a day has gained rows other than the open day's new ones."""
    return any(day < max(stored) for day in census.days.keys() - stored.keys()) or any(
        (census.rows_on(day) if each.closed else kept.get(day, 0)) > each.source_rows
        for day, each in stored.items()
    )


def _by_agents(census: Census, stored: Ledger, suspects: Suspects, movement: RowMovement) -> bool:
    """Whether the agents that have lost rows have gained so many that they seem to have moved."""
    is_undecided = suspects.have_moved is None or suspects.may_be_computed
    # Half is enough, since some sessions end and are deleted, and some browsers are updated.
    is_many = movement.matched >= max(TELLING_ROWS, movement.lost / 2)
    if suspects.is_named_to_change:
        # An application that deletes each session and inserts it again leaves no other evidence.
        return is_many or (is_undecided and movement.matched > 0)
    return is_many and is_undecided and _are_sessions(movement, suspects.unpurged, census, stored)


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


def _is_named_to_change(log: ViewLog) -> bool:
    if log.source.immutable_times:
        return False
    with snapshot.reading(log.name):
        origin = relation.origin_of(log.connection, log.relation, log.time_column)
    return bool(relation.CHANGING_NAME.search(f"{log.time_column.name} {origin}"))


def _refusal(name: str, column: str, sign: str) -> str:
    return (
        f"The times of source {name} seem to move forward, as in a table of sessions: {sign}, and "
        "a row that has moved would count twice. Set time_column to a time that is never updated, "
        f"in place of {column}; or, if no time has moved, run `etl source confirm {quote(name)}`."
    )
