"""From a visitor's browser, through collector and load, to the Reach tab."""

import socket
import threading
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.harness import Project, at, wait_until
from tests.page.conftest import MARKUP
from tests.page.reader import percent
from tests.page.serving import serving
from tests.reach.fixtures import ONE, TWO, city, receive, site, waiting, watch, write_mmdb

MALAGA = city("Málaga", "ES", 36.72, -4.42)
RANGE = "tab=reach&from=2025-03-01&to=2025-03-02"
# A slice's colour, or that of its pattern.
FILLS = """all => all.map(slice => slice.getAttribute("fill")).map(fill => fill[0] === "#"
    ? fill : document.querySelector(`${fill.slice(4, -1)} rect`).getAttribute("fill"))"""
# Fires the probe's 30 s time-out once no other is pending, which is that of the target that hangs.
EARLY_TIMEOUT = """{
    const [start, stop, pending] = [setTimeout, clearTimeout, new Map()];
    window.setTimeout = (work, delay) => {
        const timer = start(work, delay);
        if (delay === 30000) pending.set(timer, work);
        return timer;
    };
    window.clearTimeout = timer => {
        stop(timer);
        if (!pending.delete(timer) || pending.size !== 1) return;
        [window.setTimeout, window.clearTimeout] = [start, stop];
        pending.forEach(work => work());
    };
}"""


def test_a_probe_on_a_host_page_ends_on_the_map(project, chromium, visit, tmp_path):
    cors, release, errors = {"Access-Control-Allow-Origin": "*"}, threading.Event(), []
    html = {"Content-Type": "text/html"}
    answers = {
        "answers": lambda _: (200, cors, "ok\n"),
        "block page": lambda _: (200, html, "<h1>Blocked. Look no further</h1>"),
        "forbids": lambda _: (451, cors, "ok"),
        "hangs": lambda _: release.wait(60) and None,
    }
    with ExitStack() as stack:
        targets = {name: stack.enter_context(site(answer)) for name, answer in answers.items()}
        stack.callback(release.set)
        # Ours, and bound so that nobody else can take it, but not listening.
        closed = stack.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))
        targets["closed"] = f"http://127.0.0.1:{closed.getsockname()[1]}"
        snippet = '<!doctype html><script async src="{}probe.js"></script>'
        host = stack.enter_context(site(lambda _: (200, html, snippet.format(collector))))
        located = write_mmdb(tmp_path / "a.mmdb", {"127.0.0.0/8": MALAGA | {"isp": "Telefónica"}})
        watch(project, targets=[*targets.values()], origins=[host], geoip=[located], expect="ok")
        project.settings["reach"]["timeout_seconds"] = 30
        collector = stack.enter_context(project.serving(command="collect"))
        page = stack.enter_context(chromium.new_context()).new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(EARLY_TIMEOUT)
        page.goto(host)
        wait_until(lambda: waiting(project) == 5)
    project.load()

    query = """select target, successes, timeouts, network_errors, wrong_status, wrong_content
        from report.daily_reach"""
    found = {target: counts for target, *counts in project.warehouse.run(query)}
    assert {name: found[url] for name, url in targets.items()} == {
        "answers": [1, 0, 0, 0, 0],
        "hangs": [0, 1, 0, 0, 0],
        "closed": [0, 0, 1, 0, 0],
        "forbids": [0, 0, 0, 1, 0],
        "block page": [0, 0, 0, 0, 1],
    }
    assert (errors, waiting(project)) == ([], 0)
    with serving(project):
        reader = visit(project, "tab=reach")
        assert reader.figure("failures") == "80.0%"
        assert reader.text("#map .place-name") == "Málaga 100%"


