"""What a DBA may do to a table that keeps years of rows, whose loads skip most of its days."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from etl.errors import EtlError
from etl.feeds.table import counters
from etl.feeds.table.increasing_key import IncreasingKey
from etl.feeds.table.viewlog import ViewLog, open_view_log
from tests.faults.helpers import holding
from tests.harness import IE8, at, day
from tests.operations.test_status import state
from tests.usage.test_census_plan import KEY, evening, log_days, spy_on_skipped_days


@pytest.fixture
def skipped(project, app, monkeypatch):
    """Of a source with 400 days, which have yet to be loaded."""
    project.source["user_column"] = False
    log_days(app, 1, 400)
    return spy_on_skipped_days(monkeypatch)


def load_weekly(project, first, last, purges):
    """`purges` has the oldest day that is kept, by the day of the load before which it runs."""
    for today in range(first, last + 1, 7):
        log_days(project.app, today - 6, today)
        if today in purges:
            project.app.purge(at(purges[today], "00:00"))
        project.load(evening(today))


def back_date(app, days):
    for number in days:
        app.log(at(number, "12:10"), IE8)


IDENTITY = """alter table viewlog alter view_id drop default;
alter table viewlog alter view_id add generated always as identity (start 10000),
add primary key (view_id)"""
VIEW = "alter table viewlog rename to t; create view viewlog as select * from t"
SHAPES = {
    "no key": ("select", {}),
    "serial": (KEY, {}),
    "identity": (IDENTITY, {}),
    "cached sequence": (f"{KEY}; alter sequence viewlog_view_id_seq cache 20", {}),
    "where": (KEY, {"where": "data_type is null"}),
    "view": (VIEW, {}),
    "query": ("select", {"query": "select viewtime, useragent from viewlog"}),
    "retention": ("select", {"retention_days": 1000}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_first_purge_takes_no_back_dated_row(project, app, skipped, shape):
    app.run(SHAPES[shape][0])
    project.source.update(SHAPES[shape][1])
    project.load(evening(400))
    load_weekly(project, 407, 407, {})
    back_date(app, [200])

    load_weekly(project, 414, 421, {})
    assert project.counts() == app.counts()
    load_weekly(project, 428, 428, {428: 300})

    assert [bool(days) for days in skipped] == [False, True, False, True, False]
    assert project.counts() == app.counts()


def test_backfill_with_old_keys_of_its_own_counts_at_the_next_load(project, app, skipped):
    app.run(KEY)
    project.load(evening(400))
    app.run("select setval('viewlog_view_id_seq', 100000)")
    load_weekly(project, 407, 407, {})
    app.run("select setval('viewlog_view_id_seq', 50000)")
    back_date(app, [200] * 20)
    app.run("select setval('viewlog_view_id_seq', 200000)")

    load_weekly(project, 414, 421, {})

    assert [bool(days) for days in skipped] == [False, True, False, True]
    assert project.counts() == app.counts()


@pytest.mark.parametrize("shape", ["no key", "serial"])
def test_nightly_purge_lets_every_load_skip(project, app, skipped, shape):
    app.run(SHAPES[shape][0])
    project.load(evening(400))

    for today in (401, 402):
        log_days(app, today, today)
        app.run("update viewlog set user_id = null where viewtime < %s", at(today - 30))
        app.purge(at(today - 399, "03:00"))
        project.load(evening(today))

    assert all(len(days) > 280 for days in skipped[1:])
    assert project.counts() == app.counts()


@pytest.mark.parametrize(
    "doubt",
    [
        "begin; insert into viewlog default values; rollback",
        "select pg_stat_reset_single_table_counters('viewlog'::regclass)",
        "vacuum full viewlog",
        "delete from viewlog where view_id = 2400",
    ],
    ids=["rollback", "reset", "rewrite", "old row deleted"],
)
def test_counters_that_do_not_add_up_have_every_day_read_once(project, app, skipped, doubt):
    project.load(evening(400))
    app.run(doubt)

    load_weekly(project, 407, 414, {})

    assert [bool(days) for days in skipped] == [False, False, True]


@pytest.mark.parametrize(
    "change",
    [
        "alter database {} set track_counts = off",
        "alter table viewlog rename to t; create materialized view viewlog as select * from t",
    ],
)
def test_source_with_no_evidence_is_read_in_full(project, app, skipped, change):
    app.run(change.format(app.name))
    project.source["retention_days"] = 1000

    for _ in range(2):
        project.load(evening(400))

    assert not any(skipped)


@pytest.mark.parametrize(("seconds_ago", "is_held_back"), [(5, False), (600, True)])
def test_lag_of_the_counters_hides_no_back_dated_row_from_a_first_purge(
    project, app, skipped, monkeypatch, seconds_ago, is_held_back
):
    monkeypatch.setattr(counters, "LONGEST_LAG", 11)
    project.load(evening(400))
    log_days(app, 401, 401)
    back_date(app, [200])
    app.publish_statistics()
    with app.connect() as busy:
        # A session reports at most once a second, and never while it is in a transaction.
        busy.execute("select pg_stat_force_next_flush()")
        time = evening(401) - timedelta(seconds=seconds_ago)
        insert = f"insert into viewlog (viewtime) values ('{time}')"
        busy.execute(f"{insert}; commit; begin" if is_held_back else insert)
        app.logged.append((time, None))
        project.load(evening(401))
        busy.execute("select pg_stat_force_next_flush(); commit")

    load_weekly(project, 408, 408, {408: 300})

    assert (project.counts(), project.alerts()) == (app.counts(), [])
    assert [number for number, state in project.states().items() if state == "partial"] == [1]


@pytest.mark.parametrize("shape", ["no key", "serial"])
def test_backfill_that_commits_several_loads_later_is_counted(project, app, skipped, shape):
    app.run(SHAPES[shape][0])
    project.load(evening(400))
    with holding(app, "select pg_stat_force_next_flush()") as slow:
        app.log(at(200), IE8, connection=slow)
        for minute in (10, 20, 30):
            app.log(at(400, f"23:{minute}"))
            project.load(at(400, f"23:{minute}"))
        slow.commit()

    load_weekly(project, 407, 407, {})

    assert all(skipped[1:4]) == (shape == "serial")
    assert project.counts() == app.counts()


@pytest.mark.parametrize("columns", ["viewtime, useragent", "view_id, viewtime, useragent"])
def test_role_with_column_grants_skips_days_and_loses_no_row(project, app, skipped, columns):
    role, project.source["url"] = project.new_role(app)
    app.run(f"{KEY}; grant select ({columns}) on viewlog to {role}")
    project.load(evening(400))
    load_weekly(project, 407, 407, {})
    back_date(app, [200])

    load_weekly(project, 414, 414, {})

    assert skipped[1]
    assert project.counts() == app.counts()


@pytest.mark.parametrize(("user_column", "is_stored"), [("user_id", True), ("VIEW_ID", False)])
def test_key_that_is_the_users_id_stays_in_the_source(project, app, user_column, is_stored):
    app.run(f"{KEY}; alter sequence viewlog_view_id_seq restart 918273645")
    app.log(at(1))
    project.source["user_column"] = user_column

    project.load(at(2))

    noted = project.warehouse.value("select last_census::text from warehouse.sources")
    assert ("918273645" in noted) == is_stored


MONTHS = """
alter table viewlog rename to flat;
create table viewlog (like flat including defaults) partition by range (viewtime);
do $$ begin for month in 0..47 loop execute format(
    'create table viewlog_%s partition of viewlog for values from (%L) to (%L)', month,
    timestamptz '2025-03-01Z' + month * interval '1 month',
    timestamptz '2025-04-01Z' + month * interval '1 month');
