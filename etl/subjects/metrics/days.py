"""A metric's day, as the warehouse has it and as the source holds it now."""

from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import NamedTuple


class StoredDay(NamedTuple):
    """A metric's stored day: the ledger's fields that the rule needs, and the metric's own."""

    day: date
    events: int = 0
    last_time: datetime | None = None
    closed: bool = False
    # The digest of the query that gave its figures.
    definition: str = ""
    # A digest of its figures. None if it has no rows, or was kept while it was still open.
    digest: Decimal | None = None
    first_time: datetime | None = None
    # The sum of all its values, whatever their units. Used only to tell whether the day has fallen.
    total: Decimal = Decimal(0)
    # The day was kept through a purge or a restore, and will never follow the source again.
    # None if version 0.1 stored it, which froze the days past its source's own retention_days.
    frozen: bool | None = False
    # The day was kept for a reason that no purge explains, so an alert names it.
    disputed: bool = False
    # The digest of the figures that were last declined: 0 for no rows.
    declined: Decimal | None = None

    @property
    def size(self) -> Decimal:
        """Its total, or its events if they have no values."""
        return abs(self.total) or Decimal(self.events)

    @property
    def is_unfinished(self) -> bool:
        return not self.closed or self.digest is None


class SourceDay(NamedTuple):
    """What the query yields for a day."""

    # Its combinations of subject and breakdown. A grouped query has one row for each.
    groups: int = 0
    rows: int = 0
    first_time: datetime | None = None
    last_time: datetime | None = None
    digest: Decimal | None = None
    total: Decimal = Decimal(0)
    # For the rows up to the stored day's last time: their number, their last time and their total.
    old_rows: int = 0
    old_last_time: datetime | None = None
    old_total: Decimal = Decimal(0)

    @property
    def size(self) -> Decimal:
        return abs(self.total) or Decimal(self.rows)

    @property
    def old_pace(self) -> timedelta:
        """The mean time between those rows. Zero if they do not show it."""
        if not (self.first_time and self.old_last_time):
            return timedelta(0)
        return (self.old_last_time - self.first_time) / self.old_rows

    def is_same_as(self, stored: StoredDay) -> bool:
        return (self.digest, self.rows) == (stored.digest, stored.events)

    def keeps_the_start_of(self, stored: StoredDay) -> bool:
        return bool(self.first_time and stored.first_time and self.first_time <= stored.first_time)

    def keeps_the_end_of(self, stored: StoredDay) -> bool:
        return self.old_last_time == stored.last_time

    def keeps_all_of(self, stored: StoredDay) -> bool:
        return (
            self.old_rows >= stored.events
            and self.keeps_the_start_of(stored)
            and self.keeps_the_end_of(stored)
        )


NOTHING = SourceDay()
