"""The harness itself: nothing that one test does to its databases reaches the next."""

import psycopg
import pytest

from tests.harness import Project, at

TABLES = """select oid::regclass::text, reltuples, pg_relation_size(oid),
    exists(select from pg_statistic where starelid = oid) and relname <> 'runs'
    from pg_class where relkind = 'r' and relnamespace = 'warehouse'::regnamespace order by 1"""
SEQUENCES = "select sequencename, last_value from pg_sequences order by 1"
COUNTERS = "select n_tup_ins, n_tup_del from pg_stat_all_tables where relname = 'viewlog'"


def test_used_databases_come_back_as_new(server, tmp_path):
    with Project(server, tmp_path) as first:
        # No other test asks for these options, so this copy has never been used.
        new = first.new_database(f"template {server.warehouse_template} encoding 'UTF8'")
        expected = new.run(TABLES), new.run(SEQUENCES)
    used = set()
    for _ in range(4):
        with Project(server, tmp_path) as project:
            assert (project.warehouse.run(TABLES), project.warehouse.run(SEQUENCES)) == expected
            assert project.app.run(COUNTERS) == [(0, 0)]
            project.app.log_days(1, 3)
            project.load(at(4))
            assert project.counts() == project.app.counts()
            used |= {project.app.name, project.warehouse.name}
    # Not 2, since a database is dropped after many uses.
    assert len(used) < 8


@pytest.mark.parametrize(
    "change",
    [
        "create table extra ()",
        "drop view report.loads cascade",
        "alter table warehouse.days add extra int",
        "grant select on report.days to public",
        "comment on schema report is 'changed'",
        "update warehouse.identity set timezone = 'Asia/Tokyo'",
        "delete from warehouse.compat_ranges",
        "create function extra() returns int return 1",
        "alter database {} set timezone = 'Asia/Tokyo'",
        "revoke all on database {} from public",
    ],
)
def test_database_with_any_other_change_is_dropped(server, tmp_path, change):
    with Project(server, tmp_path) as project:
        name = project.warehouse.name
        project.warehouse.run(change.format(name))
    assert not server.run("select 1 from pg_database where datname = %s", name)


def test_change_is_found_though_the_counters_were_reset(server, tmp_path):
    with Project(server, tmp_path) as project:
        name = project.warehouse.name
        project.warehouse.run("delete from warehouse.compat_ranges")
        project.warehouse.close()
        project.warehouse.run("select pg_stat_reset()")
    assert not server.run("select 1 from pg_database where datname = %s", name)


def test_database_with_a_connection_left_open_is_dropped(server, tmp_path):
    with Project(server, tmp_path) as project:
        left = project.app.connect()
    with pytest.raises(psycopg.OperationalError), left:
        left.execute("select")


def test_kept_session_has_nothing_of_its_last_user_and_follows_new_settings(app):
    with app.connect() as first:
        pid = first.info.backend_pid
        first.execute("create temp table t (); set work_mem = '7MB'; select pg_advisory_lock(1)")
    with pytest.raises(psycopg.OperationalError):
        first.execute("select")
    assert app.value("select pg_try_advisory_xact_lock(1)")
    left = "select to_regclass('t'), current_setting('work_mem') = '7MB', pg_backend_pid()"
    with app.connect() as second:
        assert second.execute(left).fetchone() == (None, False, pid)
    app.run(f"alter database {app.name} set work_mem = '7MB'")
    with app.connect() as third:
        assert third.execute("show work_mem").fetchone() == ("7MB",)
