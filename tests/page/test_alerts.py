"""An open alert is on the page, as text."""

from tests.harness import at
from tests.page.serving import serving


def test_open_alert_is_shown_on_its_subjects_tabs_until_it_is_accepted(project, app, browse):
    app.log_days(1, 9)
    project.load(at(9, "20:00"))
    alert = project.warehouse.value(
        "insert into warehouse.alerts (subject, source, kind, key, days, message, remedy) values "
        "('usage', 'app', 'lost', '', '{[2025-03-02,2025-03-04)}', 'Lost <b>.', 'Run `etl x`.') "
        "returning id"
    )

    with serving(project):
        for tab in ("", "tab=support"):
            reader = browse(project, tab)
            notices = reader.page.locator(".notice.warning", has_text=f"Alert {alert}")
            assert "(app, 2 \N{EN DASH} 3 Mar 2025): Lost <b>." in notices.inner_text()
            assert notices.locator("code").inner_text() == "etl x"

        project.etl("alerts", "accept", alert)
        assert "Alert" not in reader.open().page.locator("main").inner_text()
