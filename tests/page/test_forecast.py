"""The page says when a No should turn, and weighs a filtered browser against everyone."""

import json
from datetime import date
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from tests.forecast.traffic import days, ie_views, load, office
from tests.harness import IE8, Project, at
from tests.page.reader import percent
from tests.page.serving import serving

SEPTEMBER = days(date(2023, 9, 1), date(2023, 9, 30))
POPOVER = "tab=support&feature=popover&min=90"


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    with Project(server, tmp_path_factory.mktemp("outlook")) as project:
        del project.settings["sources"]
        load(
            project,
            "office",
            [(day, *row) for day in days(last=SEPTEMBER[-1]) for row in office(day)],
        )
        with serving(project):
            yield project


def test_a_no_says_when_and_the_trend_keeps_it_apart(site, browse):
    reader = browse(site, POPOVER)
    (row,) = site.report("forecast", "popover", "--min", "90")

    assert reader.text("#verdict .outlook") == f"Forecast for 90% of views: {row['outlook']}."
    panel = reader.page.locator(f'#support-trend [data-forecast="{row["expected"]}"]')
    dots = [dot.bounding_box() for dot in reader.page.locator("#support-trend circle").all()]
    assert len(dots) == 30
    assert max(dot["x"] + dot["width"] for dot in dots) < panel.bounding_box()["x"]
    assert max(each["to"] for each in reader.trend()) == "2023-09-30"
    saved = " ".join(ElementTree.fromstring(reader.download("the trend as SVG")).itertext())
    assert "Forecast" in saved
    assert reader.violations() == []


def test_charts_keep_their_shape_in_a_window_of_no_width(site, visit):
    # As when Chromium takes a picture of the whole page.
    reader = visit(site, POPOVER, width=1, height=1)

    assert reader.page.locator("[data-forecast]").count() == 1
    assert reader.errors == []


def test_a_yes_has_no_forecast_and_a_no_may_have_no_date(site, browse):
    assert browse(site, "tab=support&feature=grid&min=50").text(".outlook") == ""

    reader = browse(site, "tab=support&feature=field-sizing")

    assert "no date, as Chrome has not shipped" in reader.text("#verdict .outlook")
    assert reader.page.locator("[data-forecast]").count() == 0


def test_lists_the_features_that_come_next(site, browse):
    reader = browse(site, "tab=support&min=90")
    first = site.report("next-features", "--min", "90")[0]

    name, when, _ = reader.rows("#soon tbody")[0]
    assert name == first["name"]
    assert when.startswith(f"{date.fromisoformat(first['expected']):%b %Y} (")
    assert reader.press(name, "#soon", role="link").query["feature"] == first["feature"]


def test_a_filtered_browser_is_weighed_against_everyone(site, browse):
    reader, views = browse(site, "browser=Internet+Explorer"), sum(map(ie_views, SEPTEMBER))

    assert reader.text("#dropping .verdict") == (
        f"{percent(views, views + 30_000)} of all views. Last seen on 30 Sep 2023."
    )
    rows = json.loads(reader.download("the share of all as JSON"))
    assert [(row["views"], row["total"]) for row in rows] == [
        (ie_views(day), ie_views(day) + 1000) for day in SEPTEMBER
    ]
    assert reader.text("#trend h2") == "Views by day"
    (row,) = site.report("dropping", "IE", "--below", "5")
    assert row["outlook"] in reader.press("5%", "#dropping").text("#dropping .outlook")
    unlocked = site.report("dropping-features", "IE")
    assert reader.text("#unlocked .outlook").startswith(f"{len(unlocked)} features would reach 98%")
    assert reader.violations() == []
    reader.press(unlocked[0]["name"], "#unlocked", role="link")
    assert reader.query == {"tab": "support", "feature": unlocked[0]["feature"], "below": "5"}


def test_a_browser_that_is_gone_still_has_its_last_day(site, browse):
    reader = browse(site, urlencode({"browser": "Chrome < 105"}))

    assert reader.text("#dropping .verdict") == "0% of all views. Last seen on 28 Jun 2023."


def test_a_rule_can_be_typed(site, browse):
    reader = browse(site)
    field = reader.page.get_by_label("What if we drop")

    field.fill("Chrom < 116")
    field.press("Enter")
    assert "did you mean Chrome" in reader.page.locator(".rule-form :text('none')").inner_text()
    assert reader.query == {}
    # The browser logs the refusal.
    reader.errors.clear()

    field.fill("Chrome < 116")
    field.press("Enter")
    reader.page.wait_for_selector("#dropping")
    assert reader.settle().text("#dropping h2") == "Chrome < 116 among all views"


def test_by_people_the_months_stand_in_for_the_days(project, visit):
    for number, others in [(10, 1), (40, 3)]:
        project.app.log(at(number), IE8, 1, user=1)
        for user in range(others):
            project.app.log(at(number), times=50, user=2 + user)
    project.load(at(70))

    with serving(project):
        reader = visit(project, "browser=IE&people=true&from=2025-04-01&to=2025-04-30")
        rows = json.loads(reader.download("the share of all as JSON"))

    assert "25.0% of all people" in reader.text("#dropping .verdict")
    assert [(row["from"], row["share"]) for row in rows] == [("2025-03-01", 50), ("2025-04-01", 25)]
