"""What a table's load cannot explain stays in sight, and ordinary use raises nothing."""

import pytest

from etl.feeds.silence import faded_after, is_silent
from etl.subjects.usage.blank_agents import DayViews, turned_blank
from tests.harness import CHROME, GOOGLEBOT, IE8, at, day
from tests.logs.helpers import append, lines
from tests.usage.test_deletions import ERASE, traffic

OFFICE = ([400] * 5 + [3, 0]) * 4


def kinds(project):
    return [alert["kind"] for alert in project.alerts()]


@pytest.mark.parametrize(("every", "retention_days"), [(1, None), (7, None), (7, 21)])
def test_weeks_of_ordinary_use_raise_no_alert(project, app, every, retention_days):
    if retention_days:
        project.source["retention_days"] = retention_days
    holidays = {21, 24, *range(31, 36)}
    for number in range(1, 43):
        if day(number).weekday() < 5 and number not in holidays:
            traffic(app, number, number, guests=4)
            app.log(at(number, "22:00"), None, 2)
        if number % 9 == 0:
            app.run(ERASE, 10 - number // 9)
        if number % 8 == 4:
            app.log(at(number - 1, "10:10"), IE8)
        app.purge(before=at(number - 21, "23:00"))
        app.run("update viewlog set useragent = null where viewtime < %s", at(number - 12))
        if number % every == 0:
            project.load(at(number, "23:50"))
            assert project.alerts() == [], number
    assert "missing" not in project.states().values()


def test_agents_that_turn_null_raise_an_alert_that_outlasts_idle_loads(project, app):
    traffic(app, 1, 3)
    project.load(at(3, "23:00"))
    app.log(at(4), None, 20)
    project.load(at(4, "23:00"))
    traffic(app, 5, 5)
    project.load(at(5, "23:00"))
    project.load(at(5, "23:10"))

    [alert] = project.alerts()
    assert (alert["kind"], alert["first_day"], alert["last_day"]) == (
        "blank_agents",
        day(4),
        day(4),
    )


@pytest.mark.parametrize(
    ("named", "blank", "turned"),
    [
        ([100] * 3 + [0] * 60, [2] * 3 + [100] * 60, list(range(4, 64))),
        ([100, 100, 50], [0, 0, 50], [3]),
        ([0, 0, 0], [100, 100, 100], [1, 2, 3]),
        ([0, 0, 100], [100, 100, 0], []),
        ([100, 100, 100], [0, 0, 300], []),
        ([100, 100, 100], [0, 0, 3000], []),
        ([100, 100, 1], [144, 144, 144], []),
        (OFFICE, [0] * 26 + [300, 300], []),
        (OFFICE + [0] * 5, [0] * 28 + [400] * 5, list(range(29, 34))),
    ],
    ids=[
        *("for good", "one server", "always", "anonymised past", "a scanner", "a flood"),
        *("health checks", "a scanner at the weekend", "an office"),
    ],
)
def test_blank_agents_are_judged_by_the_days_before(named, blank, turned):
    days = [
        DayViews(day(n), True, a + b, unnamed=b, blank=b)
        for n, (a, b) in enumerate(zip(named, blank, strict=True), 1)
    ]

    assert list(turned_blank(days)) == list(map(day, turned))


@pytest.mark.parametrize(
    ("named", "robots", "turned"),
    [
        ([400] * 28 + [0] * 60, [0] * 28 + [400] * 60, range(29, 89)),
        ([400] * 28 + [2] * 3, [2000] * 28 + [2150] * 3, range(29, 32)),
        (([400] * 5 + [80] * 2) * 4 + [0] * 7, [0] * 28 + [400] * 5 + [80] * 2, range(29, 36)),
        ([400] * 31, [50] * 28 + [40_000] * 3, []),
        ([400] * 28 + [0] * 3, [288] * 31, []),
        (OFFICE + [0] * 14, [50] * 28 + [400] * 14, []),
    ],
    ids=["a CDN", "among bots", "quiet weekends", "a flood", "a monitor", "a crawl on holiday"],
)
def test_robots_have_replaced_people_only_if_people_have_stopped(named, robots, turned):
    pairs = enumerate(zip(named, robots, strict=True), 1)
    days = [DayViews(day(n), True, a + b, robots=b) for n, (a, b) in pairs]

    assert list(turned_blank(days)) == list(map(day, turned))


@pytest.mark.parametrize("is_log", [False, True], ids=["table", "log"])
@pytest.mark.parametrize("constant", ["Amazon CloudFront", "undefined"])
def test_agents_that_turn_into_a_constant_raise_one_alert(project, app, constant, is_log):
    if is_log:
        project.settings["sources"] = {"www": {"paths": "access.log"}}
    for first, last, agent in ((1, 7, CHROME), (8, 8, constant), (9, 30, constant)):
        for number in range(first, last + 1):
            app.log(at(number), agent, 20)
            append(project.folder / "access.log", lines(number, 20, agent))
        project.load(at(last, "23:00"))

    [alert] = project.alerts()
    assert (alert["kind"], alert["first_day"]) == ("blank_agents", day(8))
    assert alert["last_day"] >= day(29)
    gate = project.etl("support", "has", "--min", "10")
    assert alert["message"] in gate.out + gate.err


def test_source_that_has_gone_quiet_says_so_until_it_has_rows_again(project, app):
    traffic(app, 1, 10)
    project.load(at(14, "03:00"))
    assert kinds(project) == []

    project.load(at(15, "03:00"))
    gate = project.etl("support", "has", "--min", "10")
    assert kinds(project) == ["no_rows"]
    assert "has none after 2025-03-10" in gate.out + gate.err

    app.log(at(16), CHROME)
    project.load(at(17, "03:00"))
    assert kinds(project) == []


def test_one_test_row_does_not_end_a_long_silence(project, app):
    traffic(app, 1, 10)
    app.log(at(31))

    for number in (32, 38, 80):
        project.load(at(number))
        [alert] = project.alerts()
        assert (alert["kind"], alert["first_day"]) == ("no_rows", day(10))


@pytest.mark.parametrize(("agent", "views"), [(CHROME, 2), (GOOGLEBOT, 30), (None, 30)])
def test_tester_or_monitor_does_not_hide_that_use_has_stopped(project, app, agent, views):
    traffic(app, 1, 10)
    for number in range(1, 29):
        app.log(at(number), agent, views)
    project.load(at(27, "23:00"))
    assert kinds(project) == []

    project.load(at(28, "23:00"))
    gate = project.etl("support", "has", "--min", "10")
    assert kinds(project) == ["no_rows"]
    assert "its usual use on every day after 2025-03-10" in gate.out + gate.err

    assert project.etl("alerts", "accept", project.alerts()[0]["id"]).code == 0
    project.load(at(29))
    assert kinds(project) == []
    project.load(at(33))
    assert kinds(project) == ["no_rows"]

    traffic(app, 34, 34)
    project.load(at(34, "23:00"))
    assert kinds(project) == []


def test_gate_says_how_old_an_archives_views_are(project, app):
    traffic(app, 1, 10)
    project.load(at(400))
    gate = ("support", "has", "--min", "10")

    assert kinds(project) == []
    assert "Out of date: the latest views are of 2025-03-10" in project.etl(*gate).err
    assert "Out of date" not in project.etl(*gate, "--to", day(10)).err


def test_logs_that_have_gone_quiet_say_so(project):
    (project.folder / "access.log").write_bytes(b"".join(lines(n, 5) for n in range(1, 11)))
    project.settings["sources"] = {"www": {"paths": "access.log"}}

    project.load(at(15))

    assert kinds(project) == ["no_rows"]


@pytest.mark.parametrize(
    ("busy", "first_alert"),
    [
        (range(1, 29), 33),
        ([n for n in range(3, 29) if day(n).weekday() < 5], 46),
        ([n for n in range(1, 29) if day(n).weekday() < 6], 38),
        (range(1, 29, 3), None),
        (range(26, 29), None),
        ([*range(-50, 8), 28], 33),
        ([*range(-20, 19), 27, 28], 33),
        ([*range(-20, -10), 7, 14, 21, 28], 33),
        ([20, 21, 24, 25, 26, 27, 28], 46),
    ],
    ids=[
        *("daily", "working days", "six days", "sparse", "young"),
        *("one day after an outage", "two days after one", "weekly test rows", "young office"),
    ],
)
def test_silence_is_judged_by_the_sources_own_week(busy, first_alert):
    days = dict.fromkeys(map(day, busy), 100)

    assert next((n for n in range(29, 99) if is_silent(days, day(n))), None) == first_alert


def test_office_with_the_odd_weekend_visitor_may_still_close_for_two_weeks():
    rows = {day(n): count for n, count in enumerate(([400] * 5 + [3, 2]) * 4, 1)}

    assert next(n for n in range(29, 99) if is_silent(rows, day(n))) == 46


@pytest.mark.parametrize(
    ("use", "last_busy"),
    [
        ([400] * 60 + [2] * 200, 60),
        (OFFICE + [5] * 21, 26),
        (OFFICE + [5] * 14, None),
        ([400] * 30 + [40_000] * 7 + [400] * 30, None),
        ([round(4000 * 0.98**n) for n in range(250)], None),
        ([3] * 30 + [0] * 30, None),
        ([400, 1, 1] * 20 + [1] * 30, None),
    ],
    ids=["tester", "office", "holiday", "a week's fame", "slow decline", "tiny", "irregular"],
)
def test_use_has_faded_once_it_stays_at_a_tenth_for_longer_than_any_holiday(use, last_busy):
    found = faded_after({day(n): views for n, views in enumerate(use, 1)}, day(len(use) + 1))

    assert found == (last_busy and day(last_busy))


def test_many_rows_without_a_time_raise_an_alert_while_they_last(project, app):
    traffic(app, 1, 2)
    app.run("insert into viewlog (useragent) select 'x' from generate_series(1, 100)")
    project.load(at(2, "23:00"))
    assert kinds(project) == ["undated_rows"]

    app.run("delete from viewlog where viewtime is null")
    project.load(at(2, "23:00"))
    assert kinds(project) == []
