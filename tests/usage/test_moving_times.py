"""Sessions are refused at their second load, however rare; a purge beside new traffic is not."""

import random
import time
from datetime import timedelta

import pytest

from etl.errors import EtlError
from etl.feeds.table import counters
from tests.harness import CHROME, IE8, at, day
from tests.usage.test_census_plan import KEY
from tests.usage.test_deletions import traffic, with_state
from tests.usage.test_overlap import insert

AGENTS = [CHROME.replace("141", str(version)) for version in range(129, 141)]


def visitors(chance, after, until, each_day):
    """(time, agent) of those who come between the 03:00 loads of these days."""
    start, seconds = at(after, "03:00"), (until - after) * 86_400
    return [
        (start + timedelta(seconds=chance.uniform(0, seconds)), chance.choice(AGENTS))
        for _ in range((until - after) * each_day)
    ]


@pytest.fixture
def no_counters(monkeypatch):
    """As on a standby."""
    monkeypatch.setattr(counters, "read", lambda *_: None)


@pytest.mark.usefixtures("no_counters")
@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize(("returning", "new_each_day"), [(0.8, 0), (0.5, 20), (0.25, 200)])
def test_many_sessions_are_refused_even_with_no_evidence(
    project, app, every, returning, new_each_day
):
    chance = random.Random(1)
    project.source["user_column"] = False
    insert(app, [(1, *each) for each in visitors(chance, 1, 21, 80)])
    project.load(at(21, "03:00"))
    app.run("select setseed(0)")
    app.run(
        "update viewlog set viewtime = %s + random() * %s "
        "where random() < %s * 0.93 ^ (%s::date - viewtime::date)",
        *(at(21, "03:00"), timedelta(days=every), returning, at(21)),
    )
    insert(app, [(1, *each) for each in visitors(chance, 21, 21 + every, new_each_day)])

    with pytest.raises(EtlError, match="move forward"):
        project.load(at(21 + every, "03:00"))

    assert project.counts().total() == 1600


@pytest.mark.usefixtures("no_counters")
@pytest.mark.parametrize(
    ("every", "guests", "days_kept"),
    [(1, 0.9, 3), (7, 0.5, 3), (7, 0.9, 10), (1, 1, 10), (7, 1, 10), (7, 1, 3)],
)
def test_purge_beside_as_much_new_traffic_is_not_refused(project, app, every, guests, days_kept):
    chance, loads = random.Random(1), [15 + number * every for number in range(3)]
    project.source["user_column"] = False
    app.log(at(-400))
    for previous, number in zip([1, *loads], loads, strict=False):
        rows = visitors(chance, previous, number, 400)
        insert(app, [(None if chance.random() < guests else 1, *each) for each in rows])
        purge = "delete from viewlog where user_id is null and viewtime < %s"
        app.run(purge, at(number - days_kept, "03:00"))

        project.load(at(number, "03:00"))

    assert project.counts() <= app.counts()


BY_DAY = """alter table viewlog rename to flat;
create table viewlog (like flat including defaults) partition by range (viewtime);
create table first partition of viewlog for values from (minvalue) to ('2025-03-02Z');
create table early partition of viewlog for values from ('2025-03-02Z') to ('2025-03-06Z');
create table late partition of viewlog default"""
SHAPES = {
    "no key": ("select", {}),
    "serial": (KEY, {}),
    "serial alone": (KEY, {}),
    "where": ("select", {"where": "data_type is null"}),
    "view": ("alter table viewlog rename to t; create view viewlog as select * from t", {}),
    "query": ("select", {"query": "select viewtime, useragent from viewlog"}),
    "partitioned": (f"{BY_DAY}; {KEY}", {}),
}
ANONYMISE = "update viewlog set useragent = null, user_id = null where viewtime < '2025-03-03Z'"


@pytest.fixture(params=SHAPES)
def shape(request, project, app):
    """Five days, which have been loaded."""
    statement, settings = SHAPES[request.param]
    if "alone" in request.param:
        request.getfixturevalue("no_counters")
    app.run(statement)
    project.source.update({"user_column": False, **settings})
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    return request.param


def assert_refused(project, now):
    counted = project.counts()
    with pytest.raises(EtlError, match="move forward"):
        project.load(now)
    assert project.counts() == counted


@pytest.mark.parametrize(("row", "expired"), [(1, 0), (70, 0), (70, 2)])
def test_sessions_are_refused_before_one_counts_twice(project, app, shape, row, expired):
    app.run("update viewlog set viewtime = %s, useragent = %s where view_id = %s", at(7), IE8, row)
    traffic(app, 6, 8)
    app.purge(at(expired))

    assert_refused(project, at(8, "23:00"))


