"""A load reads only a share of a long history, and still loses nothing."""

from collections import Counter
from zoneinfo import ZoneInfo

import pytest

from etl.feeds.ledger import Day
from etl.feeds.table import census_plan, evidence
from etl.feeds.table.census import Census
from etl.feeds.table.viewlog import ViewLog
from tests.harness import CHROME, FIREFOX, IE8, at, day
from tests.segments import helpers as segments
from tests.usage.test_sources import PARTITIONED

TODAY = 500
INDEX = "create index on viewlog (viewtime); analyze viewlog"
KEY = "create index on viewlog (view_id)"
NO_ZONE = "alter table viewlog alter viewtime type timestamp using viewtime at time zone '{}'"


def spy_on_skipped_days(monkeypatch, is_forced=True):
    """The days that each load skips, as they come. A small table would always be read in full."""
    skipped, record = [], evidence.record

    def noting(connection, source_id, census, noted):
        skipped.append(census.skipped)
        record(connection, source_id, census, noted)

    monkeypatch.setattr(evidence, "record", noting)
    if is_forced:
        monkeypatch.setattr(ViewLog, "is_worth_skipping", lambda *_: True)
    return skipped


def log_days(app, first, last):
    """Twelve views a day, each by another user."""
    views = [
        (hour, at(number, f"{hour:02}:30"), CHROME if hour % 3 else FIREFOX)
        for number in range(first, last + 1)
        for hour in range(0, 24, 2)
    ]
    app.run(
        "insert into viewlog (user_id, viewtime, useragent) "
        "select * from unnest(%s::integer[], %s::timestamptz[], %s::text[])",
        *(map(list, zip(*views, strict=True)) if views else ([], [], [])),
    )
    app.logged += [view[1:] for view in views]


def evening(number):
    return at(number, "23:00")


@pytest.fixture
def skipped(project, app, monkeypatch):
    """Of a source with 500 days, which have been loaded."""
    project.source["user_column"] = False
    found = spy_on_skipped_days(monkeypatch)
    log_days(app, 1, TODAY)
    project.load(evening(TODAY))
    return found


def days_read(last_load, today, held=range(1, 1101), retention=None):
    ledger = {day(n): Day(day(n), 1, 1, at(n, "00:10"), True, hours=(1,)) for n in held}
    share = census_plan.plan(Census(at(today), ZoneInfo("UTC")), ledger, day(last_load), retention)
    return {n for n in held if not share or day(n) not in share.skipped}


@pytest.mark.parametrize("gap", [3, 7, 31, 179, 400])
def test_every_day_is_read_within_180_days_however_often_loads_come(gap):
    loads = [*range(1100, 1280, gap), 1280]

    read = set().union(*map(days_read, loads, loads[1:]))

    assert read == set(range(1, 1101))


def test_daily_load_of_three_years_reads_the_ends_and_a_few_days_between():
    read = days_read(1100, 1101)

    assert read >= {*range(1, 10), *range(1010, 1101)}
    assert len(read) <= 106


def test_days_are_read_as_they_near_retention_days():
    assert days_read(1100, 1101, retention=400) >= set(range(700, 710))


def test_clock_that_went_back_has_every_day_read():
    assert len(days_read(1100, 1099)) == 1100


def test_skipped_days_stay_as_they_were_and_stray_rows_are_still_seen(project, app, skipped):
    before = project.warehouse.run("select * from warehouse.days order by day")
    app.run("insert into viewlog (viewtime) values (null), ('-infinity'), ('infinity')")

    outcome = project.load(evening(TODAY))["app"]

    assert len(skipped[-1]) == 400
    assert project.warehouse.run("select * from warehouse.days order by day") == before
    assert [warning[:6] for warning in outcome.warnings] == ["1 row ", "2 rows"]
    assert (outcome.oldest_held, project.alerts()) == (at(1, "00:30"), [])


def back_date_unnoticed(app, number):
    """With a key of its own, lower than those that the sequence gives out, and no counters."""
    app.run(
        "insert into viewlog (view_id, viewtime, useragent) values (0, %s, %s)", at(number), IE8
    )
    app.logged.append((at(number), IE8))
    app.run("select pg_stat_reset()")


