"""Tell a table into which the counted rows of another table of its database are moved.

The rows may be too few, or too like all others, for `coincidences` to show it.
"""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from math import isclose

from etl.errors import EtlError
from etl.feeds.calendar import DAY, day_of
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.subject import Work
from etl.subjects.usage.coincidences import Pair

# An erasure may take a few more rows than were moved.
TOLERANCE = 0.1
# Fewer old rows are ordinary late ones.
FEWEST_COPIED = 10


def is_archive(
    work: Work, pair: Pair, added: Mapping[date, int], loaded_at: datetime | None
) -> bool:
    """Whether the old rows that this table has gained since `loaded_at` are the other's."""
    old = {
        day: views
        for day, views in added.items()
        if not loaded_at or (pair.ours[day].last_time or loaded_at) <= loaded_at
    }
    if not old:
        return False
    # Rows may be copied long before they are deleted, into a table that has no new ones.
    if loaded_at and max(pair.ours) + DAY < max(pair.theirs):
        past = day_of(loaded_at, work.zone) - DAY
        copied = (n for day, n in old.items() if day < past and n <= pair.theirs[day].events)
        if sum(copied) >= FEWEST_COPIED:
            return True
    lost = _rows_lost(work, pair)
    # An archive has what the other has lost, and on the day of its first rows perhaps more.
    matched = sum(
        any(isclose(rows, lost[day], rel_tol=TOLERANCE) for rows in (views, pair.ours[day].events))
        for day, views in old.items()
    )
    return 2 * matched >= len(old)


def _rows_lost(work: Work, pair: Pair) -> dict[date, int]:
    """The counted rows that the other table lacks. Its own load may have yet to see that."""
    held = {day: stored.source_rows for day, stored in pair.theirs.items()}
    if source := work.settings.table_sources().get(pair.other.name):
        # If it cannot be read, its own load says so.
        with suppress(EtlError), open_view_log(pair.other.name, source, work.now) as log:
            census = log.census(work.zone, pair.theirs)
            held = {day: min(rows, census.rows_on(day)) for day, rows in held.items()}
    return {day: stored.events - held[day] for day, stored in pair.theirs.items()}
