"""Compare a staged recount with the stored counts, and store the late rows that it shows."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from etl.db import sql
from etl.feeds.table.census import TimeRange
from etl.subjects.usage.facts import Staged, has_hints, keep_staged_agents
from etl.subjects.usage.load_rule import Change


class RowMovement(NamedTuple):
    lost: int
    gained: int
    # The lesser of each agent's loss and gain, summed; and the number of agents that have both.
    matched: int
    agents: int


class Changes:
    """How a recount differs from the facts.

    `vanished` are counted days that have lost every row.
    """

    def __init__(
        self,
        staged: Staged,
        source_id: int,
        time_ranges: Sequence[TimeRange],
        vanished: Collection[date],
    ) -> None:
        self._connection, self._source_id = staged.connection, source_id
        self._earlier_days = [each.day if each.counted_before else None for each in time_ranges]
        earlier: Counter[date] = Counter()
        # Each day's rows after its stored last time.
        self.later: Counter[date] = Counter()
        for time_range, views in zip(time_ranges, staged.totals, strict=True):
            (earlier if time_range.counted_before else self.later)[time_range.day] += views
        self.by_day = {day: Change(rows) for day, rows in earlier.items()}
        if not (earlier or vanished):
            return
        keep_staged_agents(self._connection)
        sql.run(self._connection, "usage/create_changes")
        self._run(
            "find_changes",
            days=[*earlier, *vanished],
            part_days=[time_range.day for time_range in time_ranges],
            is_earlier=[time_range.counted_before for time_range in time_ranges],
        )
        for day, *change in self._run("changes_by_day"):
            if day in earlier:
                self.by_day[day] = Change(earlier[day], *change)

    def movement(self, days: Collection[date]) -> RowMovement:
        """The rows that these days have lost, and the rows that all days have gained."""
        return RowMovement(*self._run("changes_moved", days=list(days)).one())

    def hiding(self, erased: Collection[date]) -> set[date]:
        """The days whose late rows may stand in for rows that this erasure took."""
        if not (erased and any(change.risen for change in self.by_day.values())):
            return set()
        return set(self._run("changes_hiding", erased=list(erased)).scalars())

    def store(self, late: Mapping[date, int], oldest_day: date | None) -> None:
        """Add each recounted day's late rows, and record the rows that the source has lost."""
        self._run("forget_deleted_views", days=list(late), oldest_day=oldest_day)
        if any(late.values()):
            self._run("share_late_views", days=list(late), late=list(late.values()))
        if late:
            self._run("note_deleted_views", days=list(late))
        if days := [day for day in late if late[day]]:
            if has_hints(self._connection):
                self._give_hints(days)
            self._run("add_late_views")

    def _give_hints(self, days: Sequence[date]) -> None:
        """Attach hints to the late rows, which were found by comparing plain strings."""
        found = self._run("hints/late_views", days=days, part_days=self._earlier_days)
        if columns := list(map(list, zip(*found.all(), strict=True))):
            self._run("hints/move_late_views", **dict(zip(found.keys(), columns, strict=True)))

    def _run(self, statement: str, **values: object) -> sql.Rows:
        return sql.run(self._connection, f"usage/{statement}", source_id=self._source_id, **values)
