"""The alert for days whose stored figures a load has kept although the source's differ."""

from collections.abc import Collection, Iterator
from datetime import date
from decimal import Decimal
from itertools import groupby
from shlex import quote
from typing import Any

from sqlalchemy import Row

from etl.db import sql
from etl.feeds import alerts
from etl.feeds.table import states
from etl.subjects.metrics import NAME
from etl.subjects.metrics.comparison import MetricComparison
from etl.words import counted, printable

KIND = "figures_differ"
MOST_SHOWN = 3
LONGEST_LABEL = 40


def update_alert(comparison: MetricComparison, source_id: int) -> None:
    connection, name, found = comparison.work.connection, comparison.name, []
    if disputed := {day for day, each in comparison.plan.days.items() if each.disputed}:
        earlier = alerts.of_source(connection, NAME, name, [KIND])
        accepted = [span for each in earlier if each.accepted_at for span in each.days]
        days = {day for day in disputed if not any(day in span for span in accepted)} or disputed
        values = {"days": [*days], "additive": comparison.additive, "most": MOST_SHOWN}
        rows = sql.run(connection, "metrics/disputes", source_id=source_id, **values)
        message = (
            "The source has lost or changed rows, as a purge, a restore or a refund would, and the "
            f"stored figures stay. {' '.join(map(_both_figures, rows))} "
            f"`etl report metric-revisions {_choice(name, days)}` lists all."
        )
        found.append(alerts.Alert(KIND, message, " ".join(_remedies(comparison, days)), disputed))
    alerts.replace(connection, NAME, name, [KIND], found)


def _remedies(comparison: MetricComparison, days: Collection[date]) -> Iterator[str]:
    name, plan, census = comparison.name, comparison.plan, comparison.totals.census
    # No reload may span kept days that were accepted, or that may have another cause.
    runs = groupby(sorted({*plan.kept, *days}), lambda day: (day in days, plan.days[day].frozen))
    reloads = [f"`etl reload --metric {_choice(name, [*run])}`" for key, run in runs if key[0]]
    yield "If the stored figures are right, as after a restore or a purge, accept this alert."
    yield f"If the source's are, as after a refund, take them with {' and '.join(reloads)}."
    setting = f"retention_days under [metrics.{name}] to how long every row is kept"
    if comparison.retention_days:
        if min(days) <= states.oldest_day(census):
            yield f"If a purge comes sooner than {comparison.retention_days} days, lower {setting}."
    elif not all(plan.days[day].frozen for day in days):
        yield f"Or set {setting}, so that each load can tell a refund from a purge."


def _choice(name: str, days: Collection[date]) -> str:
    return f"{quote(name)} --from {min(days)} --to {max(days)}"


def _both_figures(row: Row[Any]) -> str:
    unit = printable(", ".join(str(part)[:LONGEST_LABEL] for part in row.unit.values()))
    return (
        f"{row.day}{f' ({unit})' if unit else ''}: {_figures(row.stored_events, row.stored_total)} "
        f"stored, {_figures(row.source_events, row.source_total)} in the source."
    )


def _figures(events: int, total: Decimal | None) -> str:
    amount = f" totalling {total:,f}" if events and total is not None else ""
    return f"{counted(events, 'event')}{amount}"
