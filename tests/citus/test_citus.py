"""Source and warehouse on Citus. One file, so that the tests take turns with the database."""

import json
import subprocess
from pathlib import Path

import pytest
from psycopg import ClientCursor
from psycopg.sql import SQL, Identifier

from etl.db import sql
from etl.feeds.table.census import ALL_ROWS
from etl.operations.catalog import REPORTS
from tests import harness
from tests.harness import CHROME, FIREFOX, IE8, Project, at, day, wait_until
from tests.hints.test_logs import (  # noqa: F401
    site,
    test_first_request_is_proven_by_assets_that_have_other_hints,
    test_reload_fills_them_in_without_a_question_and_drops_them_only_when_told,
)
from tests.hints.test_tables import (  # noqa: F401
    hinted,
    test_hosted_parser_is_asked_once_for_a_string_whatever_its_hints,
    test_late_rows_keep_their_hints_and_cleared_columns_lose_none,
    test_masks_reach_strings_and_hints_and_later_loads_agree,
    test_people_are_counted_again_with_their_hints_and_add_up,
    test_reports_tell_the_versions_and_say_what_share_had_hints,
    test_segments_that_are_set_with_them_are_filled_in_and_follow_a_rename,
)
from tests.imports.test_other_sources import *  # noqa: F403
from tests.logs.helpers import append, visit
from tests.masks.test_forget import *  # noqa: F403
from tests.operations.test_undo import (  # noqa: F401
    test_delete_previews_then_leaves_no_trace_and_spares_the_others,
    test_earlier_table_merges_into_its_successor_and_not_the_other_way,
    test_import_merges_into_a_table_whose_rows_of_its_days_do_not_count_again,
    test_imports_merge_in_either_order_unless_they_share_a_day,
    test_logs_that_count_in_other_units_merge_and_reload,
    test_two_servers_logs_merge_and_no_line_counts_again,
)
from tests.people import helpers as people
from tests.segments.helpers import stored
from tests.usage.hosted_parser import hosted_parser
from tests.usage.test_day_states import *  # noqa: F403
from tests.usage.test_load_rule import *  # noqa: F403

# These tell of loads, not of views.
NOT_COMPARED = {"status"}


def every_report(project):
    names = [
        name
        for name, report in REPORTS.items()
        if not any(field.is_required() for field in report.options.model_fields.values())
    ]
    views = ("days", "daily_usage", "browser_versions_by_week", "systems_by_month")
    joined = (
        "select usage_date, ua_string, browser_name, usage_count from report.dailyuseragentuse "
        "join report.useragents on id = useragent_id order by 1, 2"
    )
    return [
        *(project.etl("report", name) for name in names if name not in NOT_COMPARED),
        *(project.warehouse.run(f"select * from report.{view} t order by t") for view in views),
        project.warehouse.run(joined),
        project.etl("support", "has", "--format", "json").json(),
    ]


def test_full_warehouse_is_distributed_and_reports_as_plain_postgresql_does(
    undistributed, server, tmp_path_factory
):
    with Project(server, tmp_path_factory.mktemp("plain")) as plain:
        plain.settings["timezone"] = harness.ZONE
        for project in (plain, undistributed):
            project.app.log_days(1, 40)
            project.load()
        assert undistributed.etl("db", "distribute").code == 0
        for project in (plain, undistributed):
            project.app.log(at(3, "00:10"), IE8)
            project.app.log(at(30), "zq1")
            project.app.log_days(41, 42)
            project.app.run("delete from viewlog where view_id = 20")
            project.load()
            assert project.etl("reload", "--from", day(1), "--to", day(9), "--yes").code == 0
            project.settings["agents"] = {"rules": [{"pattern": "MSIE", "browser_name": "Old"}]}
            for command in (["enrich"], ["db", "rebuild"], ["check", "--reconcile"]):
                finished = project.etl(*command)
                assert finished.code == 0, finished

        assert every_report(undistributed) == every_report(plain)
    assert undistributed.warehouse.run(
        "select table_name::text, citus_table_type from citus_tables "
        "where table_name::text like 'warehouse.%' order by 1"
    ) == [("warehouse.agent_views", "distributed"), ("warehouse.useragents", "reference")]
    assert "already distributed" in undistributed.etl("db", "distribute").out


