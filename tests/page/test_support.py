"""The "Can we use it?" tab gives the verdict that the counts give, to someone with a keyboard."""

import json
from datetime import timedelta
from math import ceil
from xml.etree import ElementTree

import pytest

from tests.harness import day
from tests.page.conftest import MARKUP
from tests.page.reader import IMPORT, percent
from tests.page.serving import serving
from tests.page.test_figures import counted, total
from tests.support.traffic import log_with_scanner

SEARCH = "#feature"


def views(site, ages=(30, 1)):
    """By browser, with the apps that have no known engine as Unknown."""
    known = "('Chrome', 'Firefox', 'Safari', 'Internet Explorer')"
    name = f"case when browser_name in {known} then browser_name else 'Unknown' end"
    return counted(site, name, ages=ages)


def options(reader):
    return reader.page.locator("[role=option] strong").all_text_contents()


def test_a_search_by_keyboard_gives_the_verdict_and_the_browsers_in_the_way(healthy, browse):
    reader, now = browse(healthy, "tab=support"), views(healthy)
    # :has() came with Chrome 105, Safari 15.4 and Firefox 121; this Firefox is 115.
    supported, everyone = now["Chrome"] + now["Safari"], total(now)
    reader.page.fill(SEARCH, ":has()")
    assert options(reader.settle())[0] == ":has()"
    assert reader.key("ArrowDown").text("[aria-selected=true] strong") == options(reader)[1]
    assert reader.key("ArrowUp").violations() == []
    assert reader.key("Enter").text(".verdict") == (
        f"No :has() works in {percent(supported, everyone)} of views, below the threshold of 98%."
    )
    assert reader.page.locator(f"{SEARCH}:focus[aria-expanded=false]").input_value() == ""
    lacking = now["Firefox"] + now["Internet Explorer"]
    assert f"Unsupported {percent(lacking, everyone)}" in reader.text("#verdict svg")
    assert f"Unknown {percent(now['Unknown'], everyone)}" in reader.text("#verdict svg")
    firefox = [f"{now['Firefox']:,}", percent(now["Firefox"], everyone)]
    assert reader.rows("#obstacles tbody")[0] == ["Firefox 115Unsupported", "121", *firefox]
    for part in ("tbody", "tfoot"):
        rows = reader.rows(f"#obstacles {part}")
        assert sum(int(row[2].replace(",", "")) for row in rows) == everyone - supported
    by_day = counted(healthy, "usage_date::text", "browser_name in ('Chrome', 'Safari')")
    assert {row["from"]: row["supported"] for row in reader.trend()} == by_day
    date = healthy.warehouse.value(
        "select to_char(data_date, 'FMDD Mon YYYY') from report.support_data"
    )
    assert f"Compatibility data of {date}" in reader.text("#verdict")
    assert MARKUP in reader.text("#obstacles")

    # An Enter that comes before the list still takes the exact match. <dialog> is in Firefox 98.
    reader.page.fill(SEARCH, "<dialog>")
    assert ":has() and <dialog> both work in" in reader.key("Enter").text(".verdict")
    assert [row[:3] for row in reader.rows("#each tbody")] == [
        [":has()", "No", percent(supported, everyone)],
        ["<dialog>", "Can't tell", percent(supported + now["Firefox"], everyone)],
    ]
    assert reader.press("Remove the filter :has()", role="link").query["feature"] == "dialog"
    reader.page.go_back()
    assert reader.settle().text(".chip") == ":has()× <dialog>×"  # noqa: RUF001
    assert reader.page.locator("main img, main script").count() == 0


def test_enter_takes_only_the_feature_that_is_meant(healthy, browse):
    reader = browse(healthy, "tab=support")
    for typed, offered in {".map()": "Array.prototype.map()", ":has(> img)": ":has()"}.items():
        reader.page.fill(SEARCH, typed)
        assert "feature" not in reader.settle().key("Enter").query
        assert "Which do you mean?" in reader.text(".matches")
        assert options(reader)[0] == offered
    assert reader.key("ArrowDown").key("Enter").query["feature"] == "css.selectors.has"
    reader.page.fill(SEARCH, "css layers")
    assert ":has() and Cascade layers both work" in reader.key("Enter").text(".verdict")


