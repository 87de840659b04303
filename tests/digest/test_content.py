"""What a digest says, of warehouses in every state."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.harness import CHROME, FIREFOX, GOOGLEBOT, IE8, IPHONE, Project, at
from tests.logs.helpers import visit
from tests.metrics.shop import Shop

# Days 3 to 9 are week 10 of 2025.
STEADY_WEEK, CHANGED_WEEK = (("--to", f"2025-W{number}") for number in (12, 13))
OLD_IPHONE = IPHONE.replace("16_3", "14_4").replace("16.3", "14.0")


def digest(project, *options):
    done = project.etl("digest", *options)
    assert done.code == 0, done.err
    return " ".join(done.out.split())


@pytest.fixture(scope="module")
def site(server, tmp_path_factory):
    """400 views on each of 32 days. On day 24 Internet Explorer's 40 move to Firefox."""
    with Project(server, tmp_path_factory.mktemp("site")) as project:
        app = project.app
        for number in range(1, 33):
            app.log(at(number), CHROME, 256, user=1)
            app.log(at(number), IPHONE, 100, user=2)
            app.log(at(number), IE8 if number < 24 else FIREFOX, 40, user=3)
            app.log(at(number), OLD_IPHONE, 4, user=4)
            app.log(at(number), GOOGLEBOT, 9, user=None)
        app.run("update viewlog set data_type = case user_id when 4 then '<b>Acme' else 'Bolt' end")
        project.source.update(retention_days=3650, segment_column="data_type")
        project.load(at(33))
        yield project


def test_an_unchanged_week_tells_of_no_change(site):
    text = digest(site, *STEADY_WEEK)
    assert text.startswith("Usage digest: 17 to 23 Mar 2025 NEEDS ATTENTION - The load of app is")
    assert "Views by people 2,800 no clear change against 10 to 16 Mar 2025" in text
    assert "People 4 in March 2025" in text
    assert "Leading browser Chrome 64.00% of views, 25.00% of people" in text
    assert "Phones and tablets 26.00% of views, 50.00% of people" in text
    assert "No share of views has clearly moved" in text
    assert "Became safe" not in text


def test_a_real_change_and_what_it_made_safe(site):
    text = digest(site, *CHANGED_WEEK, "--watch", "flexbox-gap", "--watch", "grid")
    assert "Firefox (browser) 0.00% 10.00% +10.0 pts" in text
    assert "Internet Explorer (browser) 10.00% 0.00% -10.0 pts" in text
    assert "Chrome (browser)" not in text
    crossed = site.report("features", *CHANGED_WEEK, "--crossed")
    safe = [row for row in crossed if row["crossed"] == "up"]
    assert f"No longer safe ({len(crossed) - len(safe)}): " in text
    assert f"Became safe ({len(safe):,}): {safe[0]['name']}" in text
    assert "Flexbox gap 99.00%" in text
    assert "safe by views, but not by people" in text
    assert "<b>Acme: 1 of 1 person; Bolt: 0.74 of 3 people, last seen 23 Mar" in text


def test_the_watch_list_has_the_forecasts_words(site):
    site.settings["digest"] = {"watch": ["view-transitions", "no-such-thing"], "min": "95%"}
    try:
        text = digest(site, *CHANGED_WEEK)
    finally:
        del site.settings["digest"]
    (forecast,) = site.report("forecast", "view-transitions", "--min", "95", "--to", "2025-03-30")
    assert forecast["outlook"] in text
    assert '"no-such-thing" in digest.watch names no one feature' in text
    assert site.etl("digest", "--watch", "no-such-thing").code == 2


def test_a_stale_warehouse_says_so_and_gives_no_figure(site):
    text = digest(site, "--period", "month")
    assert "No views are stored after 1 Apr 2025" in text
    assert "None of these days is loaded" in text
    assert "%" not in text


def test_html_fits_a_phone_and_fetches_nothing(site, chromium):
    markup = site.etl("digest", *CHANGED_WEEK, "--watch", "has", "--format", "html").out
    with chromium.new_context(viewport={"width": 360, "height": 700}) as context:
        page, requests = context.new_page(), []
        page.on("request", requests.append)
        page.set_content(markup)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert "<b>Acme" in page.inner_text("body")
    assert requests == []