@pytest.fixture(scope="module")
def probed(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probed")
    records = {
        "192.0.2.1/32": MALAGA | {"isp": "Blocker"},
        "192.0.2.2/32": city("Málaga", "ES", 36.8, -4.5) | {"isp": MARKUP},
        "192.0.2.3/32": city("Málaga", "CO", 6.7, -72.73) | {"isp": "Fine"},
        "192.0.2.4/32": {"country_code": "SG", "isp": "Blocker"},
    }
    with Project(server, folder) as project:
        watch(project, geoip=[write_mmdb(folder / "all.mmdb", records)])
        receive(project, "192.0.2.1", 900, failure="timeout")
        receive(project, "192.0.2.1", 100, when=at(2))
        receive(project, "192.0.2.2", failure="network")
        receive(project, "192.0.2.3", 250, target=TWO)
        receive(project, "192.0.2.4", 30)
        receive(project, "10.0.0.1", 20)
        receive(project, "192.0.2.3", 5, when=at(3), failure="content", failures_only=True)
        project.load()
        receive(project, "192.0.2.1", 2)
        with serving(project):
            yield project


def pies(reader, where):
    """Each pie's radius and number of slices, the largest first."""
    read = "all => all.map(pie => [pie.lastChild.r.baseVal.value - 0.5, pie.children.length - 2])"
    return sorted(reader.page.locator(f"#map {where} .pie").evaluate_all(read), reverse=True)


def test_the_figures_are_the_warehouses_and_every_hit_is_in_a_pie(probed, browse):
    reader = browse(probed, RANGE)
    [(failures, hits)] = probed.warehouse.run(
        "select sum(failures), sum(hits) from report.daily_reach where day <= '2025-03-02'"
    )
    assert reader.figure("failures") == percent(failures, hits)
    assert "These figures lack 2 reports" in reader.text(".notice.warning")
    assert [(row[0], *row[3:]) for row in reader.rows("#providers tbody")] == [
        ("Blocker", "1,000", "900", "90.0%", "88.0%"),
        (MARKUP, "1", "1", "100%", "20.7%"),
    ]
    (spain, slices), (colombia, _) = pies(reader, ".viewport")
    assert (slices, (spain / colombia) ** 2) == (2, pytest.approx(1001 / 250, rel=0.01))
    assert reader.text("#map .unlocated text").endswith("Singapore Unknown")
    assert [(row["hits"], row["timeouts"]) for row in reader.trend()] == [(1201, 900), (100, 0)]
    assert reader.violations() == []

    # The failing city lies on top, though it is the largest.
    reader.page.locator("#map .viewport .pie").last.click()
    assert "901 of 1,001 hits" in reader.settle().text("#failures")
    reader.press("Remove the filter Málaga, Spain", role="link")
    reader.page.get_by_label("Target", exact=True).select_option(ONE)
    reader.settle().page.get_by_label("Provider", exact=True).select_option("Unknown")
    assert "0 of 20 hits" in reader.settle().text("#failures")
    assert pies(reader, ".viewport") == []


def test_every_failing_provider_is_there_and_a_blocked_target_stands_out(project, visit, tmp_path):
    records = {f"192.0.2.{n}/32": MALAGA | {"isp": f"Provider {n}"} for n in range(1, 20)}
    watch(project, geoip=[write_mmdb(tmp_path / "all.mmdb", records)])
    for number in range(1, 20):
        receive(project, f"192.0.2.{number}", 8, failure="timeout")
        receive(project, f"192.0.2.{number}", 2)
        receive(project, f"192.0.2.{number}", 10, target=TWO)
    project.load()

    cut = project.etl("report", "reach-providers", "--top", 18)
    assert "There are more rows than these 18; raise --top" in cut.err
    assert "more rows" not in project.etl("report", "reach-providers", "--top", 19).err
    with serving(project):
        reader = visit(project, RANGE)
        assert len(reader.download("the providers as CSV").splitlines()) == 1 + 19
        assert len(reader.press("Show all 19", role="link").rows("#providers tbody")) == 19
        assert reader.text("#map .place-name") == "Málaga 80.0%"
        assert "failure rate of its worst target" in reader.text("#map .footnotes")
        reader.download("the map as CSV")
        assert reader.saved.startswith(b"\xef\xbb\xbftarget,")
        fills = reader.page.locator("#map .slice").evaluate_all(FILLS)
        assert Counter(fills) == {"#b5182b": 19, "#5b9bd5": 19}


def test_choosing_a_providers_row_shows_that_rows_figures(probed, browse):
    reader = browse(probed, RANGE)
    reader.page.locator("#providers tbody").get_by_role("link", name="Blocker").click()
    assert "900 of 1,000 hits" in reader.settle().text("#failures")
    reader.press("Remove the filter Spain", role="link")
    assert "900 of 1,030 hits" in reader.settle().text("#failures")


def test_the_map_works_by_keyboard_and_keeps_its_view(probed, browse):
    reader = browse(probed, RANGE, width=380, height=800, scheme="dark")
    reader.page.locator("#map svg").focus()
    worst = f"Málaga, SpainBlocker to {ONE.removeprefix('https://')}900 of 1,000 failed90.0%"
    assert worst in reader.key("ArrowRight").text("#tooltip")
    assert "Málaga, Colombia" in reader.key("ArrowRight").text("#tooltip")
    view = reader.key("+").key("+").key("+").query["view"]
    assert len(pies(reader, ".viewport")) == 1
    assert "0 of 250 hits" in reader.key("Enter").text("#failures")
    assert (reader.query["view"], len(pies(reader, ".viewport"))) == (view, 1)
    assert len(pies(reader.key("0"), ".viewport")) == 2
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 380
    assert reader.violations() == []


def test_with_failures_only_in_the_range_there_is_no_rate_anywhere(probed, browse):
    reader = browse(probed, "tab=reach&range=all&trend=rate&source=app")
    assert reader.figure("failures") == "906"
    reader.page.locator("#map svg").focus()
    assert "%" not in reader.key("Home").text("body")


def test_the_maps_files_load_only_on_its_tab(probed, visit):
    reader = visit(probed, "tab=usage")
    assert not [url for url in reader.requests if "countries" in url or "topojson" in url]
    reader.press("Reach", role="link")
    assert len([url for url in reader.requests if "countries" in url or "topojson" in url]) == 2