end loop; end $$;
insert into viewlog select * from flat; analyze viewlog"""


def test_rows_back_dated_into_partitions_without_an_index_count_once(project, app, monkeypatch):
    skipped = spy_on_skipped_days(monkeypatch, is_forced=False)
    app.run("set timezone = 'UTC'")
    log_days(app, 1, 1000)
    app.run(MONTHS)
    project.load(evening(1000))

    for today, last in ((1003, 1000), (1010, 1003), (1070, 1010), (1071, 1070)):
        log_days(app, last + 1, today)
        back_date(app, [last - 89, last - 2, last - 400])
        project.load(evening(today))
        assert project.counts() == app.counts()
    log_days(app, 1072, 1078)
    app.run("drop table viewlog_47")
    project.load(evening(1078))

    assert skipped[-1]
    assert project.counts() == app.counts()
    states = project.states()
    assert {states[number] for number in range(2, 1078)} == {"complete"}
    assert project.alerts() == []


@pytest.mark.parametrize(
    ("change", "oldest", "censuses"),
    [
        ("select", 1, [False]),
        ("delete from viewlog where viewtime < '2025-03-03Z'", 3, [False]),
        ("delete from viewlog where viewtime < '2025-12-01Z'", 276, [False, True]),
        ("delete from viewlog where viewtime < '2025-12-01Z' and view_id > 1", 276, [False, True]),
        ("delete from viewlog where viewtime > '2025-12-01Z'", 1, [False, True]),
    ],
    ids=["nothing", "daily purge", "large purge", "a survivor", "restore"],
)
def test_status_reads_only_the_ends_while_it_finds_them_there(
    project, app, skipped, monkeypatch, change, oldest, censuses
):
    project.load(evening(400))
    app.run(change)
    are_full, census = [], ViewLog.census

    def noting(log, zone, ledger, skipped=()):
        are_full.append(len(skipped) < 380)
        return census(log, zone, ledger, skipped)

    monkeypatch.setattr(ViewLog, "census", noting)

    assert state(project, evening(402))["oldest_held"] == at(oldest, "00:30")
    assert are_full == censuses


def test_old_deletion_that_is_found_loads_later_is_no_move(project, app, skipped):
    app.run(KEY)
    project.load(evening(400))
    app.run("delete from viewlog where view_id = 2400")
    load_weekly(project, 407, 407, {})
    app.run("update viewlog set user_id = null where view_id = 1")
    back_date(app, [200, 200, 200, 399])
    app.run("delete from viewlog where view_id = 4000")

    load_weekly(project, 414, 414, {})

    assert [bool(days) for days in skipped] == [False, True, False]
    assert project.counts() <= app.counts()


def test_erasure_after_a_back_dated_row_costs_no_count(project, app, skipped):
    project.load(evening(400))
    back_date(app, [200, 200, 200])
    load_weekly(project, 407, 407, {})
    app.run("delete from viewlog where user_id = 4")

    load_weekly(project, 414, 414, {})

    assert project.counts() == app.counts()
    assert [number for number, state in project.states().items() if state == "partial"] == [1]


@pytest.mark.parametrize("shape", ["no key", "serial"])
def test_row_that_moves_out_of_a_skipped_day_is_refused(project, app, skipped, shape):
    app.run(SHAPES[shape][0])
    project.load(evening(400))
    app.run("update viewlog set viewtime = %s where view_id = 2400", at(401))

    with pytest.raises(EtlError, match="move forward"):
        project.load(evening(401))


@pytest.mark.parametrize(
    "before",
    ["select", "begin; delete from viewlog where view_id < 3000; rollback"],
    ids=["at once", "after a trial"],
)
def test_first_purge_of_known_rows_leaves_skipped_days_complete(project, app, skipped, before):
    project.load(evening(400))
    load_weekly(project, 407, 407, {})
    app.run(before)

    load_weekly(project, 414, 414, {414: 300})

    assert skipped[1] and project.alerts() == []
    assert [number for number, state in project.states().items() if state == "partial"] == [1]


def test_highest_key_is_found_without_reading_old_partitions(project, app):
    app.run("set timezone = 'UTC'")
    log_days(app, 1, 1000)
    app.run(f"{MONTHS}; alter table viewlog add primary key (view_id, viewtime); analyze viewlog")
    rows_read = "select sum(pg_stat_get_xact_tuples_returned(oid)) from pg_class where relname ~ %s"

    with open_view_log("app", project.read_settings().sources["app"]) as log:
        assert IncreasingKey.of(log, ZoneInfo("UTC")).highest_on(day(1000)) == 12_000
        assert log.connection.exec_driver_sql(rows_read, ("^viewlog",)).scalar_one() < 2_000
