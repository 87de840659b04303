"""The filter of segments, their table, and who is in the way."""

import pytest

from tests.harness import CHROME, IE8, Project, at, day
from tests.page.conftest import MARKUP
from tests.page.serving import serving
from tests.segments.helpers import log, log_days, with_customers

MARCH = f"from={day(1)}&to={day(31)}"


@pytest.fixture(scope="module")
def customers(server, tmp_path_factory):
    with Project(server, tmp_path_factory.mktemp("customers")) as project:
        with_customers(project).source["retention_days"] = 400
        log_days(project, 27, 32)
        log(project, at(28), MARKUP, IE8, times=40, user=7)
        for number in range(12):
            log(project, at(30), f"Small {number}", CHROME, user=100 + number)
        project.load(at(33), only="usage")
        with serving(project):
            yield project


def test_the_table_ranks_segments_and_a_row_filters_the_page(customers, browse):
    reader = browse(customers, MARCH)
    rows = reader.rows("#by-segment tbody")
    assert rows[:3] == [
        ["Birch", "3", "30", "31 Mar"],
        ["Acme", "2", "15", "31 Mar"],
        [MARKUP, "1", "40", "28 Mar"],
    ]
    assert (len(rows), rows[-1][:3]) == (11, ["not recorded", "1", "5"])
    assert len(reader.press("Show all 15", role="link").rows("#by-segment tbody")) == 16

    reader.press("Birch", "#by-segment", role="link")

    assert reader.views() == {"Chrome": 20, "Internet Explorer": 10}
    assert "Birch" in reader.text("#ranking header")
    assert reader.violations() == []
    assert reader.press("People", ".toolbar").views() == {"Internet Explorer": 2, "Chrome": 1}


def test_under_a_filter_the_table_has_the_segments_that_match(customers, browse):
    reader = browse(customers, f"{MARCH}&browser=IE")
    assert reader.download("the segments as CSV").splitlines()[1].startswith("Birch,10,2,30,3,")
    assert reader.rows("#by-segment tbody") == [
        ["Birch", "2 of 3", "10 of 30", "31 Mar"],
        [MARKUP, "1 of 1", "40 of 40", "28 Mar"],
    ]


def test_a_segment_is_found_by_part_of_its_name_which_stays_text(customers, browse):
    reader = browse(customers, MARCH)
    reader.page.get_by_role("combobox", name="Segment").fill("ONERROR")
    reader.page.get_by_role("option", name=MARKUP).click()

    assert reader.settle().query["segment"] == MARKUP
    assert reader.views() == {"Internet Explorer": 40}
    assert reader.page.locator("main img").count() == 0
    assert "segment" not in reader.press(f"Remove the filter {MARKUP}", role="link").query


def test_who_is_in_the_way_stands_beside_the_verdict(customers, browse):
    reader = browse(customers, f"{MARCH}&tab=support&feature=has")
    assert [row[:2] for row in reader.rows("#who tbody")] == [
        *(["Birch", "2 of 3"], [MARKUP, "1 of 1"], ["Acme", "1 of 2"])
    ]
    assert reader.violations() == []

    reader.press("Birch", "#who", role="link")

    assert "66.7%" in reader.text("#verdict .verdict")
    assert "All segments" in reader.text("#tools header")
    assert reader.press("Usage", "#tabs", role="link").query["segment"] == "Birch"


@pytest.mark.parametrize("query", ["", "tab=support&feature=has"])
def test_nothing_of_it_shows_without_segments(healthy, browse, query):
    reader = browse(healthy, query)
    assert reader.page.locator("#segment-search, #by-segment, #who").count() == 0
    assert "segment" not in reader.text("main").lower()


def test_people_that_are_partial_or_under_an_old_name_are_said_to_be(project, browse):
    log_days(with_customers(project), 27, 32)
    project.load(at(33), only="usage")
    project.app.purge(at(28, "00:00"))
    project.app.run("update viewlog set customer = 'Acme Ltd' where customer = 'Acme'")
    project.load(at(33), only="usage")
    with serving(project):
        reader = browse(project, MARCH)
        assert "may be too low" in reader.text("#by-segment")
        assert "under other segments" in reader.text("#by-segment")
        reader = browse(project, f"{MARCH}&people=true&segment=Acme&tab=support&feature=has")
        assert reader.text("main").count("under other segments") == 2
