"""The online tab, against SQL."""

import json
import time

import pytest

from etl.db.warehouse import connect
from etl.subjects.online.store import Heartbeat, Store
from tests.harness import Project
from tests.page.serving import serving, switch_to

# Three days ago was watched whole, the day after it not at all, and yesterday for an hour.
HISTORY = """insert into warehouse.online_peaks
    select 15, at, users, at, jsonb_build_object('ios', users), 32767, false, at
    from (values (3, 96, 1234), (1, 4, 7)) as days (ago, quarters, users),
        generate_series(0, quarters - 1) as quarter,
        lateral (select date_trunc('day', now(), 'UTC') - ago * interval '24h'
            + quarter * interval '15min' as at) as start"""


@pytest.fixture(scope="module")
def watched(server, tmp_path_factory):
    with Project(server, tmp_path_factory.mktemp("watched")) as project:
        project.settings["online"] = {"window_seconds": 3600}
        project.warehouse.run(HISTORY)
        with connect(project.read_settings()) as warehouse, serving(project):

            def see(*pairs):
                now = time.monotonic()
                seen = {(user, platform, ""): now for user, platform in pairs}
                Store(warehouse).write(Heartbeat("log", "web", now - 7200, holds_seconds=600), seen)

            project.see = see
            see(("a", "ios"), ("a", "<b>desktop"), ("b", "ios"))
            yield project


def total(project):
    return str(project.warehouse.value("select users from report.online where platform = 'total'"))


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_figures_match_sql_and_gaps_are_marked(watched, browse, width, scheme):
    reader = browse(watched, "tab=online&source=app", width=width, height=800, scheme=scheme)

    assert reader.figure("now") == reader.figure("today") == total(watched)
    assert reader.figure("record") == "1,234"
    assert "counts in each" in reader.text("#platforms")
    assert reader.rows("#platform-peaks tbody") == [["ios", "1,234"], ["_b_desktop", "1"]]
    days = watched.warehouse.run("select day::text, users from report.online_days order by day")
    peaks = json.loads(reader.download("the peaks as JSON"))
    assert [(peak["day"], peak["users"]) for peak in peaks] == days
    marks = reader.page.locator("#peaks [data-mark]").evaluate_all(
        "m => m.map(e => e.dataset.mark)"
    )
    assert marks == ["unwatched", "partial", "open"]
    assert reader.page.locator("#minutes [data-mark=unwatched]").count() > 0
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= width
    assert reader.violations() == []


def test_the_figure_follows_the_count_and_goes_when_the_watchers_do(watched, new_reader):
    reader = new_reader(switch_to(watched))
    reader.page.clock.install()
    reader.open("tab=online")

    watched.see(("c", "android"))
    reader.page.clock.run_for(5000)
    reader.page.wait_for_selector("#now .figure:text-is('3')")
    assert reader.figure("today") == total(watched) == "3"

    watched.warehouse.run("update warehouse.online_writers set silent_at = now()")
    reader.page.clock.run_for(5000)
    reader.page.wait_for_selector("#now .figure:text-is('–')")  # noqa: RUF001
    assert "not known" in reader.text(".notice.warning")
    watched.see()
