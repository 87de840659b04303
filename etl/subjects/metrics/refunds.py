"""Whether refunds could explain a fall: they take at most some sales and a tenth of a day."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median_high, median_low

from etl.feeds.calendar import HOUR
from etl.subjects.metrics.days import NOTHING, StoredDay
from etl.subjects.metrics.reader import SourceTotals

MOST_SHARE = Decimal("0.1")
# A batch of test orders may go from any day, but refunds seldom take the very last sales.
MOST_SALES, MOST_LAST_SALES = 10, 3
USUAL_DAYS = 56


class Refunds:
    def __init__(self, past: Sequence[StoredDay], totals: SourceTotals) -> None:
        self.totals = totals
        self.newest = max((each.last_time for each in past if each.last_time), default=None)
        sizes = [each.size for each in past[-USUAL_DAYS:]] or [Decimal(0)]
        # Holidays say nothing of a sale's size, and the first and last days may be parts of days.
        whole = [size for size in sizes if size][1:-1]
        step = median_low([abs(a - b) for a, b in pairwise(whole)] or [Decimal(0)])
        self.usual = usual = median_high(sizes)
        self.low = usual - 2 * step
        # The variance of daily sums, over their mean, is about one sale. Sums that never vary do
        # not show it, so a day is then taken to have twelve.
        self.sale = usual and (step**2 / usual or usual / 12)

    def explain(self, day: StoredDay) -> bool:
        return self._excess(day, self.sale) <= MOST_SALES

    def explain_the_end(self, cut: Mapping[date, StoredDay]) -> bool:
        """Whether they explain all that the newest days have lost."""
        return sum(map(self._excess_at_the_end, cut.values())) <= MOST_LAST_SALES

    def _excess(self, before: StoredDay, sale: Decimal) -> Decimal:
        """How many sales the day has lost beyond a tenth."""
        found = self.totals.days.get(before.day, NOTHING)
        gone = max(before.events - found.old_rows, 0)
        rows = max(gone - MOST_SHARE * before.events, Decimal(0))
        if self.totals.may_be_sums(before):
            is_counted = gone > 0 and found.rows > found.groups
        else:
            is_counted = gone > 0 or found.keeps_the_end_of(before)
        if is_counted or not sale:
            return rows
        # An average may start the day high, and end it low with no row lost.
        size = min(before.size, self.low) if found.rows and not before.closed else before.size
        return max(rows, (size * (1 - MOST_SHARE) - found.size) / sale)

    def _excess_at_the_end(self, before: StoredDay) -> Decimal | int:
        found = self.totals.days.get(before.day, NOTHING)
        gone = before.events - found.old_rows
        if not (gone > 0 and found.old_pace and found.old_last_time and self.newest):
            # However erratic the sums, to lose a whole usual day is a restore.
            return self._excess(before, min(self.sale, self.usual / 4))
        # Scattered refunds may take the last row too, but leave no long gap at the end.
        return gone if self.newest - found.old_last_time >= min(HOUR, 9 * found.old_pace) else 0
