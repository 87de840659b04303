"""Any kind of view log will do, and none is counted twice."""

import pytest

from tests.harness import CHROME, at, day

PARTITIONED = """
    alter table viewlog rename to plain;
    create table viewlog (like plain including defaults) partition by range (viewtime);
    create table early partition of viewlog for values from (minvalue) to ('2025-03-02 09:00Z');
    create table late partition of viewlog default;
    insert into viewlog select * from plain"""
MIXED_CASE = """
    create schema "My App";
    create table "My App"."View%Log:x" as
    select viewtime as "Seen At", useragent::varchar(400) as "UserAgent", 1 as bucket from viewlog;
    drop table viewlog"""
NAMES = {"time_column": "Seen At", "agent_column": "useragent"}


@pytest.mark.parametrize(
    ("shape", "settings"),
    [
        (PARTITIONED, {}),
        ("alter table viewlog rename to t; create view viewlog as select * from t", {}),
        ("create materialized view copied as select * from viewlog", {"table": "COPIED"}),
        (MIXED_CASE, {"table": "My App.View%Log:x", **NAMES}),
        (MIXED_CASE, {"table": '"My App"."View%Log:x"', **NAMES}),
        ("alter table viewlog rename to times", {"table": "times"}),
        ("alter table viewlog alter viewtime type timestamp using viewtime at time zone 'UTC'", {}),
    ],
    ids=["partitioned", "view", "materialised", "mixed case", "quoted", "our alias", "no zone"],
)
def test_source_of_any_shape(project, app, shape, settings):
    app.log_days(1, 3)
    app.run(shape)
    project.source.update(settings)

    project.load()

    assert project.counts() == app.counts()


@pytest.mark.parametrize("right", ["select", "select (viewtime, useragent)"])
def test_select_is_the_only_right_needed(project, app, right):
    app.log_days(1, 2)
    role, project.source["url"] = project.new_role(app)
    app.run(f"revoke temporary on database {app.name} from public")
    app.run(f"grant {right} on viewlog to {role}")

    project.load()

    assert project.counts() == app.counts()


def test_warehouse_may_share_the_applications_database(project, app):
    app.log_days(1, 2)
    app.run("create table alembic_version as select 'theirs' as version_num")
    project.use_warehouse(app)

    project.load()

    assert project.counts() == app.counts()
    assert app.run("select * from public.alembic_version") == [("theirs",)]


@pytest.mark.parametrize(
    ("encoding", "raw", "stored"),
    [
        ("SQL_ASCII", r"caf\303\251 \377\376", r"café \xff\xfe"),
        ("WIN1252", r"caf\351 \201", r"café \x81"),
        ("LATIN1", r"caf\351", "café"),
    ],
)
def test_bytes_that_are_not_text_still_count(project, encoding, raw, stored):
    app = project.new_app(f"template template0 encoding '{encoding}' locale 'C'")
    app.log(at(1), "plain")
    app.run(f"insert into viewlog (viewtime, useragent) values ('{at(1)}', E'{raw}')")
    project.source["url"] = app.url

    project.load()

    assert project.counts() == {(day(1), "plain"): 1, (day(1), stored): 1}


def test_no_user_or_client_id_reaches_the_warehouse(project, app):
    app.log(at(1), user=918273645)
    app.run("update viewlog set client_id = 564738291")
    project.source["agent_column"] = "user_id"
    assert "is integer, not text" in project.etl("load").err
    del project.source["agent_column"]

    project.load()

    everything = project.warehouse.value("select schema_to_xml('warehouse', true, false, '')::text")
    assert "Chrome/141" in everything
    assert "918273645" not in everything
    assert "564738291" not in everything


def test_source_that_is_down_does_not_stop_the_others(project, app):
    shop, empty = project.new_app(), project.new_app()
    app.log_days(1, 2)
    shop.log(at(2))
    project.settings["sources"] = {
        "down": {"url": f"postgresql:///app?host={project.folder}"},
        "app": {"url": app.url},
        "empty": {"url": empty.url},
        "shop": {"url": shop.url},
    }

    finished = project.etl("load")

    assert finished.code == 1
    assert "Cannot connect to source down" in finished.err
    assert "empty: warning: The source is empty" in finished.err
    assert (project.counts("app"), project.counts("shop")) == (app.counts(), shop.counts())


def test_empty_source_is_only_a_warning(project):
    finished = project.etl("load")

    assert finished.code == 0
    assert "The source is empty" in finished.err


@pytest.mark.parametrize("has_moved", [False, True])
def test_renamed_source_is_not_counted_twice(project, app, has_moved):
    app.log_days(1, 3)
    project.load()
    if has_moved:
        app.run("create view moved as select * from viewlog")
        project.source["table"] = "moved"
    project.settings["sources"] = {"web": project.source}
    app.log_days(4, 4)

    refused = project.etl("load")
    assert refused.code == 1
    assert "etl source rename app web" in refused.err

    assert project.etl("source", "rename", "app", "web").code == 0
    project.load()
    assert project.counts("web") == app.counts()
    assert project.warehouse.value("select sum(views) from report.days") == 24


def test_one_table_under_two_names_is_counted_once(project, app):
    app.log_days(1, 2)
    project.settings["sources"]["again"] = project.source

    assert "would count them twice" in project.etl("load").err
    assert project.warehouse.value("select sum(views) from report.days") == 12


@pytest.mark.parametrize(("clock", "times"), [("20:00:00.123456", 1), ("20:00", 100)])
def test_one_table_at_two_addresses_is_counted_once_until_confirmed(project, app, clock, times):
    app.log_days(1, 2)
    app.log(at(1, clock), times=times)
    app.run("create view replica as select * from viewlog")
    project.settings["sources"]["replica"] = project.source | {"table": "replica"}

    refused = project.etl("load")

    assert (refused.code, "would count them twice" in refused.err) == (1, True)
    assert project.warehouse.value("select sum(views) from report.days") == 12 + times
    assert project.etl("source", "confirm", "replica").code == 0
    project.load()
    assert project.counts("replica") == app.counts()


def test_retired_source_keeps_its_history_and_is_not_loaded(project, app):
    app.log_days(1, 2)
    project.load()
    counted = app.counts()
    assert project.etl("source", "retire", "app").code == 0
    app.log_days(3, 3)

    assert "retired" in project.etl("load").out
    project.settings["sources"] = {"web": project.source}
    assert "would count them twice" in project.etl("load").err

    assert project.counts() == counted
    [listed] = project.etl("source", "list", "--format", "json").json()
    assert listed["retired_at"]


@pytest.mark.parametrize("copied_until", [0, 2])
def test_staging_by_mistake_is_refused_until_confirmed(project, app, copied_until):
    app.log_days(1, 4)
    project.load()
    staging = project.new_app()
    staging.log_days(1, copied_until)
    staging.log(at(4, "23:00"), times=50)
    project.source["url"] = staging.url

    refused = project.etl("load")
    assert refused.code == 1
    assert "etl source confirm app" in refused.err
    assert project.counts() == app.counts()

    assert project.etl("source", "confirm", "app").code == 0
    project.load()
    assert project.counts()[day(4), CHROME] == 53


def test_source_that_moved_with_its_rows_needs_no_confirming(project, app):
    app.log_days(1, 4)
    project.load()
    moved = project.new_app()
    moved.log_days(1, 6)
    moved.log(at(4, "22:00"))
    moved.purge(before=at(2))
    project.source["url"] = moved.url

    project.load()

    assert project.counts() == moved.counts()
