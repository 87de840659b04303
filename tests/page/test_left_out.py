"""The page says what it leaves out of a log, and compares no requests with page views."""

from urllib.request import urlopen

import pytest

from tests.harness import CHROME, GOOGLEBOT, IE8, Project, at, day
from tests.logs.helpers import append, as_released, visit
from tests.page.serving import serving

FORGED = CHROME.replace("141.0.0.0", "50.0.9001.1500")


def days(first, last):
    return f"from={day(first)}&to={day(last)}"


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    """Ten days of requests, and then twenty of page views, with scanners."""
    with Project(server, tmp_path_factory.mktemp("site")) as site:
        site.settings["sources"] = {"logs": {"paths": "access.log"}}
        site.logs, log = site.settings["sources"]["logs"], site.folder / "access.log"
        log.write_bytes(b"".join(visit(n, CHROME, 5, 20) for n in range(1, 11)))
        as_released(site)
        for n in range(11, 31):
            others = visit(n, GOOGLEBOT, 1, 0) + visit(n, FORGED, 2, 0) + visit(n, IE8, 3, 0)
            append(log, visit(n, CHROME, 5, 20) + others)
        site.load(at(31))
        with serving(site):
            yield site


def test_each_reason_has_its_count_on_the_page_and_over_http(site, browse):
    reader = browse(site, days(21, 25))
    assert reader.figure("views") == "25"
    assert "5 by bots and tools, 10 forged and 15 unproven left out" in reader.text("#views")
    for tab in ("usage", "support"):
        text = reader.go(f"tab={tab}&{days(21, 25)}").text("main")
        assert "Left out: 5 views by bots and tools; 10 views under forged strings" in text
        assert "15 views under unproven strings" in text
    assert reader.go(f"bots=true&{days(21, 25)}").figure("views") == "55"
    assert "Left out" not in reader.text("main")
    with urlopen(f"{reader.url}api/browsers?{days(21, 25)}") as reply:
        assert "10 views under forged strings; 15 views under" in reply.headers["Report-Notes"]


def test_requests_are_marked_and_not_compared_with_page_views(site, browse):
    reader = browse(site, days(11, 15))
    assert "No comparison: some days count requests and others page views" in reader.text("#views")
    assert "counted in requests" not in reader.text(".notice")
    assert "counted in requests" in reader.go(days(9, 13)).text(".notice")
    for alike in (days(9, 10), days(21, 25)):
        assert " vs " in reader.go(alike).text("#views")
