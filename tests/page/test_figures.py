"""What is on the screen is what SQL counts from the facts, whichever control is used."""

import csv
import io
import json
from datetime import timedelta
from xml.etree import ElementTree

from tests.page.conftest import MARKUP
from tests.page.reader import percent

PEOPLE = "agent_kind not in ('bot', 'tool')"


def counted(site, column="browser_name", where=PEOPLE, ages=(30, 1)):
    """From the facts by agent, where the page reads the roll-ups."""
    first, last = (site.today - timedelta(days=age) for age in ages)
    rows = site.warehouse.run(
        f"select {column}, sum(usage_count)::int from report.dailyuseragentuse "
        "join report.useragents on id = useragent_id "
        f"where usage_date between %s and %s and {where} group by 1",
        first,
        last,
    )
    return dict(rows)


def total(counts):
    return sum(counts.values())


def test_it_opens_on_thirty_days_against_the_same_weekdays_before(healthy, browse):
    reader = browse(healthy)
    now, before = counted(healthy), counted(healthy, ages=(65, 36))
    assert reader.figure("views") == f"{total(now):,}"
    assert f"↑ {percent(total(now) - total(before), total(before))} vs" in reader.text("#views")
    assert "120 by bots and tools left out" in reader.text("#views")
    assert reader.figure("leader") == "Chrome"
    assert reader.figure("mobile") == percent(now["Safari"], total(now))
    points = 100 * (now["Firefox"] / total(now) - before["Firefox"] / total(before))
    share = percent(now["Firefox"], total(now))
    assert ["Firefox", f"{now['Firefox']:,}", share, f"↑ {points:.1f} pts"] in reader.rows()
    assert reader.text(".notice") == ""

    # The tail folds into Other, which is not Unknown, and nothing is lost or rounded to nothing.
    assert reader.rows()[-1][0] == "Other (6 more)"
    assert ["Unknown", "1", "<0.1%"] in [row[:3] for row in reader.rows()]
    assert total(reader.views()) == total(now)
    assert reader.press("Show all 17", role="link").views() == now


def test_range_source_and_bots_choose_the_views(healthy, browse):
    reader = browse(healthy, "tail=shown")
    assert reader.press("7 days").views() == counted(healthy, ages=(7, 1))
    end = healthy.today.day
    month = (end + (healthy.today - timedelta(days=end)).day - 1, end)
    assert reader.press("Last month").views() == counted(healthy, ages=month)
    assert reader.press("All").views() == counted(healthy, ages=(69, 0))
    reader.page.get_by_label("From", exact=True).fill(str(healthy.today - timedelta(days=50)))
    reader.page.get_by_label("To", exact=True).fill(str(healthy.today - timedelta(days=9)))
    assert reader.press("Apply").views() == counted(healthy, ages=(50, 9))
    reader.press("Include bots", role="checkbox")
    assert reader.views() == counted(healthy, where="true", ages=(50, 9))
    reader.page.get_by_label("Source").select_option("shop")
    shop = counted(healthy, where="source = 'shop'", ages=(50, 9))
    assert reader.settle().views() == shop
    assert reader.figure("views") == f"{total(shop):,}"


def test_a_click_on_a_row_filters_the_page_and_back_undoes_it(healthy, browse):
    reader = browse(healthy)
    reader.press("Chrome", "#ranking", "link")
    versions = counted(healthy, "'Chrome ' || browser_version", "browser_name = 'Chrome'")
    assert reader.views() == versions
    assert reader.figure("views") == f"{total(versions):,}"
    assert reader.rows("#matrix tbody") == [["Chrome", "100%", "100%"]]
    assert {row["name"] for row in reader.trend()} == set(versions)

    reader.press("OS").press("Versions", "#ranking")
    assert reader.views() == {"Windows 10/11": total(versions)}
    assert "cannot be told apart" in reader.text("#ranking .footnotes")
    reader.page.reload()
    assert reader.settle().views() == {"Windows 10/11": total(versions)}
    reader.press("Remove the filter Chrome", role="link").press("Device")
    devices = counted(healthy, "initcap(device_type)")
    assert sorted(reader.views().values()) == sorted(devices.values())
    reader.page.go_back()
    reader.page.go_back()
    assert reader.settle().views() == {"Windows 10/11": total(versions)}


def test_a_row_without_parts_is_broken_down_another_way(healthy, browse):
    reader = browse(healthy, "rows=versions").press("Chrome 142", "#ranking", "link")
    assert reader.views() == {"Windows": counted(healthy, "browser_version")["142"]}
    assert "100% of the filtered views" in reader.text("#leader")
    assert reader.press("Browser", ".section-bar").text("#trend h2") == "Views by day"


