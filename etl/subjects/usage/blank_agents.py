"""Raise an alert for the days on which other agents have replaced those of people's browsers.

They may be NULL, a placeholder such as `undefined`, or the name of a proxy.
"""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from itertools import starmap
from statistics import median
from typing import NamedTuple

from sqlalchemy import Connection

from etl.db import sql
from etl.feeds import alerts
from etl.feeds.alerts import Alert
from etl.feeds.ledger import Ledger
from etl.feeds.silence import FALL, LONGEST_SILENCE
from etl.subjects.usage import NAME

KIND = "blank_agents"
DAYS_COMPARED = 28
FEWEST_VIEWS = 10
GROWTH, NEARLY_ALL, REPLACED = 3, 0.9, 0.25


class DayViews(NamedTuple):
    day: date
    closed: bool
    views: int
    robots: int = 0
    # The views of unknown browsers, and those of them that have no agent at all.
    unnamed: int = 0
    blank: int = 0

    @property
    def named(self) -> int:
        """The views by people in known browsers."""
        return self.views - self.robots - self.unnamed


def update_alert(
    connection: Connection, name: str, source_id: int, ledger: Ledger, changed: Collection[date]
) -> dict[date, int]:
    """Judge the changed days, which must be rolled up, and return each day's views by people."""
    first = min(changed, default=max(ledger, default=date.min))
    recent = [day for day in ledger if first - day < LONGEST_SILENCE]
    rows = sql.run(connection, "usage/views_by_kind", source_id=source_id, days=recent)
    days = list(starmap(DayViews, rows))
    found = set(turned_blank(days))
    if changed:
        # New rows close the day before them, which may have gained none itself.
        before = [each.day for each in days if each.views and each.day < first]
        judged = {*changed, *before[-1:]}
        alerts.clear(connection, NAME, name, [KIND], judged - found)
        if new := found & judged:
            message = "Many views have no agent, or not a browser's, so their browsers are unknown."
            remedy = (
                "Check that the agent is still recorded, where agent_column or the log's format "
                "says, and that any CDN or proxy forwards it; "
                "if a table has them again, `etl reload` counts those days anew."
            )
            alerts.add(connection, NAME, name, Alert(KIND, message, remedy, new))
    return {each.day: each.views if each.day in found else each.named for each in days}


def turned_blank(days: Sequence[DayViews]) -> Iterator[date]:
    """The days on which known browsers have given way, compared with the ordinary days before.

    Health checks, scanners and crawlers are ordinary, so there is no fixed limit.
    """
    ordinary: list[DayViews] = []
    has_agents = any(each.blank < NEARLY_ALL * each.views for each in days)
    for each in days:
        recent = ordinary[-DAYS_COMPARED:]
        if is_known := any(earlier.views for earlier in recent):
            has_turned = _by_unnamed(each, recent) or _by_robots(each, recent)
        else:
            # A table's oldest days may have been anonymised.
            has_turned = not has_agents and each.blank >= FEWEST_VIEWS
        if has_turned:
            yield each.day
        elif is_known or each.blank < NEARLY_ALL * each.views:
            ordinary.append(each)


def _by_unnamed(day: DayViews, recent: Sequence[DayViews]) -> bool:
    """Whether unknown browsers have multiplied, and taken the place of some known ones."""
    usual = [each for each in recent if each.views]
    named, unnamed = median(each.named for each in usual), median(each.unnamed for each in usual)
    has_grown = day.unnamed > GROWTH * unnamed and day.unnamed >= FEWEST_VIEWS
    is_enough = day.closed and day.unnamed - unnamed > REPLACED * named
    # A weekend has fewer people, whatever scanner comes.
    alike = median([each.named for each in recent if (day.day - each.day).days % 7 == 0] or [named])
    has_fallen = alike >= FEWEST_VIEWS and alike - day.named > REPLACED * alike
    return has_grown and has_fallen and (is_enough or day.unnamed >= NEARLY_ALL * day.views)


def _by_robots(day: DayViews, usual: Sequence[DayViews]) -> bool:
    """Whether robots have taken the place of nearly all known browsers.

    Crawlers also come in floods on weekends and holidays, so the measure is a week's quietest day.
    """
    quiet = sorted(each.named for each in usual)[len(usual) // 8]
    has_stopped = day.closed and quiet >= FEWEST_VIEWS and day.named * FALL <= quiet
    return has_stopped and day.robots - median(each.robots for each in usual) > REPLACED * quiet
