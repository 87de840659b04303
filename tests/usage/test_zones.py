"""Days are cut in the warehouse's zone, and in no other."""

from datetime import UTC, date, datetime, timedelta

import pytest

from etl.feeds.table import snapshot
from tests.harness import CHROME, at, day


def log_hours(app, start, hours):
    for hour in range(hours):
        app.log(start + timedelta(hours=hour))


@pytest.mark.parametrize(
    ("zone", "when", "hours"),
    [
        ("Europe/Madrid", date(2025, 3, 30), 23),
        ("Europe/Madrid", date(2025, 10, 26), 25),
        ("America/Santiago", date(2025, 9, 7), 23),
        ("America/Havana", date(2025, 11, 2), 25),
        ("Asia/Kathmandu", date(2025, 6, 1), 24),
    ],
)
def test_short_and_long_days(project, app, zone, when, hours):
    project.settings["timezone"] = zone
    noon = datetime(when.year, when.month, when.day, 12, 20, tzinfo=UTC)
    log_hours(app, noon - timedelta(days=1), 24)
    project.load(noon)
    log_hours(app, noon, 30)
    project.load(noon + timedelta(days=300))

    assert project.counts() == app.counts(zone)
    assert project.counts()[when, CHROME] == hours


def test_no_session_server_or_machine_zone_has_a_say(project, app):
    project.settings["timezone"] = "America/Los_Angeles"
    log_hours(app, at(1), 72)
    for database, zone in ((app, "Asia/Tokyo"), (project.warehouse, "Pacific/Apia")):
        database.run(f"alter database {database.name} set timezone = '{zone}'")
        database.run(f"alter database {database.name} set datestyle = 'German'")

    process = project.start("load", env={"TZ": "Pacific/Kiritimati", "PGTZ": "Asia/Kolkata"})
    out, err = process.communicate()

    assert process.returncode == 0, err
    assert "Days are cut in America/Los_Angeles" in out
    assert project.counts() == app.counts("America/Los_Angeles")


def test_times_without_a_zone_are_read_in_the_sources(project, app):
    log_hours(app, at(1), 72)
    app.run("alter table viewlog alter viewtime type timestamp using viewtime at time zone 'JST'")
    project.settings["timezone"] = "America/New_York"

    refused = project.etl("load")
    project.source["timezone"] = "Asia/Tokyo"
    project.load()

    assert refused.code == 2
    assert "times without a zone" in refused.err
    assert project.counts() == app.counts("America/New_York")


def test_dates_are_the_same_day_in_every_zone(project, app):
    app.log_days(1, 3)
    app.run("alter table viewlog alter viewtime type date using viewtime at time zone 'UTC'")
    project.settings["timezone"] = "Pacific/Honolulu"

    project.load()

    assert project.counts() == app.counts()


def test_changing_the_zone_is_refused_with_the_reason(project, app):
    app.log_days(1, 3)
    project.load()
    app.log_days(4, 4)
    project.settings["timezone"] = "Asia/Tokyo"

    refused = project.etl("load")

    assert refused.code == 2
    assert "stored days were cut in UTC" in refused.err
    assert "etl reload --timezone Asia/Tokyo" in refused.err
    assert max(project.states()) == 3


def test_zone_is_free_until_a_day_is_stored(project, app):
    project.load()
    project.settings["timezone"] = "Asia/Tokyo"
    app.log_days(1, 2)

    project.load()

    assert project.counts() == app.counts("Asia/Tokyo")


def test_reload_changes_the_zone_while_the_source_holds_every_day(project, app):
    app.log_days(1, 3)
    project.load()
    project.settings["timezone"] = "Asia/Tokyo"

    assert project.etl("reload", "--timezone", "asia/tokyo").code == 0
    assert project.counts() == app.counts("Asia/Tokyo")
    app.log_days(4, 4)
    project.load()
    assert project.counts() == app.counts("Asia/Tokyo")


@pytest.mark.parametrize(
    "damage", ["delete from viewlog where view_id = 1", "update viewlog set useragent = null"]
)
def test_zone_stays_if_changing_it_would_lose_a_view(project, app, damage):
    app.log_days(1, 3)
    project.load()
    app.run(damage)

    refused = project.etl("reload", "--timezone", "Asia/Tokyo")

    assert refused.code == 1
    assert "no longer holds" in refused.err
    assert str(day(1)) in refused.err
    assert project.counts() == app.counts()
    assert project.warehouse.value("select timezone from report.warehouse") == "UTC"


def test_clock_in_the_repeated_hour_hides_no_row(project, app, monkeypatch):
    project.source["timezone"] = "America/New_York"
    monkeypatch.setattr(snapshot, "CLOCK", "select timestamptz '2025-11-02 06:30Z'")
    app.log(datetime(2025, 11, 2, 6, 15, tzinfo=UTC))

    project.load()

    assert project.counts() == app.counts()
