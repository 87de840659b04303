"""The switch between views and people."""

import json

import pytest

from tests.harness import CHROME, FIREFOX, IE8, IPHONE, Project, at
from tests.logs.helpers import visit as log_visit
from tests.page.serving import serving

MARCH = "from=2025-03-01&to=2025-03-31"


@pytest.fixture(scope="module")
def team(server, tmp_path_factory):
    """Four heavy users in February. In March two light ones join them, on Internet Explorer."""
    with Project(server, tmp_path_factory.mktemp("people")) as project:
        project.source["retention_days"] = 36_500
        # The records begin with the month, or its people would not be compared.
        project.app.log(at(-27), CHROME, 300, 1)
        for user in range(1, 5):
            project.app.log(at(-20), CHROME, 5, user)
            project.app.log(at(10), CHROME, 300, user)
        for agent, times, user in [(FIREFOX, 1, 5), (IE8, 1, 5), (IE8, 1, 6), (IPHONE, 7, None)]:
            project.app.log(at(10), agent, times, user)
        project.app.log(at(33), CHROME, 1, 1)
        (project.folder / "access.log").write_bytes(log_visit(10, CHROME, 2, 9))
        project.settings["sources"]["www"] = {"paths": "access.log"}
        project.load(only="usage")
        with serving(project):
            yield project


def ranges(reader):
    return reader.page.get_by_label("Range", exact=True).locator("option").all_text_contents()


def test_switch_shows_people_and_offers_only_their_ranges(team, browse):
    reader = browse(team).press("People", ".toolbar")

    assert reader.figure("people") == "6"
    assert "7 views with no user left out" in reader.text("#people")
    assert [row[:3] for row in reader.rows()] == [
        ["Chrome", "4", "66.7%"],
        ["Internet Explorer", "1.5", "25.0%"],
        ["Firefox", "0.5", "8.3%"],
    ]
    assert ranges(reader) == ["April 2025", "30 days to 2 Apr 2025", "March 2025", "February 2025"]
    assert "People are not counted in www." in reader.text(".notice")
    assert reader.rows("#months tbody")[1] == ["March 2025", "Complete", "6", "7"]
    assert json.loads(reader.download("the table as JSON"))[0]["people"] == 4
    assert "views" not in reader.text("#ranking, #bubbles, #matrix, #leader, #mobile").lower()
    assert reader.violations() == []

    reader.page.get_by_label("Range", exact=True).select_option(label="March 2025")
    assert "50.0% vs 1 – 28 Feb 2025" in reader.settle().text("#people")  # noqa: RUF001
    assert reader.press("Views", ".toolbar").figure("views") == "1,212"


def test_range_without_people_gets_none(team, browse):
    for tab in ("", "&tab=support&feature=has"):
        reader = browse(team, f"people=true&from=2025-03-08&to=2025-03-14{tab}")
        assert "No count of people for this range" in reader.text("main")
        assert reader.page.locator("#people, #ranking, #verdict").count() == 0
    assert "for 66.7% of people" in reader.press("March 2025", "main", "link").text(".verdict")

    reader = browse(team, "range=7d").press("People", ".toolbar")
    assert (reader.query["from"], reader.query["to"]) == ("2025-03-04", "2025-04-02")


def test_no_switch_where_there_are_no_people(team, browse):
    reader = browse(team, "source=www")
    assert reader.page.get_by_role("group", name="Count").count() == 0


def test_verdict_and_baseline_by_people(team, browse):
    reader = browse(team, f"tab=support&feature=has&{MARCH}")
    assert reader.text(".answer") == "Yes"
    assert "By people, it is 66.7% (4 of 6 people), below the threshold" in reader.text("#verdict")

    reader.press("People", ".toolbar")
    assert reader.text(".answer") == "No" and "% of people" in reader.text(".threshold")
    assert [row[2:] for row in reader.rows("#obstacles tbody")] == [
        ["1.5", "25.0%"],
        ["0.5", "8.3%"],
    ]
    reader = browse(team, f"tab=support&people=true&min=75&{MARCH}")
    assert "Met by 75.0% of people" in reader.text("#target")
