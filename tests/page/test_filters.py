"""The page's filters and folding, as `etl report` takes them."""

from tests.harness import CHROME, FIREFOX, at
from tests.page.serving import serving

HIDDEN_MAC = CHROME.replace("Windows NT 10.0; Win64; x64", "Macintosh; Intel Mac OS X 10_15_7")


def test_a_link_takes_rules_and_several_sources(healthy, browse):
    every = browse(healthy, "rows=versions").views()

    reader = browse(
        healthy, "rows=versions&browser=chrome+<+142&browser=Safari&source=app&source=shop"
    )

    assert reader.views() == {name: every[name] for name in ("Chrome 141", "Safari 16.3")}
    assert "app, shop · chrome < 142 or Safari only" in reader.text("#ranking")
    assert reader.page.get_by_label("Source").input_value() == "app, shop"


def test_a_click_on_a_major_leaves_its_minor_releases_out(project, app, visit):
    for version, times in {"8.0.0": 3, "8.1.0": 2}.items():
        app.log(at(1), CHROME.replace("Windows NT 10.0", f"Linux; Android {version}"), times)
    project.load(only="usage")

    with serving(project):
        reader = visit(project, "of=os&rows=versions").press("Android 8", "#ranking", "link")

        assert reader.figure("views") == "3"


def test_filters_tell_hidden_versions_from_known_ones_and_the_trend_keeps_unknown(project, app):
    for agent, times in {CHROME: 8, HIDDEN_MAC: 4, FIREFOX: 2, None: 1}.items():
        app.log(at(1), agent, times)
    project.load(only="usage")

    def rows(*arguments):
        return [list(row.values()) for row in project.report(*arguments)]

    assert rows("browsers", "--os", "macos", "--os-version", "hidden") == [["Chrome", 4, 100]]
    assert rows("usagedata", "--os-version", "10.14") == [["Firefox 115", 2]]
    assert rows("devices", "--browser-version", "unknown") == [["unknown", 1, 100]]
    assert [row[1:4] for row in rows("trend", "--top", "1")] == [
        ["Chrome", False, 12],
        ["Unknown", False, 1],
        [None, True, 2],
    ]
