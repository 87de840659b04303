"""The one pass of a first load gives what a census and a recount would."""

from collections import Counter
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from etl.feeds.calendar import HOUR, TICK, start_of
from etl.feeds.table import slices, time_bins
from etl.feeds.table.viewlog import open_view_log
from etl.subjects.usage import first_count
from tests.harness import CHROME, FIREFOX, IE8, at, day

NOW = at(40, "10:20")


@pytest.mark.parametrize("has_date_bin", [True, False], ids=["date_bin", "before PostgreSQL 14"])
@pytest.mark.parametrize("zone", ["Europe/Madrid", "Asia/Kathmandu", "Australia/Lord_Howe"])
def test_census_and_counts_equal_a_count_in_python(project, app, monkeypatch, zone, has_date_bin):
    monkeypatch.setattr(slices, "PAGES_IN_A_SLICE", 1)
    if not has_date_bin:
        monkeypatch.setattr(time_bins, "FIRST_WITH_DATE_BIN", float("inf"))
    project.settings["timezone"], zone = zone, ZoneInfo(zone)
    # Clocks change on days 30 and 37. The first two days are older than any that are listed.
    for number in (37, -9000, 30, -2000, 31, 38):
        midnight = start_of(day(number), zone)
        for minutes in (0, 14, 15, 59, 60, 200):
            app.log(midnight + timedelta(minutes=minutes), CHROME, 20)
        app.log(midnight - TICK, None, 3)
    app.log(NOW, FIREFOX)
    expected = app.counts(zone.key)
    hours = Counter(
        (local := when.astimezone(zone).date(), (when - start_of(local, zone)) // HOUR)
        for when, _ in app.logged
    )
    for unusable in (NOW + TICK, "infinity", None, "-infinity", "0001-01-01"):
        app.log(unusable, IE8)

    with open_view_log("app", project.read_settings().sources["app"], NOW) as log:
        assert first_count.is_possible(log)
        census = log.census(zone, {})
    warnings = project.load(NOW)["app"].warnings

    assert project.counts() == expected
    assert warnings == list(census.warnings())
    assert (census.future_rows, census.undated_rows) == (2, 3)
    query = "select day, last_time, checksum, hours from warehouse.days where events > 0"
    stored = {when: rest for when, *rest in project.warehouse.run(query)}
    assert stored == {
        when: [held.last_time, held.checksum, list(held.hours)]
        for when, held in census.days.items()
    }
    assert hours == Counter(
        {(when, hour): rows for when in stored for hour, rows in enumerate(stored[when][2])}
    )


@pytest.mark.parametrize(("first", "last", "views"), [(2, 3, 12), (50, 60, 0)])
def test_agents_of_days_outside_the_bounds_are_not_stored(project, app, first, last, views):
    app.log_days(1, 4)
    app.log(at(1), IE8)
    app.log(at(4), IE8)
    project.source.update(first_day=str(day(first)), last_day=str(day(last)))

    project.load(NOW)

    assert project.counts().total() == views
    assert (IE8,) not in project.warehouse.run("select ua_string from warehouse.useragents")
