"""The page under a mouse, a keyboard and a finger, and under odd links and data."""

from datetime import UTC, datetime, timedelta

from tests.harness import CHROME, at
from tests.page.reader import IMPORT
from tests.page.serving import switch_to

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SMALL_CONTROLS = """controls => controls
    .map(control => [control, (control.closest("label") ?? control).getBoundingClientRect()])
    .filter(([, { height }]) => height > 0 && height < 43.5)
    .map(([control]) => control.outerHTML.slice(0, 90))"""
FOCUS = """() => {
    const focus = document.activeElement;
    return `${focus.closest("section")?.id} ${focus.closest(".scrolling, svg")?.localName}`;
}"""
CROWDED = """async load => {
    const [{ labels }, { bubbles }, { VIEWS }] = await Promise.all(
        ["charts/map-text", "charts/bubbles", "kit/unit"].map(name => load(`./${name}.js`)));
    const towns = [-30, -15, 0, 15, 30].flatMap(x => [-15, 0, 15].map(y => ({
        place: x || y ? { name: "Town" } : { name: "Madrid", mark: "80.0%" },
        at: [150 + x, 100 + y],
        r: 7,
    })));
    const members = Array.from({ length: 24 }, (_, age) => (
        { label: `Samsung Internet ${30 - age}`, short: "", colour: "#123456", views: 50 - age }));
    const families = [{ label: "Samsung Internet", colour: "#123456", members }];
    const chart = bubbles({ families, total: 1000, unit: VIEWS, width: 300, label: "" });
    return [labels(towns, 300, 260)[0].textContent, chart.textContent];
}"""


def test_no_click_or_typing_is_lost_when_a_field_is_left(healthy, browse):
    reader = browse(healthy, "tab=support&feature=has&feature=avif")
    page = reader.page
    threshold = page.locator(".threshold input")

    def type_then_click(minimum, control):
        threshold.fill(minimum)
        # As long as a hand holds the button, which is time enough to draw the page again.
        control.click(delay=250)
        return reader.settle().query

    assert type_then_click("90", page.get_by_role("button", name="7 days"))["range"] == "7d"
    query = type_then_click("91", page.get_by_role("link", name="Remove the filter AVIF"))
    assert (query["feature"], query["min"]) == ("has", "91")
    query = type_then_click("92", page.locator("#support-trend").get_by_text("Week", exact=True))
    assert (query["by"], query["min"]) == ("week", "92")
    type_then_click("99.999", page.locator("[data-key=copy]"))
    assert reader.text("[data-key=copy]") in ("Copied", "Copy the address bar")
    assert threshold.evaluate("field => field.scrollWidth <= field.clientWidth")

    menu = page.get_by_label("Source").element_handle()
    threshold.fill("93")
    assert reader.key("Enter").query["min"] == "93"
    assert menu.evaluate("menu => menu.isConnected")

    first = str(healthy.today - timedelta(days=3))
    reader.go("").page.get_by_label("From", exact=True).fill(first)
    page.get_by_label("Include bots").check()
    reader.settle().page.get_by_label("Source").select_option("app")
    assert reader.settle().press("Apply").query["from"] == first
    page.get_by_label("From", exact=True).fill("2020-01-01")
    reader.press("7 days")
    assert page.get_by_label("From", exact=True).input_value() == str(healthy.today - timedelta(7))


def test_a_table_or_chart_is_one_tab_stop_and_a_link_skips_to_the_table(healthy, visit):
    reader = visit(healthy, "tail=shown")
    page = reader.page
    assert reader.key("Tab").text(":focus") == "Skip to the table"
    first, second = (row[0] for row in reader.rows()[:2])
    assert reader.key("Enter").text(":focus") == first
    assert reader.key("ArrowDown").text(":focus") == second
    assert reader.key("Home").key("ArrowRight").text(":focus") == "Views"

    page.locator(".brand").focus()
    stops = []
    while not stops or stops[-1] != "matrix div":
        page.keyboard.press("Tab")
        stops.append(page.evaluate(FOCUS))
        assert len(stops) < 45, stops
    within = [stop for stop in stops if stop.endswith(("div", "svg"))]
    assert within == ["bubbles svg", "ranking div", "trend svg", "matrix div"]
    assert reader.key("ArrowRight").text("#tooltip strong").startswith("Chrome on ")


def test_on_a_phone_a_tap_shows_a_tooltip_and_the_controls_fit_a_finger(healthy, new_reader):
    reader = new_reader(switch_to(healthy), **PHONE).open()
    page = reader.page
    controls = page.locator("button, select, input, nav a, .chip, .more, .scrolling a, a.button")
    assert controls.evaluate_all(SMALL_CONTROLS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert "Tap a row" in reader.text(".hint")
    assert "Click" not in reader.text(".hint")
    city, bubble_labels = page.evaluate(CROWDED, page.evaluate_handle(f"() => {IMPORT}"))
    assert city == "Madrid 80.0%"
    assert "Samsung Internet 30 5.0%" in bubble_labels

    page.locator("#trend svg").tap()
    assert reader.rows("#tooltip")[-1][0] == "Total"
    cell = page.locator("#matrix .heat a").first
    cell.tap()
    assert "Tap again" in reader.text("#tooltip")
    assert reader.settle().query == {}
    cell.tap()
    assert reader.settle().query["browser"] == "Chrome"

    reader.go("tab=support&feature=has").page.locator("#verdict svg [role=img]").first.tap()
    assert reader.text("#tooltip strong") == "Supported"
    assert controls.evaluate_all(SMALL_CONTROLS) == []
    page.locator("#verdict h2").tap()
    assert reader.text("#tooltip") == ""


def test_a_link_with_the_password_shows_all_days_though_one_is_in_1900(project, app, new_reader):
    app.log_days(1, 10)
    app.log(datetime(1900, 1, 1, 12, tzinfo=UTC), CHROME)
    project.settings["serve"] = {"password": "open-sesame"}
    project.load(at(11, "12:00"), only="usage")
    with project.serving() as url:
        link = url.replace("//", "//reader:open-sesame@")
        reader = new_reader(link, permissions=["clipboard-read", "clipboard-write"]).open()
        assert reader.press("All").figure("views") == "61"
        assert "Nothing is stored for 2 Jan 1900 – 28 Feb 2025." in reader.text(".notice")  # noqa: RUF001
        assert reader.marks()[:2] == ["partial", "unloaded"]
        assert reader.text("#trend-title") == "Share of views by day"
        reader.press("Copy link").page.get_by_text("Copied").wait_for()
        copied = reader.page.evaluate("navigator.clipboard.readText()")
        assert copied.startswith(f"{url}?from=1900-01-01&")
        assert reader.go(copied.partition("?")[2]).figure("views") == "61"
        assert "works in" in reader.go("tab=support&feature=has&range=all").text(".verdict")

        assert "100 years" in reader.go("from=1500-01-01&to=2025-03-10").text("[role=alert]")
        assert reader.press("All").figure("views") == "61"
    reader.requests[:] = [each for each in reader.requests if not each.startswith(url)]