def test_the_threshold_is_exact_and_no_rounding_contradicts_it(troubled, browse):
    # Four of each day's six views have :has().
    reader = browse(troubled, f"tab=support&feature=has&from={day(2)}&to={day(9)}&min=66.7")
    assert "No :has() works in 66.67% of views, below" in reader.text(".verdict")
    assert "66.7%" not in reader.text("#verdict svg")
    reader.page.get_by_label("Threshold").first.fill("66.666")
    assert "Yes :has() works in 66.7% of views, which meets" in reader.key("Enter").text(".verdict")
    assert reader.query["min"] == "66.666"
    cases = [
        (98, 9796, 10**4),
        (98, 49, 50),
        (99.95, 9992, 10**4),
        (100, 99999, 10**5),
        (57.7, 577, 1000),
    ]
    written = """async ([load, cases]) => {
        const { currentThreshold } = await load("./tabs/support/threshold.js");
        return cases.map(([min, supported, total]) => {
            history.replaceState(null, "", `?min=${min}`);
            const { isMet, supportOf } = currentThreshold();
            return [isMet({ supported, total }), supportOf({ supported, total })];
        });
    }"""
    load = reader.page.evaluate_handle(f"() => {IMPORT}")
    assert reader.page.evaluate(written, [load, cases]) == [
        [False, "97.96%"],
        [True, "98.0%"],
        [False, "99.9%"],
        [False, "99.999%"],
        [True, "57.7%"],
    ]
    assert "such as 98" in reader.go("tab=support&min=0.98").text("[role=alert]")


def test_a_slow_search_never_overwrites_a_newer_one_and_a_redraw_leaves_typing_alone(
    troubled, visit
):
    reader, held = visit(troubled, "tab=support&feature=has"), []
    page = reader.page
    page.route("**/feature-search?*text=grid", lambda route: held.append(route))
    with page.expect_request("**/feature-search?*text=grid"):
        page.fill(SEARCH, "grid")
    page.fill(SEARCH, "avif")
    page.locator(SEARCH).evaluate("field => { field.onblur = () => (window.wasInterrupted = 1) }")
    reader.settle().go("tab=support&feature=has&range=7d")
    reader.release(held[0])
    assert options(reader)[0] == "AVIF"
    assert not page.evaluate("window.wasInterrupted")
    assert options(reader.key("Escape")) == []
    assert page.input_value(SEARCH) == "avif"
    page.fill(SEARCH, "zzzz")
    assert "Nothing matches" in reader.settle().text(".matches")