def test_log_is_counted_in_either_unit_and_its_scanners_are_left_out(project):
    project.settings["sources"] = {"logs": (settings := {"paths": "access.log"})}
    log, left_out = project.folder / "access.log", "select sum(views) from report.daily_usage"
    left_out += " where left_out = 'unproven'"
    log.write_bytes(visit(1, CHROME, 2, 9) + visit(1, IE8, 3, 0))
    project.load()
    assert project.warehouse.value(left_out) == 3
    for count, total in (("requests", 14), ("pages", 5)):
        settings["count"] = count
        project.load()
        assert project.counts("logs").total() == total
    assert [project.etl(*command).code for command in (["db", "rebuild"], ["check"])] == [0, 0]
    append(log, visit(1, IE8, 0, 4))
    project.load()
    assert project.warehouse.value(left_out) is None


def test_log_is_broken_down_by_host(project):
    project.settings["sources"] = {"logs": {"paths": "access.log", "segment": "host"}}
    lines = visit(1, CHROME, 2, 9).splitlines(keepends=True)
    (project.folder / "access.log").write_bytes(b"".join(b"a.example:443 " + n for n in lines))
    project.load()
    stored = "select segment, requests, pages from warehouse.segment_views"
    assert project.warehouse.run(stored) == [("a.example", 11, 2)]


def test_people_are_weighed_and_follow_new_rules(project, app):
    project.source["retention_days"] = 36_500
    app.log(at(1, "00:10"), IE8, user=1)
    for last in (20, 33):
        people.log_users(app, last - 12, last)
        project.load()
    assert people.months(project) == {day(1): (25, "complete"), day(32): (3, "open")}

    project.settings["agents"] = {"rules": [{"pattern": "Chrome/141", "agent_kind": "bot"}]}
    project.load()
    assert people.browsers(project) == {"Internet Explorer": 1, "Firefox": 24}
    assert sum(row["people"] for row in project.report("devices", "--people")) == 26


def test_backup_moves_it_to_plain_postgresql_and_back(project, app):
    project.source["segment_column"] = "client_id"
    people.log_users(app, 1, 5)
    project.load()
    cluster, before = project.warehouse, (project.counts(), stored(project), people.months(project))

    for target in (project.new_database(), cluster):
        assert project.etl("db", "backup", "usage.zip").code == 0
        cluster.run("drop schema if exists warehouse, report cascade")
        project.use_warehouse(target)
        assert project.etl("db", "restore", "usage.zip").code == 0
        assert (project.counts(), stored(project), people.months(project)) == before

    assert project.etl("db", "distribute").code == 0
    people.log_users(app, 6, 6)
    project.load()
    assert project.counts() == app.counts()


def test_hosted_answers_are_applied(project, app):
    app.log(at(1), "zq1", 2)
    with hosted_parser() as hosted:
        hosted.knows["zq1"] = {"agent_type": "Browser", "agent_name": "Lynx"}
        project.settings["remote"] = {"service": "useragentstring", "base_url": hosted.url}
        project.load()

    assert project.report("usagedata") == [{"name": "Lynx", "count": 2}]


def work_on_workers(database, text, **values):
    """The part of a statement's plan that runs on the shards."""
    with database.connect(cursor_factory=ClientCursor) as connection:
        query, values = sql.bind(f"explain (format json) {text}", values)
        plan = json.dumps(connection.execute(query, values).fetchone()[0])
    return plan.partition('"Remote Plan"')[2]


@pytest.mark.parametrize("settings", [{"where": "true"}, {"query": "select * from viewlog"}])
def test_query_or_condition_on_a_distributed_table(project, app, settings):
    app.log_days(1, 2)
    project.source.update(settings)
    project.load()
    app.log_days(3, 3)
    project.source["where"] = "user_id = 1"

    project.load()

    assert project.counts() == app.counts()


