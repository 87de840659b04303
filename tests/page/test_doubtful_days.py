"""A day that is not complete never passes for a fall in traffic."""

from collections import Counter
from csv import DictReader
from datetime import UTC, datetime
from xml.etree.ElementTree import fromstring

from tests.harness import day
from tests.page.serving import switch_to

SHOW_SVG = """text => document.body.replaceChildren(
    new DOMParser().parseFromString(text, "image/svg+xml").documentElement)"""
OVERFLOW = """Math.max(...[...document.querySelectorAll("body > svg > text")]
    .map(text => text.getBBox()).map(box => box.x + box.width))
    - document.querySelector("svg").width.baseVal.value"""


def days(first, last, more=""):
    return f"from={day(first)}&to={day(last)}&{more}"


def test_doubtful_days_are_marked_and_missing_ones_have_no_figure(troubled, browse):
    reader = browse(troubled, days(15, 62, "measure=views&source=app"))
    assert reader.marks() == ["partial", "missing", "partial", "open", "unloaded"]
    rows = {row["from"]: (row["state"], row["views"]) for row in reader.trend()}
    assert rows[str(day(21))] == ("missing", None)
    assert rows[str(day(62))] == ("unloaded", None)
    assert "are missing, which is not the same as zero" in reader.text(".notice.info")
    assert "overdue" in reader.text(".notice.warning")

    # 15 March was a Saturday, so the first week has two days: fewer views, but a fair share.
    assert reader.press("Week").marks() == ["cut", "partial", "open"]
    assert reader.press("Share", "#trend").marks() == ["partial", "open"]


def test_a_download_says_what_it_holds_and_lacks(troubled, browse):
    query = days(15, 25, "source=app&browser=Chrome&os=Windows&by=day&rows=families")
    reader = browse(troubled, query, width=340, height=800)
    states = Counter(state for n, state in troubled.states().items() if 15 <= n <= 25)
    assert (states["missing"], states["partial"]) == (2, 2)

    rows = {
        row["from"]: row for row in DictReader(reader.download("the trend as CSV").splitlines())
    }
    assert reader.saved_as == (
        f"browsers-by-day_views_{day(15)}-to-{day(25)}_chrome-only-windows-only-source-app_"
        "2-days-missing-2-days-partial.csv"
    )
    # The purge took Chrome's views of day 23, and left the others.
    purged = rows[str(day(23))]
    assert (purged["state"], purged["views"], rows[str(day(24))]["views"]) == ("partial", "", "3")
    assert (purged["range_from"], purged["counted_in"]) == (str(day(15)), "views")
    assert purged["filters"] == "Chrome only; Windows only; source app"
    assert "are missing" in purged["gaps"]

    text = reader.download("the trend as SVG")
    assert "Chrome only · Windows only · source app" in "".join(fromstring(text)[3].itertext())
    reader.page.evaluate(SHOW_SVG, text)
    assert reader.page.evaluate(OVERFLOW) <= 0

    reader.open(days(15, 25, "rows=families&ranking_sort=-label"))
    names = [row["name"] for row in DictReader(reader.download("the table as CSV").splitlines())]
    assert names == list(reader.views()) == ["Safari", "Firefox", "Chrome"]
    assert list(reader.press("Chrome", "#ranking", "link").views()) == ["Chrome 141"]


def test_a_day_is_only_as_good_as_its_worst_source(troubled):
    rows = troubled.report("coverage", "--from", day(49), "--to", day(60))
    states = [row["state"] for row in rows]
    assert states == ["complete"] * 9 + ["open"] * 3
    assert [row["sources"] for row in rows[:2]] == [["app"], ["app", "late"]]


def test_comparisons_are_like_for_like_or_not_made(troubled, browse):
    reader = browse(troubled, days(25, 44))
    assert reader.figure("views") == "120"
    assert "No change vs" in reader.text("#views")
    assert "on the 16 days alike in both" in reader.text("#views")
    for query, reason in {
        days(24, 28): "too few days are complete",
        days(1, 10): "nothing earlier is stored",
        days(50, 55): "late did not run through both periods",
    }.items():
        assert reason in reader.go(query).text("#views")
        assert "Change" not in reader.text("#ranking thead")
        assert reader.page.locator(".change").count() == 0
    assert "No change vs" in reader.go(days(50, 55, "source=app")).text("#views")


def test_an_empty_page_says_why_and_shows_no_zero(troubled, browse):
    reader = browse(troubled, days(21, 22))
    assert "No records in this range" in reader.text("main")
    assert reader.text(".figure") == ""
    assert reader.press("Show every stored day", role="link").figure("views") == "399"
    assert "No views match" in reader.go("browser=Netscape").text("main")
    assert reader.press("Clear the filters", role="link").figure("leader") == "Chrome"


def test_old_or_short_records_do_not_pass_for_fresh_or_whole_ones(troubled, visit):
    reader = visit(troubled, days(-9, 10))
    assert "1 – 10 Mar 2025 (all the records of this range)" in reader.text("#trend header")  # noqa: RUF001
    columns = reader.page.locator("#views svg rect")
    faint = columns.evaluate_all("all => all.map(each => each.getAttribute('fill-opacity') < 1)")
    assert faint == [True] + [False] * 9
    assert "Records end" not in reader.text("#freshness")

    def just_loaded(route):
        rows = route.fetch().json()
        route.fulfill(json=[row | {"last_success": datetime.now(UTC).isoformat()} for row in rows])

    reader.page.route("**/api/status?*", just_loaded)
    assert "Records end on 29 Apr 2025" in reader.open().text("#freshness")


def test_dates_do_not_shift_with_the_viewers_zone(troubled, new_reader):
    east, west = (
        new_reader(switch_to(troubled), timezone_id=zone).open(days(1, 40, "by=week"))
        for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago")
    )
    assert east.text("main") == west.text("main")
    assert "1 Mar – 9 Apr 2025" in east.text("#trend header")  # noqa: RUF001
    assert "29 Apr 2025, 23:00" in east.text("#freshness")