def test_erasures_purges_and_anonymising_are_not_refused(project, app, shape):
    changes = [
        "delete from viewlog where user_id = 4",
        f"{ANONYMISE}; delete from viewlog where user_id = 5",
        "drop table first" if shape == "partitioned" else "delete from viewlog where view_id < 25",
        "update viewlog set data_type = 'erased' where user_id = 6",
        "update viewlog set viewtime = null where user_id = 7",
        "update viewlog set viewtime = date_trunc('hour', viewtime) where user_id = 8",
    ]
    for today, change in enumerate(changes, 6):
        traffic(app, today, today)
        app.run(f"{ANONYMISE}; {change}")

        project.load(at(today, "23:00"))

    assert project.counts() <= app.counts()


def test_erasure_that_the_evidence_explains_leaves_every_day_complete(project, app, shape):
    traffic(app, 6, 6)
    app.run("delete from viewlog where user_id = 4 and viewtime < %s", at(6, "00:00"))
    traffic(app, 7, 7)

    outcome = project.load(at(7, "23:00"))["app"]

    assert (project.counts(), outcome.warnings) == (app.counts(), [])
    assert with_state(project, "partial") == [1]


@pytest.fixture(params=["standby", "partitions"])
def undecided(request, project, app):
    """Five loaded days of a table with no key, where a move looks like a delete and an insert."""
    if request.param == "standby":
        request.getfixturevalue("no_counters")
    else:
        app.run(BY_DAY)
    project.source["user_column"] = False
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))


@pytest.mark.usefixtures("undecided")
def test_moves_that_nothing_tells_from_erasures_raise_an_alert_until_the_setting_decides(
    project, app
):
    for agent in AGENTS:
        app.log(at(4, "23:10"), agent)
    project.load(at(5, "23:20"))
    app.run("update viewlog set viewtime = %s where viewtime = %s", at(7), at(4, "23:10"))
    traffic(app, 6, 8)

    project.load(at(8, "23:00"))
    project.load(at(8, "23:10"))

    [alert] = project.alerts()
    assert (alert["kind"], alert["first_day"], alert["last_day"]) == ("moved_rows", day(6), day(8))
    project.source["immutable_times"] = True
    project.load(at(8, "23:20"))
    assert project.alerts() == []


@pytest.mark.usefixtures("undecided")
def test_one_users_erasure_casts_no_doubt_where_nothing_tells_it_from_a_move(project, app):
    app.run("delete from viewlog where user_id = 4")
    traffic(app, 6, 7)

    outcome = project.load(at(7, "23:00"))["app"]

    assert (project.counts(), outcome.warnings, project.alerts()) == (app.counts(), [], [])
    assert with_state(project, "partial") == [1]


@pytest.mark.usefixtures("undecided")
@pytest.mark.parametrize("erased", ["user_id = 4", "user_id < 7"])
def test_immutable_times_settle_that_it_was_an_erasure(project, app, erased):
    project.source["immutable_times"] = True
    app.run(f"delete from viewlog where {erased}")
    traffic(app, 6, 7)

    project.load(at(7, "23:00"))

    assert project.counts() == app.counts()
    assert project.states()[6] == "complete"


def test_immutable_times_overrule_a_name_but_no_proof(project, app):
    traffic(app, 1, 5)
    app.run("alter table viewlog rename viewtime to updated_at; update viewlog set client_id = 1")
    project.source.update(time_column="updated_at", immutable_times=True)
    assert project.load(at(5, "23:00"))["app"].added == 100

    app.run("update viewlog set updated_at = %s where view_id = 70", at(6))

    assert_refused(project, at(6, "23:00"))


@pytest.mark.usefixtures("no_counters")
def test_key_does_not_rule_out_moves_that_a_lagging_standby_had_yet_to_see(project, app):
    app.run(KEY)
    for agent in AGENTS:
        app.log(at(3), agent)
    traffic(app, 1, 5)
    project.load(at(6, "23:00"))
    app.run("update viewlog set viewtime = %s where view_id <= %s", at(6), len(AGENTS))
    traffic(app, 6, 7)

    project.load(at(7, "23:00"))

    assert [alert["kind"] for alert in project.alerts()] == ["moved_rows"]


def test_query_that_computes_the_last_time_of_each_session_is_refused(project, app):
    query = "select max(viewtime) as viewtime, useragent from viewlog group by user_id, useragent"
    project.source.update(query=query, user_column=False)
    traffic(app, 1, 5)
    app.log(at(5), user=99)
    project.load(at(5, "23:00"))
    traffic(app, 6, 6)
    app.purge(at(3))

    assert_refused(project, at(6, "23:00"))