def test_sums_are_pushed_down(project, app):
    app.log_days(1, 3)
    project.load()
    edges = {"edges": [at(1), at(2)], "first_edge": at(1), "last_edge": at(2)}
    log = {"time": Identifier("viewtime"), **edges}
    table = Identifier("viewlog")
    plans = [
        work_on_workers(
            app,
            sql.text_of("feeds/census"),
            relation=table,
            ranges=sql.Union("feeds/census_range", [{"range": each} for each in ALL_ROWS]),
            bin=SQL("date_bin('1 hour', occurred_at, '2000-01-01Z')"),
            place=SQL("null::text"),
            counted_to=at(1),
            **log,
        ),
        work_on_workers(
            app,
            sql.text_of("usage/recount"),
            relation=table,
            agent=Identifier("useragent"),
            slices=sql.Union("usage/recount_slice", [{"slice": SQL("true")}]),
            has_gaps=False,
            first_part=1,
            segment=SQL("client_id::text"),
            longest_agent=100,
            **log,
        ),
        work_on_workers(app, sql.text_of("usage/roll_up_days"), source_id=1, starts=[day(1)]),
        work_on_workers(
            app,
            "select browser_name, sum(usage_count) from report.dailyuseragentuse "
            "join report.useragents on id = useragent_id group by browser_name",
        ),
    ]

    assert ['"Node Type": "Aggregate"' in plan for plan in plans] == [True] * 4


def test_worker_stopped_mid_load_loses_nothing(project, app):
    app.log_days(1, 3)
    project.load()
    before = app.counts()
    app.log_days(4, 9)
    options = app.value(
        "select result from run_command_on_workers("
        "$$select current_setting('data_directory') || '/postmaster.opts'$$) limit 1"
    )
    if not Path(options).is_file():
        pytest.skip("the workers are not on this machine, so the test cannot stop one")
    data = Path(options).parent
    pg_ctl = Path(Path(options).read_text().split()[0]).with_name("pg_ctl")

    def control(*arguments):
        command = [pg_ctl, "-D", data, "-l", data / "test.log", *arguments]
        subprocess.run(command, user=data.stat().st_uid, cwd="/", check=True, capture_output=True)

    with project.warehouse.connect(autocommit=False) as obstacle:
        # The load has written its facts to the workers by the time that it waits here.
        obstacle.execute("lock warehouse.class_views in share mode")
        load = project.start("load")
        waiting = "select count(*) from pg_locks where not granted and locktype = 'relation'"
        wait_until(lambda: project.warehouse.value(waiting))
        control("stop", "-m", "immediate")
    try:
        assert load.communicate()[1].startswith("Writing to the warehouse failed")
        assert sum(row["views"] for row in project.report("browsers")) == before.total()
    finally:
        control("start")
    project.warehouse.close()

    assert project.counts() == before
    project.load()
    assert project.counts() == app.counts()


def test_segments_are_loaded_and_reported_as_on_plain_postgresql(project, server, tmp_path_factory):
    def history(project):
        project.app.log_days(1, 5)
        project.app.log(at(5), "zq1")
        project.load()
        project.source["segment_column"] = "client_id"
        project.load()
        project.app.run("update viewlog set client_id = 8 where useragent = %s", FIREFOX)
        project.app.run("delete from viewlog where view_id = 20")
        project.load()
        project.app.log(at(4, "00:10"), IE8, user=2)
        project.app.log(at(5, "19:00"), CHROME, 3)
        project.app.run("update viewlog set client_id = null where viewtime = %s", at(5, "06:00"))
        project.app.log_days(6, 7)
        project.load()
        loaded = stored(project)
        reload = ["reload", "--from", day(1), "--to", day(2)]
        forget = ["agents", "forget", "Firefox/115", "--yes"]
        for command in (reload, forget, ["db", "rebuild"], ["check"]):
            finished = project.etl(*command)
            assert finished.code == 0, finished
        return [
            project.warehouse.run("select * from report.daily_segment_usage t order by t"),
            project.report("segments", "--browser", "IE"),
            project.report("unknown", "--segment", "7", "--segment", "not recorded"),
            project.etl("affected", "has", "--list", "--segment", "7", "--format", "json").json(),
            loaded,
        ]

    with Project(server, tmp_path_factory.mktemp("plain")) as plain:
        plain.settings["timezone"] = harness.ZONE
        expected = history(plain)
    assert {row["segment"]: row["views"] for row in expected[1][:2]} == {"7": 39, "8": 8}
    assert history(project) == expected