def test_an_empty_and_then_a_young_warehouse(project, app):
    assert "No views are stored yet." in digest(project)
    app.log(now := datetime.now(UTC), CHROME, 5)
    project.load(now + timedelta(seconds=1))
    text = digest(project)
    assert "Counting began on" in text
    assert "ATTENTION" not in text
    text = digest(project, "--from", str(now.date()))
    assert "Views by people 5 " in text
    assert "Nothing is compared: nothing earlier is stored." in text


def test_alerts_and_a_failed_load_come_first_and_lost_days_are_no_change(project, app):
    app.log_days(1, 11)
    project.load(at(11, "23:00"))
    app.log_days(12, 17)
    app.purge(at(15, "00:00"))
    project.load(at(18))
    app.run("drop table viewlog")
    assert project.etl("load").code
    text = digest(project, "--to", "2025-W11")
    first, _, rest = text.partition(" USAGE ")
    assert project.alerts()[0]["message"] in first
    assert "The latest load of app failed." in first
    assert "Missing, which is not the same as no traffic: 12 to 14 Mar 2025." in rest
    assert "Nothing is compared" in rest
    assert "CHANGES" not in rest


def test_a_feature_that_hovers_at_the_line_is_no_news(project, app):
    """Grid works in 98.4% of views, but for 97.6% in the week of day 24."""
    for number in range(1, 39):
        old = 6 if 24 <= number <= 30 else 4
        app.log(at(number), CHROME, 250 - old)
        app.log(at(number), IE8, old)
    project.source.update(retention_days=3650, user_column=False)
    project.load(at(38, "23:00"))
    for week in ("2025-W13", "2025-W14"):
        assert project.report("features", "--to", week, "--crossed")
        assert "OF VIEWS None became safe." in digest(project, "--to", week)


def test_logs_alone_have_views_and_no_people(project):
    project.settings["sources"] = {"www": {"paths": ["access.log"]}}
    lines = (visit(number, CHROME, 3, 2) for number in range(1, 19))
    (project.folder / "access.log").write_bytes(b"".join(lines))
    project.load(at(18, "23:00"))
    text = digest(project, "--to", "2025-W11", "--watch", "has")
    assert "Views by people 21 no clear change" in text
    assert ":has() 100.00% safe now" in text
    assert "People" not in text


def test_a_month_says_what_it_meets_and_its_length_is_no_change(project, app):
    """A hundred visitors each day, none of whom comes again."""
    app.run(
        "insert into viewlog (user_id, viewtime, useragent) "
        "select n, timestamptz '2025-01-01 00:00+00' + n * interval '864 seconds', %s "
        "from generate_series(0, 9200) as n",
        CHROME,
    )
    project.source["retention_days"] = 3650
    project.load(at(34), only="usage")
    text = digest(project, "--from", "2025-03", "--watch", "has")
    assert "Views by people 3,100 no clear change against 25 Jan to 24 Feb 2025" in text
    assert "Each day is compared with the same weekday 5 weeks earlier." in text
    assert "People 3,100 in March 2025; no clear change against the month before" in text


def test_a_source_that_is_behind_is_told_as_the_terminal_tells_it(project, app):
    late = project.new_app()
    project.settings["sources"]["late"] = {"url": late.url, "retention_days": 365}
    app.log_days(1, 18)
    late.log_days(1, 5)
    assert project.etl("source", "confirm", "late").code == 0
    project.load(at(5, "23:00"), only="usage")
    del project.settings["sources"]["late"]
    project.load(at(18, "23:00"), only="usage")
    assert "Still open, so it may grow: 10 to 16 Mar 2025." in digest(project, "--to", "2025-W11")
    notes = project.etl("report", "browsers", "--to", "2025-W11").err
    assert "Still open, so it may grow: 7 days from 2025-03-10 to 2025-03-16." in notes


def test_metrics_alone_keep_their_currencies_apart(project):
    shop = Shop(project)
    shop.trade(1, 18)
    shop.pay(at(12), "5.50", currency="USD")
    shop.load(18)
    text = digest(project, "--to", "2025-W11")
    assert "sales, EUR 21 49 no clear change sales, USD 1 5.50" in text
    assert "Changes are against 3 to 9 Mar 2025." in text
    assert "USAGE" not in text
    assert "sales unknown" in digest(project)


def test_a_readers_rights_are_enough(site):
    role, url = site.new_role(site.warehouse)
    assert site.etl("db", "grant", role).code == 0
    asked = (*CHANGED_WEEK, "--watch", "has")
    assert site.etl("digest", *asked, env={"ETL_WAREHOUSE_URL": url}) == site.etl("digest", *asked)
