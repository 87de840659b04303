"""What applications and DBAs do to a table whose times never move. None of it may stop a load."""

import pytest

from etl.errors import EtlError
from etl.feeds.table import counters
from tests.harness import CHROME, at
from tests.usage.test_deletions import totals, traffic
from tests.usage.test_moving_times import ANONYMISE, BY_DAY

KEYS = {
    "serial": "alter table viewlog add primary key (view_id)",
    "uuid": "alter table viewlog add id uuid primary key default gen_random_uuid()",
}
SWAP = """create table copy (like viewlog including all); insert into copy select * from viewlog;
alter table viewlog rename to old; alter table copy rename to viewlog;
alter sequence viewlog_view_id_seq owned by viewlog.view_id"""
RESTORE = "delete from viewlog where view_id > 90; select setval('viewlog_view_id_seq', 90)"


@pytest.fixture(params=KEYS)
def keyed(request, project, app):
    app.run(KEYS[request.param])
    project.source["user_column"] = False


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr(counters, "LONGEST_LAG", 11)
    monkeypatch.setattr(counters, "sleep", lambda _: pytest.fail("the load waited"))


def load_next_day(project, today, change):
    project.app.run(change)
    traffic(project.app, today, today)
    project.app.run(ANONYMISE)
    project.load(at(today, "23:00"))


@pytest.mark.usefixtures("keyed", "no_waiting")
def test_maintenance_beside_erasures(project, app):
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))
    changes = [
        RESTORE,
        "vacuum full viewlog",
        "select pg_stat_reset_single_table_counters('viewlog'::regclass)",
        SWAP,
        "truncate viewlog",
        "truncate viewlog restart identity",
    ]

    for today, change in enumerate(changes, 6):
        app.run("delete from viewlog where user_id = %s", today - 6)
        load_next_day(project, today, change)

    assert project.counts() == app.counts()


@pytest.mark.usefixtures("no_waiting")
def test_key_spares_the_wait_for_counters_that_lag(project, app, monkeypatch):
    app.run(KEYS["serial"])
    app.log_days(1, 5)
    project.load(at(5, "23:00"))
    monkeypatch.setattr(counters.Counters, "since", lambda *_: counters.Writes(0, 1, 0, True))

    app.purge(at(2))
    app.run("delete from viewlog where viewtime = %s", at(4))
    app.log_days(6, 6)
    project.load(at(6, "23:00"))

    assert project.counts() == app.counts()


@pytest.mark.parametrize("to", [-3, 3, 6])
def test_row_with_the_highest_key_is_not_taken_for_new_when_it_moves(project, app, to):
    app.run(KEYS["serial"])
    app.log_days(2, 5)
    app.log(at(1))
    project.load(at(5, "23:00"))

    app.run("update viewlog set viewtime = %s where viewtime = %s", at(to), at(1))

    with pytest.raises(EtlError, match="seem to move forward"):
        project.load(at(6, "23:00"))


@pytest.mark.usefixtures("no_waiting")
def test_partitions_that_are_detached_and_attached(project, app):
    app.run(BY_DAY)
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))

    load_next_day(project, 6, "alter table viewlog detach partition early")
    bounds = "from ('2025-03-02Z') to ('2025-03-06Z')"
    load_next_day(project, 7, f"alter table viewlog attach partition early for values {bounds}")
    load_next_day(project, 8, "alter table viewlog detach partition first")

    assert project.counts() == app.counts()


@pytest.mark.usefixtures("keyed", "no_waiting")
@pytest.mark.parametrize("hidden", ["view_id = 70", "user_id = 4"])
def test_soft_delete_while_another_is_undone(project, app, hidden):
    project.source["where"] = "data_type is null"
    traffic(app, 1, 5)
    app.run("update viewlog set data_type = 'deleted' where view_id = 50")
    project.load(at(5, "23:00"))

    load_next_day(project, 6, f"update viewlog set data_type = case when {hidden} then 'x' end")

    assert project.counts() <= app.counts()
    assert {project.states()[day] for day in totals(app.counts() - project.counts())} <= {"partial"}


@pytest.mark.usefixtures("no_waiting")
def test_query_joined_to_users_who_change_roles(project, app):
    app.run("create table users as select id, id = 3 as is_staff from generate_series(0, 9) as id")
    query = "select viewlog.* from viewlog join users on id = user_id where not is_staff"
    project.source.update(query=query, user_column=False)
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))

    load_next_day(project, 6, "update users set is_staff = id in (4, 6)")

    assert project.counts() <= app.counts()


@pytest.mark.usefixtures("no_waiting")
def test_query_that_makes_two_views_of_a_row_beside_a_purge(project, app):
    query = "select viewtime, useragent from viewlog, generate_series(1, 2)"
    project.source.update(query=query, user_column=False)
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))

    load_next_day(project, 6, "delete from viewlog where viewtime < '2025-03-02Z'")

    assert project.counts() == app.counts() + app.counts()


@pytest.mark.usefixtures("keyed", "no_waiting")
@pytest.mark.parametrize("deleted", ["viewtime < '2025-03-02 12:00Z'", "user_id = 4"])
def test_rows_that_meet_the_condition_once_their_time_is_set(project, app, deleted):
    project.source["where"] = "viewtime is not null"
    traffic(app, 1, 4)
    app.run("insert into viewlog (useragent) values (%s)", CHROME)
    traffic(app, 5, 5)
    project.load(at(5, "23:00"))
    app.run("update viewlog set viewtime = %s where viewtime is null", at(6))
    app.logged.append((at(6), CHROME))

    load_next_day(project, 6, f"delete from viewlog where {deleted}")

    assert project.counts() == app.counts()


@pytest.mark.usefixtures("keyed")
def test_erasure_by_a_job_that_goes_on_to_a_long_transaction(project, app):
    role, project.source["url"] = project.new_role(app)
    app.run(f"grant select (view_id, viewtime, useragent) on viewlog to {role}")
    traffic(app, 1, 5)
    project.load(at(5, "23:00"))

    with app.connect() as job:
        # A session reports nothing while it is in a transaction.
        job.execute("delete from viewlog where user_id = 4; commit; begin")
        load_next_day(project, 6, "select")
        job.execute("select pg_stat_force_next_flush(); commit")

    assert project.counts() == app.counts()


@pytest.mark.usefixtures("keyed", "no_waiting")
def test_slow_commit_from_a_server_whose_clock_is_minutes_ahead(project, app):
    traffic(app, 1, 5)
    app.log(at(5, "23:03"))
    with app.connect(autocommit=False) as slow:
        app.log(at(5, "23:05"), connection=slow)
        app.log(at(5, "22:59"))
        project.load(at(5, "23:00"))
        slow.execute("select pg_stat_force_next_flush()")

    load_next_day(project, 6, "delete from viewlog where user_id = 4")

    assert project.counts() == app.counts()
