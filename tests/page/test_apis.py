"""The APIs tab, against SQL."""

import json

import pytest

from tests.page.reader import percent
from tests.page.serving import serving
from tests.profiles.conftest import profiled  # noqa: F401

KEYS = [
    "api.Document.startViewTransition",
    "api.Window.requestAnimationFrame",
    "api.Window.webkitRequestAnimationFrame",
    "api.fetch",
]


@pytest.fixture(scope="module")
def served(profiled):  # noqa: F811
    with serving(profiled):
        yield profiled


def test_ranking_is_what_sql_gives_and_a_row_opens_its_pages(served, browse):
    reader = browse(served).press("APIs", role="link")
    counts = served.warehouse.run(
        "select name, unsupported, unknown, total from report.features "
        "join report.feature_views(%s, '2025-03-01', '2025-03-31') using (feature)",
        KEYS,
    )

    rows = reader.rows("#risks tbody")
    assert rows[0][0] == "Document.startViewTransition()"
    assert {(api, lack, unknown) for api, lack, _, unknown, *_ in rows} == {
        (api, percent(lack, total), percent(unknown, total)) for api, lack, unknown, total in counts
    }
    assert [reader.figure(tile) for tile in ("called", "lacked", "together")] == ["6", "4", "35.0%"]
    assert "behind a feature test" in reader.text("#risks")
    assert reader.rows("#unmatched tbody") == [
        ["Window.ownTracker", "5", "b.test/<img src=x onerror=alert(1)>"]
    ]
    assert len(json.loads(reader.press("All", "#risks").download("the APIs as JSON"))) == 5

    reader.press("Window.requestAnimationFrame()", "#risks", "link")
    assert reader.rows("#api tbody") == [["Internet Explorer 8", "Unsupported", "10", "10.0%"]]
    assert [row[2] for row in reader.rows("#pages tbody")] == ["3", "1"]

    reader.press("c.test", "#domains", "link")
    assert [row[0] for row in reader.rows("#risks tbody")] == ["fetch()"]


def test_team_finds_its_calls_and_their_total(served, browse):
    reader = browse(served, "tab=apis&apis=all")
    assert [row[:4] for row in reader.rows("#teams :is(tbody, tfoot)")] == [
        ["Web", "35.0%", "5.0%", "3"],
        ["No team", "10.0%", "5.0%", "1"],
        ["Platform", "0%", "5.0%", "0"],
        ["Together", "35.0%", "5.0%", "4"],
    ]

    reader.press("No team", "#teams", "link")
    assert [row[0] for row in reader.rows("#risks tbody")] == ["fetch()"]
    assert reader.rows("#risks tfoot")[0][:2] == ["Any of the 2 called", "10.0%"]

    reader.page.get_by_role("combobox", name="Team").select_option("Web")
    reader.settle().press("Ana", "#owners", "link")
    assert [row[0] for row in reader.rows("#risks tbody")] == ["Window.requestAnimationFrame()"]
    assert reader.figure("together") == "10.0%"

    assert "No call passes" in reader.go("tab=apis&team=Web&profile=small").text("main")


def test_range_without_views_shows_no_share(served, browse):
    reader = browse(served, "tab=apis&from=2020-01-01&to=2020-01-31")
    assert (
        {row[1] for row in reader.rows("#risks tbody")} == {reader.figure("together")} == {"\u2013"}
    )


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_it_fits_the_window_and_axe_finds_nothing(served, browse, scheme, width):
    reader = browse(served, "tab=apis&api=api.fetch", width=width, height=800, scheme=scheme)
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= width
    assert reader.violations() == []