def test_before_a_search_it_shows_what_crossed_baseline_and_the_file(healthy, browse):
    now, before = views(healthy), views(healthy, (65, 36))
    # Firefox grew, so :has() fell below a threshold between its two shares.
    shares = [(each["Chrome"] + each["Safari"], total(each)) for each in (before, now)]
    minimum = round(sum(50 * part / whole for part, whole in shares), 1)
    reader = browse(
        healthy,
        f"tab=support&min={minimum}&crossed_tail=shown",
        width=360,
        height=800,
        scheme="dark",
    )
    fall = 100 * (shares[0][0] / shares[0][1] - shares[1][0] / shares[1][1])
    crossed = [":has()", "↓ Fell below", f"↓ {fall:.1f} pts", percent(*shares[1])]
    assert crossed in reader.rows("#crossed tbody")
    assert reader.figure("unjudged") == percent(now["Unknown"], total(now))
    assert reader.figure("target") == "2022"
    usable = healthy.warehouse.value(
        "select count(*) from (select array_agg(feature) as ids from report.features "
        "where kind = 'web-feature') as asked, report.feature_views(ids, %s, %s) "
        "where 100.0 * supported / total >= %s",
        healthy.today - timedelta(days=30),
        healthy.today - timedelta(days=1),
        minimum,
    )
    assert reader.figure("usable") == f"{usable:,}"
    modern = percent(now["Chrome"] + now["Safari"] + now["Firefox"], total(now))
    image = ElementTree.fromstring(reader.download("the Baseline years as SVG"))
    assert f"2020{modern}" in "".join(image.itertext())
    stats = json.loads(reader.download("browserslist-stats.json", role="link"))
    assert stats["firefox"]["115"] == pytest.approx(100 * now["Firefox"] / total(now), abs=1e-4)

    assert reader.go("tab=support").violations() == []
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "AVIF works in" in reader.press("AVIF", "#question", "link").text(".verdict")
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_doubtful_days_empty_ranges_and_unclear_names_are_explained(troubled, browse):
    def days(first, last):
        return f"tab=support&source=app&from={day(first)}&to={day(last)}"

    reader = browse(troubled, f"{days(15, 62)}&feature=has&by=day")
    assert reader.marks("#support-trend") == ["partial", "missing", "partial", "open", "unloaded"]
    assert {row["from"]: row["total"] for row in reader.trend()}[str(day(21))] is None
    assert "week, 22 – 28 Apr 2025, it is 66.7%" in reader.text("#verdict")  # noqa: RUF001
    assert "No records in this range" in reader.go(f"{days(21, 22)}&feature=has").text("main")
    assert "too few days are complete" in reader.go(days(24, 28)).text("#crossed")

    assert "could mean several" in reader.go(f"{days(2, 9)}&feature=map()").text("[role=alert]")
    reader.press("Array.prototype.map()", role="link")
    assert "Yes Array.prototype.map() works in 100%" in reader.text(".verdict")
    assert "No browser is in the way" in reader.text("#obstacles")
    assert 'no feature "zzzz"' in reader.go(f"{days(2, 9)}&feature=zzzz").text("[role=alert]")
    assert "feature" not in reader.press("Remove it", role="link").query
    reader.errors[:] = [error for error in reader.errors if "status of 400" not in error]


def test_where_the_unknown_views_decide_it_cannot_tell(healthy, browse):
    now = views(healthy)
    everyone, supported = total(now), now["Chrome"] + now["Safari"] + now["Firefox"]
    at_most = supported + now["Unknown"]
    minimum = round(50 * (supported + at_most) / everyone, 1)

    reader = browse(healthy, f"tab=support&feature=dialog&feature=es2017&min={minimum}")

    assert reader.text(".verdict") == (
        f"Can't tell <dialog> and ES2017 both work in {percent(supported, everyone)} of views, and "
        f"in up to {percent(at_most, everyone)} with the unknown ones. The threshold is {minimum}%."
    )
    needed = ceil(minimum * everyone / 100) - supported
    assert f"Yes if {needed} of the {now['Unknown']} unknown views" in reader.text("#verdict")
    assert [row[1] for row in reader.rows("#each tbody")] == ["Can't tell"] * 2
    assert reader.violations() == []


def test_the_targets_are_those_of_the_terminal(healthy, browse):
    reader = browse(healthy, "tab=support&feature=has&min=90")

    def printed(tool):
        return healthy.etl("export", "targets", "--cover", "90", "--for", tool).out.splitlines()

    lines, listed = reader.page.locator("#tools pre").all_text_contents()
    assert (lines.splitlines(), json.loads(listed)) == (printed("browserslist"), printed("esbuild"))
    assert "firefox >= 115" in lines
    assert "Not covered: Internet Explorer 8" in reader.text("#tools")
    assert reader.download("audience.json", role="link") == healthy.etl("export", "audience").out
    assert "No targets reach 100%" in reader.go("tab=support&feature=has&min=100").text("#tools")


def test_the_verdict_gives_the_share_with_the_unproven_put_back(project, visit):
    assert project.etl("load", log_with_scanner(project.folder / "access.log")).code == 0
    with serving(project):
        reader = visit(project, "tab=support&feature=has")

    assert "Yes :has() works in 100% of views" in reader.text(".verdict")
    put_back = "With 10 unproven views put back, it is 84.0%, below the threshold."
    assert put_back in reader.text("#verdict")
