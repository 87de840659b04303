"""Faults that need a server of their own: restarts, standbys, passwords, and a dump."""

from datetime import UTC, datetime, timedelta

import pytest

from etl.db.embedded import binaries
from etl.db.embedded.account import server_account
from etl.errors import EtlError
from etl.feeds.table import slices
from etl.operations.catalog import SUBJECTS
from tests.faults.helpers import (
    add_gate,
    assert_next_load_is_exact,
    gate_shut,
    ledger_locked,
    server_folder,
    statuses,
    waiters,
)
from tests.harness import CHROME, IE8, Database, Server, at, day, wait_until
from tests.usage.test_census_plan import KEY, evening, log_days, spy_on_skipped_days
from tests.usage.test_deletions import traffic


class Cluster:
    """A PostgreSQL server that listens on a socket in its folder, and nowhere else."""

    def __init__(self, folder):
        self.folder, self.data = folder, folder / "data"
        self.url = f"postgresql://etl@/postgres?host={folder}&port=5432"

    def call(self, program, *arguments):
        return server_account().check(binaries.find(15) / program, *arguments)

    def start(self, options=""):
        options = f"-h '' -k {self.folder} -p 5432 {options}"
        self.call("pg_ctl", "start", "-D", self.data, "-l", self.folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        self.call("pg_ctl", "stop", "-D", self.data, "-m", mode)


@pytest.fixture(scope="module")
def primary():
    with server_folder() as folder:
        cluster = Cluster(folder)
        cluster.call("initdb", "-D", cluster.data, "-U", "etl", "-E", "UTF8", "--no-sync")
        rules = (
            "local all guarded scram-sha-256\nlocal all all trust\nlocal replication all trust\n"
        )
        (cluster.data / "pg_hba.conf").write_text(rules)
        cluster.start()
        yield cluster
        cluster.stop()


@pytest.fixture(scope="module")
def server(primary):
    """Takes the shared server's place, so that this file's projects live on the primary."""
    server = Server(primary.url)
    yield server
    server.close()


@pytest.fixture(scope="module")
def replica(primary, server):
    with server_folder() as folder:
        cluster = Cluster(folder)
        cluster.call(
            "pg_basebackup", "-d", primary.url, "-D", cluster.data, "-R", "-c", "fast", "-N"
        )
        cluster.start("-c max_standby_streaming_delay=0 -c wal_retrieve_retry_interval=50ms")
        yield cluster
        cluster.stop()


@pytest.fixture
def standby(project, app, primary, replica):
    """The application's database on a hot standby, which is the project's source."""
    add_gate(project)
    database = Database(app.url.replace(str(primary.folder), str(replica.folder)))
    project.source["url"] = database.url

    def catch_up():
        # A commit, so that all before it is flushed and sent.
        app.run("select pg_current_xact_id(), pg_logical_emit_message(true, 'test', '')")
        position = app.value("select pg_current_wal_flush_lsn()")
        with Database(replica.url).connect() as connection:
            query = "select pg_last_wal_replay_lsn() >= %s::pg_lsn"
            wait_until(lambda: connection.execute(query, [position]).fetchone()[0])

    database.catch_up = catch_up
    yield database
    database.close()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_warehouse_restarted_in_mid_write(project, app, server, primary, start, mode):
    app.log_days(1, 2)
    project.load()
    before = project.counts()
    app.log_days(3, 5)

    with ledger_locked(project.warehouse):
        load = start("load")
        waiters(project.warehouse)
        primary.stop(mode)
    code, said = load.finish()
    primary.start()
    for database in (server, app, project.warehouse):
        database.close()

    assert code == 1
    assert said.startswith("Writing to the warehouse failed")
    assert project.counts() == before
    assert_next_load_is_exact(project)
    assert statuses(project) == ["succeeded", "killed", "succeeded"]


@pytest.mark.parametrize("pages", [slices.PAGES_IN_A_SLICE, 1], ids=["whole", "in slices"])
def test_standby_is_a_source_like_any_other(project, app, standby, monkeypatch, pages):
    monkeypatch.setattr(slices, "PAGES_IN_A_SLICE", pages)
    app.log(at(2), times=500)
    app.log_days(1, 3)
    standby.catch_up()

    assert_next_load_is_exact(project)


def test_frozen_standby_closes_nothing_and_is_caught_up_later(project, app, standby):
    app.log_days(1, 3)
    standby.catch_up()
    replayed = app.counts()
    standby.run("select pg_wal_replay_pause()")
    wait_until(lambda: standby.value("select pg_get_wal_replay_pause_state()") == "paused")
    app.log(at(3, "23:00"))
    app.log_days(4, 9)

    project.load(at(9, "20:00"))
    standby.run("select pg_wal_replay_resume()")

    assert project.counts() == replayed
    assert project.states() == {1: "partial", 2: "complete", 3: "open"}
    standby.catch_up()
    assert_next_load_is_exact(project)
    assert {project.states()[number] for number in range(2, 9)} == {"complete"}


def test_frozen_standby_gives_a_metric_no_zeros(project, app, standby):
    app.log(datetime.now(UTC))
    standby.catch_up()
    query = "select viewtime as occurred_at from viewlog"
    project.settings["metrics"] = {"views": {"source": "app", "query": query}}

    project.load(datetime.now(UTC) + timedelta(days=5), only="metrics")

    assert project.warehouse.run("select events, state from report.metric_days") == [(1, "open")]


@pytest.mark.parametrize("times", [1, 3])
def test_read_that_a_standby_cancels_is_tried_three_times(project, app, standby, start, times):
    app.log_days(1, 3)
    standby.catch_up()

    with gate_shut(standby):
        load = start("load")
        for _ in range(times):
            [reader] = waiters(standby)
            # Replaying this vacuum removes rows that the read's snapshot can still see.
            app.run("update viewlog set user_id = user_id + 1")
            app.run("vacuum (truncate off) viewlog")
            standby.catch_up()
            gone = "select not exists (select from pg_stat_activity where pid = %s)"
            wait_until(lambda: standby.value(gone, reader))  # noqa: B023
    code, said = load.finish()

    if times == 1:
        assert (code, said, project.counts()) == (0, "", app.counts())
    else:
        assert (code, project.counts()) == (1, {})
        assert "conflict with recovery" in said
        assert "max_standby_streaming_delay" in said
        assert_next_load_is_exact(project)


@pytest.mark.parametrize("side", ["source app", "the warehouse"])
def test_wrong_password_gets_one_sentence_without_it(project, app, server, side):
    app.log_days(1, 2)
    server.run(
        "drop role if exists guarded; create role guarded login password 'right-one' in role etl"
    )
    database, settings = app, project.source
    if side == "the warehouse":
        database, settings = project.warehouse, project.settings["warehouse"]
    settings["url"] = server.url_of(database.name, "guarded:wrong-one")

    refused = project.etl("load")

    [sentence] = refused.err.splitlines()
    assert refused.code == 1
    assert sentence.startswith(f"Cannot connect to {side}")
    assert sentence.endswith("check the user and password in its URL.")
    recorded = project.warehouse.run("select * from report.loads")
    assert "wrong-one" not in f"{refused} {recorded}"
    settings["url"] = server.url_of(database.name, "guarded:right-one")
    assert_next_load_is_exact(project)


def test_restored_dump_gives_the_same_reports_and_loads_carry_on(project, app, primary):
    app.log_days(1, 40)
    project.load()
    app.purge(before=at(30))

    def everything():
        tables = "select tablename from pg_tables where schemaname = 'warehouse'"
        digest = "select count(*), sum(hashtext(t::text)) from warehouse.{} t"
        rows = {
            name: project.warehouse.run(digest.format(name))
            for (name,) in project.warehouse.run(tables)
        }
        days = ("--from", day(1), "--to", day(40))
        asked = {"people": (), "segment-names": ()}
        names = [report.name for report in SUBJECTS["usage"].reports]
        return rows, {name: project.report(name, *asked.get(name, days)) for name in names}

    before = everything()
    dump = primary.folder / "warehouse.dump"
    primary.call("pg_dump", "--format=custom", "--file", dump, project.warehouse.url)
    project.use_warehouse(project.new_database())
    primary.call("pg_restore", "--exit-on-error", "--dbname", project.warehouse.url, dump)

    assert everything() == before
    assert sum(row["views"] for row in before[1]["browsers"]) == len(app.logged)
    app.log(at(41), "A new agent")
    assert_next_load_is_exact(project)


@pytest.mark.parametrize("has_key", [False, True])
def test_standby_skips_old_days_only_with_a_key(project, app, standby, monkeypatch, has_key):
    skipped = spy_on_skipped_days(monkeypatch)
    project.source["table"] = "viewlog"
    app.run(KEY if has_key else "select")
    log_days(app, 1, 200)
    standby.catch_up()
    for _ in range(2):
        project.load(evening(200))
    app.log(at(50), IE8)
    standby.catch_up()

    project.load(evening(200))

    assert bool(skipped[1]) == has_key
    assert project.counts() == app.counts()


def test_one_row_that_moves_is_refused_on_a_standby(project, app, standby):
    project.source["table"] = "viewlog"
    app.run(KEY)
    app.log_days(1, 3)
    standby.catch_up()
    project.load(evening(3))
    app.run("update viewlog set viewtime = %s where view_id = 15", at(4))
    standby.catch_up()

    with pytest.raises(EtlError, match="move forward"):
        project.load(evening(4))


def test_rows_that_move_on_a_standby_with_no_key_raise_an_alert(project, app, standby):
    project.source["table"] = "viewlog"
    for build in range(11):
        app.log(at(2), f"{CHROME} {build}")
    app.log_days(1, 3)
    standby.catch_up()
    project.load(evening(3))
    app.run("update viewlog set viewtime = %s where view_id <= 11", at(4))
    app.log_days(4, 6)
    standby.catch_up()

    project.load(evening(6))

    assert [alert["kind"] for alert in project.alerts()] == ["moved_rows"]


def test_crash_that_resets_the_counters_hides_no_back_dated_row(
    project, app, server, primary, monkeypatch
):
    skipped = spy_on_skipped_days(monkeypatch)
    log_days(app, 1, 200)
    app.run("select pg_stat_force_next_flush()")
    # So the counters are zero both before the row and after the crash.
    app.run("select pg_stat_reset_single_table_counters('viewlog'::regclass)")
    reset_at = "select pg_stat_get_bgwriter_stat_reset_time()"
    before = app.value(reset_at)
    for _ in range(2):
        project.load(evening(200))
    app.log(at(50), IE8)
    primary.stop()
    primary.start()
    for database in (server, app, project.warehouse):
        database.close()

    project.load(evening(200))

    assert skipped[1] and app.value(reset_at) > before
    assert project.counts() == app.counts()


def test_source_started_from_a_copy_of_its_disk_is_not_refused(project, app, server, primary):
    """The copy has the counters of its time, so its lost rows have gone without a delete."""
    project.source["user_column"] = False

    def restart(copy, to):
        app.publish_statistics()
        for database in (server, app, project.warehouse):
            database.close()
        primary.stop("fast")
        server_account().check("cp", "-aT", copy, to)
        primary.start()

    traffic(app, 1, 4)
    restart(primary.data / "pg_stat", primary.folder / "counters")
    app.log(at(4, "23:10"), times=2)
    project.load(at(4, "23:30"))
    app.run("delete from viewlog where viewtime > %s", at(4, "23:00"))
    restart(primary.folder / "counters", primary.data / "pg_stat")
    traffic(app, 5, 5)
    app.run("update viewlog set user_id = null where view_id = 1")

    project.load(at(5, "23:30"))

    assert project.counts() == app.counts()