def test_other_is_one_figure_and_what_vanished_is_listed(healthy, visit):
    reader = visit(healthy, "bands=families")
    other = reader.views()["Other (6 more)"]
    assert reader.page.locator(f"#bubbles [aria-label^='Other: {other} views']").count()
    assert sum(row["views"] for row in reader.trend() if row["name"] == "Other") == other
    matrix = json.loads(reader.download("the matrix as JSON"))
    assert sum(cell["views"] for cell in matrix if cell["browser"] == "Other") == other
    swatches = reader.page.locator("#ranking .swatch")
    colours = swatches.evaluate_all("all => all.map(each => each.style.background)")
    assert len(set(colours)) == len(colours) == 12

    reader.page.route("**/api/changes?*", with_netscape_before)
    name, views, share, change = reader.go("range=7d&tail=shown").rows()[-1]
    assert (name, views, share, change) == ("Netscape", "0", "0%", "↓ 50.0 pts")
    changes = [row["change_in_points"] for row in json.loads(reader.download("the table as JSON"))]
    assert abs(sum(changes)) < 1e-4
    assert "share, against" in reader.download("the table as CSV")


def with_netscape_before(route):
    """Gives Netscape half of the views of the period before."""
    rows = route.fetch().json()
    halved = [row | {"change": row["share"] - row["previous_share"] / 2} for row in rows]
    route.fulfill(json=[*halved, {"name": "Netscape", "change": -50}])


def test_matrix_bubbles_and_sorting(healthy, browse):
    reader = browse(healthy)
    now = counted(healthy)
    (systems,) = reader.rows("#matrix thead")
    cells = {row[0]: dict(zip(systems, row, strict=True)) for row in reader.rows("#matrix tbody")}
    assert cells["Firefox"]["macOS"] == percent(now["Firefox"], total(now))
    assert cells["Firefox"]["Windows"] == "–"  # noqa: RUF001

    assert list(reader.press("Browser", "#ranking").views())[1:3] == ["App 1", "App 2"]
    assert list(reader.press("Views", "#ranking").views())[:2] == ["Chrome", "Firefox"]

    reader.page.locator("#bubbles [data-key='bubble Chrome 141'] circle").hover(force=True)
    old = counted(healthy, "browser_version")["141"]
    assert reader.rows("#tooltip") == [[f"{percent(old, total(now))} of views", f"{old:,} views"]]
    reader.page.mouse.down()
    reader.page.mouse.up()
    assert reader.settle().query["zoom"] == "Chrome"
    assert "Firefox" not in reader.text("#bubbles svg")
    assert "Firefox" in reader.press("← Zoom out", role="link").text("#bubbles svg")

    reader.page.locator("#matrix a[aria-label^='Safari on iOS']").click()
    assert reader.settle().figure("views") == f"{now['Safari']:,}"


def test_the_trend_adds_up_for_every_period(healthy, browse):
    reader = browse(healthy)
    for period in ("Day", "Week", "Month"):
        reader.press(period)
        sums = {}
        for row in reader.trend():
            sums[row["to"]] = sums.get(row["to"], 0) + row["views"]
        expected = counted(healthy, f"date_trunc('{period}', usage_date::timestamp)")
        assert list(sums.values()) == [views for _, views in sorted(expected.items())]
    names = {row["name"] for row in reader.press("Families", "#trend").trend()}
    assert {"Chrome", "Other", "Unknown"} <= names


def test_downloads_hold_the_figures_and_markup_stays_text(healthy, browse):
    reader = browse(healthy)
    assert reader.views()[MARKUP] == 20
    records = json.loads(reader.download("the table as JSON"))
    assert [record["views"] for record in records] == list(reader.views().values())
    lines = list(csv.DictReader(io.StringIO(reader.download("the table as CSV"))))
    assert f"'{MARKUP}" in [line["name"] for line in lines]
    matrix = json.loads(reader.download("the matrix as JSON"))
    assert sum(cell["views"] for cell in matrix) == total(counted(healthy))
    for chart in ("the bubble chart", "the trend"):
        image = ElementTree.fromstring(reader.download(f"{chart} as SVG"))
        assert MARKUP in "".join(image.itertext())
        assert not [node for node in image.iter() if node.tag.endswith("}img")]
    assert reader.press(MARKUP, "#ranking", "link").figure("views") == "20"
    assert reader.page.locator("main img, main script").count() == 0