def test_one_upsert_on_a_text_key_is_refused(project, app):
    app.run("alter table viewlog add token text primary key default gen_random_uuid()")
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    app.run(
        "insert into viewlog (token, viewtime) select token, %s from viewlog where view_id = 99 "
        "on conflict (token) do update set viewtime = excluded.viewtime",
        at(5, "23:30"),
    )

    assert_refused(project, at(6))


def test_key_finds_one_move_among_sessions_that_came_and_went_between_loads(project, app):
    app.run(KEY)
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    traffic(app, 6, 6)
    app.run("delete from viewlog where user_id < 3")
    app.run("update viewlog set viewtime = %s where view_id = 99", at(6))

    assert_refused(project, at(6, "23:00"))


@pytest.mark.usefixtures("no_counters")
@pytest.mark.parametrize(
    "change",
    [
        "delete from viewlog where view_id > 95; select setval('viewlog_view_id_seq', 95)",
        "truncate viewlog restart identity",
        "update viewlog set viewtime = '2025-03-06Z' where viewtime is null",
    ],
    ids=["restore", "emptied", "time set later"],
)
def test_old_keys_on_rows_that_were_never_counted_are_not_refused(project, app, change):
    app.run(f"{KEY}; insert into viewlog default values")
    app.log(at(7))
    traffic(app, 1, 5)
    app.run("insert into viewlog (view_id, viewtime) values (1000000, %s)", at(2))
    project.load(at(5, "23:00"))
    app.run(change)
    traffic(app, 6, 8)
    app.purge(at(2, "06:00"))

    assert project.load(at(8, "23:00"))["app"].added >= 60


@pytest.mark.parametrize(
    ("change", "is_refused"),
    [
        ("delete from viewlog where user_id = 4", False),
        ("update viewlog set viewtime = '2025-03-06Z' where view_id = 70", True),
    ],
)
def test_load_waits_for_counters_that_lag(project, app, monkeypatch, change, is_refused):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    traffic(app, 6, 6)
    if not is_refused:
        app.run(ANONYMISE)
    monkeypatch.setattr(counters, "LONGEST_LAG", 0.5)
    with app.connect() as lagging:
        # A session reports nothing while it is in a transaction.
        lagging.execute(f"{change}; commit; begin")

        def report(seconds, sleep=time.sleep):
            lagging.execute("select pg_stat_force_next_flush(); commit")
            sleep(seconds)

        monkeypatch.setattr(counters, "sleep", report)
        if is_refused:
            assert_refused(project, at(6, "23:00"))
        else:
            assert project.load(at(6, "23:00"))["app"].added == 18


def test_deletes_that_reach_the_counters_after_a_load_hide_no_later_move(project, app):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    traffic(app, 6, 6)
    with app.connect() as lagging:
        lagging.execute("delete from viewlog where view_id < 25; commit; begin")
        project.load(at(6, "23:00"))
        lagging.execute("select pg_stat_force_next_flush(); commit")
    app.run("update viewlog set viewtime = %s where view_id = 70", at(7))

    assert_refused(project, at(7, "23:00"))


def refuse_a_move(project, app):
    project.source["user_column"] = False
    app.run("alter table viewlog add created_at timestamptz")
    traffic(app, 1, 5)
    app.run("update viewlog set created_at = viewtime")
    project.load(at(5, "23:00"))
    app.run("update viewlog set viewtime = %s where view_id = 70", at(6))


def test_refusal_outlasts_its_evidence_until_the_source_is_confirmed(project, app):
    refuse_a_move(project, app)
    assert_refused(project, at(6, "23:00"))
    app.log(at(7), times=5, user=99)
    app.run("delete from viewlog where user_id = 99")

    assert_refused(project, at(7, "23:00"))

    assert project.etl("source", "confirm", "app").code == 0
    assert [project.load(at(7, "23:00"))["app"].added for _ in range(2)] == [1, 0]


def test_refusal_ends_with_another_time_column(project, app):
    refuse_a_move(project, app)
    assert_refused(project, at(6, "23:00"))

    project.source["time_column"] = "created_at"
    project.load(at(6, "23:00"))

    assert project.counts() == app.counts()


def test_dry_run_leaves_no_refusal_behind(project, app):
    refuse_a_move(project, app)
    assert "move forward" in project.etl("load", "--dry-run").err

    app.run("update viewlog set viewtime = created_at where view_id = 70")

    assert project.load(at(6, "23:00"))["app"].added == 0


def test_blanked_time_does_not_make_a_later_erasure_a_move(project, app):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))

    for today, change in ((6, "update viewlog set viewtime = null"), (7, "delete from viewlog")):
        traffic(app, today, today)
        app.run(f"{ANONYMISE}; {change} where user_id = {today} and view_id <= 100")
        project.load(at(today, "23:00"))

    assert project.counts() == app.counts()
