"""The checks that follow the storing of any source's counts: overlap, blank agents and silence."""

import shlex
from collections.abc import Collection, Mapping
from datetime import date

from etl.config.sources import DaysCounted
from etl.feeds import alerts, ledger, silence, sources
from etl.feeds.alerts import Alert
from etl.subjects.subject import Work
from etl.subjects.usage import NAME, blank_agents, overlap


def check_stored_counts(
    work: Work,
    name: str,
    bounds: DaysCounted,
    added: Mapping[date, int],
    today: date | None,
    relatives: Collection[str] = (),
) -> None:
    """Refuse an overlap, and update the alerts. `today` is None if no more loads are expected."""
    connection = work.connection
    overlap.verify(work, name, added, relatives)
    source_id = sources.require(connection, NAME, name).id
    sources.spend_confirmation(connection, source_id)
    stored = ledger.read(connection, source_id)
    use = blank_agents.update_alert(connection, name, source_id, stored, added)
    if today:
        expected = stored if today <= bounds.last_day else {}
        silence.update_alert(connection, NAME, name, expected, today, use=use)
    others = [day for day in stored if not bounds.counts(day)]
    if empty := [day for day in others if not stored[day].events]:
        ledger.forget(connection, source_id, empty)
    outside = Alert(
        "outside_days",
        "These days are outside the source's first_day and last_day, but were stored before.",
        f"`etl reload --source {shlex.quote(name)}` with those days drops their views.",
        [day for day in others if stored[day].events],
    )
    alerts.replace(connection, NAME, name, [outside.kind], [outside] if outside.days else [])
