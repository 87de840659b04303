"""The metrics tab, against the source's own rows."""

import csv
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import Project, at, day
from tests.metrics.shop import SALES, Shop
from tests.page.conftest import MARKUP
from tests.page.serving import serving

LARGE = "9007199254740993.01"


@pytest.fixture(scope="module")
def shop(server, tmp_path_factory):
    """Days 1 to 3 are of an earlier query, 5 and 6 missing, 7 partial, 20 empty and 30 open."""
    with Project(server, tmp_path_factory.mktemp("shop")) as project:
        shop = Shop(project)
        shop.trade(1, 19)
        shop.trade(21, 30)
        shop.load(4, "13:00")
        shop.purge(at(7, "09:00"))
        shop.pay(at(22), LARGE, currency="JPY")
        shop.pay(at(23), "-0.25", app=MARKUP, country="FR")
        shop.metric.update(query=SALES.replace("currency", "currency, country"))
        shop.metric["additive"] = ["country"]
        visits = {"source": "app", "query": "select paid_at as occurred_at from payments"}
        project.settings["metrics"]["visits"] = visits
        shop.load(30)
        with serving(project):
            yield shop


def days(first, last, more=""):
    return f"tab=metrics&from={day(first)}&to={day(last)}&{more}"


def test_totals_are_exact_and_keep_currencies_apart(shop, browse):
    reader = browse(shop.project, days(19, 28))
    euros = shop.app.value(
        "select sum(amount) from payments where currency = 'EUR' and paid_at between %s and %s",
        *(at(19, "00:00"), at(29, "00:00")),
    )
    assert reader.figure("total") == f"{euros} EUR" == "62.75 EUR"
    assert reader.figure("average") == "2.24 EUR"
    totals = [row[:2] for row in reader.rows("#series tbody")]
    assert totals == [["EUR", "62.75"], ["JPY", "9,007,199,254,740,993.01"]]
    assert f'"total": {LARGE},' in reader.download("the trend as JSON")
    lines = reader.press("Total", "#series").download("the totals as CSV").splitlines()
    assert [line.split(",")[:4] for line in lines[1:]] == [
        ["(all)", "JPY", "1", LARGE],
        ["(all)", "EUR", "28", "62.75"],
    ]
    assert "↓ 14.8%" in reader.go(days(18, 24)).text("#total")


def test_a_row_dated_1900_leaves_the_chart_to_the_stored_days(project, visit):
    shop = Shop(project)
    shop.trade(1, 10)
    shop.pay(datetime(1900, 1, 1, 12, tzinfo=UTC))
    shop.load(11)
    with serving(project):
        reader = visit(project, "tab=metrics&range=all")

    assert reader.figure("total") == "80 EUR"
    assert reader.text("#trend h2").endswith("by day")
    assert len(reader.rows("#periods tbody")) == 13
    assert "Nothing is stored for 2 Jan 1900" in reader.text(".notice")


def test_subjects_and_breakdowns_narrow_and_split_the_lines(shop, browse):
    reader = browse(shop.project, days(19, 28)).press("subject")
    assert f"{MARKUP} · EUR" in [row[0] for row in reader.rows("#series tbody")]
    assert reader.page.locator("#trend [data-series]").count() == 3
    assert reader.figure("total") == "62.75 EUR"
    reader.page.get_by_label("country", exact=True).select_option("FR")
    assert reader.settle().figure("total") == "-0.25 EUR"
    reader.page.get_by_label("subject", exact=True).select_option(MARKUP)
    (row,) = csv.DictReader(reader.settle().download("the totals as CSV").splitlines())
    assert (row["subject"], row["country"], row["total"]) == (f"'{MARKUP}", "FR", "-0.25")
    assert reader.saved_as.startswith(f"totals_metric-sales_{day(19)}-to-{day(28)}_subject-")
    reader.page.get_by_label("Metric", exact=True).select_option("visits")
    assert reader.settle().figure("events") == "29"
    assert reader.page.locator("#total").count() == 0


def test_doubtful_days_are_marked_and_only_a_complete_one_is_zero(shop, browse):
    reader = browse(shop.project, days(1, 32, "only_currency=EUR"))
    marks = ["partial", "earlier", "partial", "missing", "partial", "open", "unloaded"]
    assert reader.marks() == marks
    assert "are from an earlier definition" in reader.text(".notice.warning")
    assert "missing, which is not the same as zero" in reader.text(".notice.info")
    assert "No comparison" in reader.text("#total")
    rows = {row[0]: (row[2], row[-1]) for row in reader.rows("#periods tbody")}
    assert rows["Thu 20 Mar 2025"] == ("0", "")
    assert rows["Wed 5 Mar 2025"] == ("\N{EN DASH}", "Missing")
    assert rows["Sun 2 Mar 2025"] == ("7", "Earlier definition")
    weeks = {row[0][:2]: row[2] for row in reader.press("Week").rows("#periods tbody")}
    assert weeks["10"] == "49"
    assert "No records in this range" in reader.go(days(5, 6)).text("main")


def test_a_quiet_metric_shows_zeros_and_an_old_refund_shows_both_figures(project, visit):
    shop, now = Shop(project), datetime.now(UTC)
    for age, amount in ((40, "1"), (20, "2"), (20, "4"), (12, "8")):
        shop.pay(now - timedelta(days=age, microseconds=int(amount)), amount)
    project.load()
    shop.run("delete from payments where amount = 4")
    project.load()

    with serving(project):
        reader = visit(project, "tab=metrics&by=day")
        totals = [row[2] for row in reader.rows("#periods tbody")]
        assert Counter(totals) == {"0": 28, "6": 1, "8": 1}
        assert (reader.marks(), reader.figure("total")) == ([], "14 EUR")
        assert "not loaded" not in reader.text("main").lower()
        assert "Records end" not in reader.text("#freshness")
        both = "(EUR): 2 events totalling 6 stored, 1 event totalling 2 in the source"
        assert both in reader.text(".notice.warning")

        reader.go("tab=metrics&range=7d")
        assert reader.figure("events") == "0"
        assert "not loaded" not in reader.text("main").lower()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_it_is_accessible_and_fits_the_screen(shop, browse, scheme, width):
    reader = browse(
        shop.project, days(1, 32, "split=subject"), width=width, height=900, scheme=scheme
    )
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= width
    assert reader.violations() == []