def test_back_dated_row_that_leaves_no_evidence_is_counted_in_its_turn(project, app, skipped):
    app.run(KEY)
    log_days(app, TODAY + 1, TODAY + 7)
    back_date_unnoticed(app, TODAY - 90)
    project.load(evening(TODAY + 7))
    assert skipped[-1]
    assert project.counts() == app.counts()

    old = min(skipped[-1] & {day(n) for n in range(200, 300)})
    back_date_unnoticed(app, (old - day(0)).days)
    project.load(evening(TODAY + 7))
    assert app.counts() - project.counts() == Counter({(old, IE8): 1})

    for today in range(TODAY + 37, TODAY + 188, 30):
        log_days(app, today - 29, today)
        project.load(evening(today))
    assert project.counts() == app.counts()
    assert Counter(project.states().values()) == {"partial": 1, "complete": 685, "open": 1}


def test_reconcile_finds_and_counts_a_back_dated_row_at_once(project, app, skipped):
    app.run(KEY)
    assert project.etl("load").code == 0
    back_date_unnoticed(app, 200)
    assert project.etl("load").code == 0
    assert day(200) in skipped[-1]

    check = project.etl("check", "--reconcile")
    assert (check.code, "--reconcile`" in check.out + check.err) == (1, True)
    assert project.etl("load", "--reconcile").code == 0
    assert project.counts() == app.counts()


@pytest.mark.parametrize(
    "change",
    [
        "delete from viewlog where user_id = 4",
        "delete from viewlog where viewtime < '2025-12-01'",
        "delete from viewlog where viewtime > '2025-12-01'",
        "truncate viewlog",
        "alter table viewlog rename to other",
    ],
    ids=["erasure", "first purge", "restore", "emptied", "moved"],
)
@pytest.mark.parametrize("retention", [None, 100])
def test_anything_but_new_traffic_has_every_day_read(project, app, skipped, change, retention):
    app.run(change)
    project.source.update({"table": "other"} if "other" in change else {})
    project.source.update({"retention_days": retention} if retention else {})

    project.load(evening(TODAY + 1))

    assert not skipped[-1]
    assert project.counts() == app.counts()


def test_backfill_is_counted_whole_as_soon_as_one_of_its_days_is_read(project, app, skipped):
    app.run(KEY)
    for number in range(150, 340):
        back_date_unnoticed(app, number)

    project.load(evening(TODAY + 1))

    assert project.counts() == app.counts()


def test_renamed_customer_has_its_name_on_every_day(project, app, skipped):
    segments.with_customers(project)
    app.run(KEY)
    app.run("update viewlog set customer = 'Acme' where user_id < 8")
    for _ in range(2):
        project.load(evening(TODAY))
    assert skipped[-1]
    assert segments.stored(project) == segments.in_source(project)

    app.run("update viewlog set customer = 'Apex' where customer = 'Acme'")
    project.load(evening(TODAY))
    assert segments.stored(project) == segments.in_source(project)


@pytest.mark.parametrize(
    ("shape", "settings", "is_skipping"),
    [
        ("analyze viewlog", {}, False),
        (INDEX, {}, True),
        (INDEX, {"query": "select viewtime, useragent from viewlog"}, True),
        (f"{NO_ZONE.format('America/Havana')}; {INDEX}", {"timezone": "America/Havana"}, True),
        (f"alter table viewlog alter viewtime type date; {INDEX}", {}, True),
        (f"{PARTITIONED}; {INDEX}", {"user_column": "user_id"}, True),
    ],
    ids=["no index", "index", "query", "no zone", "date", "partitioned"],
)
def test_days_are_skipped_only_where_an_index_makes_it_cheaper(
    project, app, monkeypatch, shape, settings, is_skipping
):
    skipped = spy_on_skipped_days(monkeypatch, is_forced=False)
    project.source.update({"user_column": False, **settings})
    app.run("set timezone = 'UTC'")
    log_days(app, 1, 1000)
    app.run(shape)
    project.load(evening(1000))

    for today in (1001, 1020):
        project.load(evening(today))
        assert bool(skipped[-1]) == is_skipping
    assert project.counts() == app.counts()
    assert project.warehouse.value("select sum(source_rows) from warehouse.days") == 12_000
