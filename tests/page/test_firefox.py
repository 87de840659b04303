"""The page's main uses, again in Firefox."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from marionette_driver.keys import Keys

from tests.page.reader import CELLS, FOLLOW, SETTLED, percent
from tests.page.serving import switch_to
from tests.page.test_figures import counted, total

LISTEN = """() => {
    window.errors = [];
    addEventListener("error", ({ message }) => errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
}"""


class FirefoxReader:
    """As `Reader`, whose Playwright cannot drive this browser."""

    def __init__(self, browser):
        self.browser = browser

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.browser.execute_script(script, arguments, sandbox=None)

    def settle(self):
        self.run(SETTLED)
        return self

    def go(self, query):
        self.run(FOLLOW, f"?{query}")
        return self.settle()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, selector):
        """With the button held for as long as a hand holds it."""
        control = self.find(selector)
        self.run("control => control.scrollIntoView({ block: 'center' })", control)
        mouse = self.browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=control).pointer_down().pause(200).pointer_up().perform()
        return self.settle()

    def keys(self, *keys):
        self.browser.actions.sequence("key", "keyboard").send_keys("".join(keys)).perform()
        return self.settle()

    def text(self, selector):
        return self.find(selector).get_property("textContent")

    def rows(self, selector):
        return self.run(CELLS, self.browser.find_elements("css selector", f"{selector} tr"))

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.browser.get_url()).query))


@pytest.fixture
def reader(firefox, healthy):
    firefox.navigate(switch_to(healthy))
    reader = FirefoxReader(firefox)
    reader.run(LISTEN)
    yield reader.settle()
    assert reader.run("() => errors") == []


def test_the_usage_tab_has_its_figures_and_works_by_keyboard_and_mouse(healthy, reader):
    now = counted(healthy, "browser_name")
    chrome = ["Chrome", f"{now['Chrome']:,}", percent(now["Chrome"], total(now))]
    assert reader.rows("#ranking tbody")[0][:3] == chrome
    assert "Chrome 142" in reader.text("#bubbles svg")

    assert reader.keys(Keys.TAB).text(":focus") == "Skip to the table"
    assert reader.keys(Keys.ENTER, Keys.ARROW_DOWN).text(":focus") == "Firefox"
    assert reader.keys(Keys.ENTER).query["browser"] == "Firefox"
    assert reader.text("#views .figure") == f"{now['Firefox']:,}"

    reader.browser.go_back()
    assert reader.settle().click("#trend svg").rows("#tooltip")[-1][::2] == ["Total", "100%"]
    assert reader.click("[data-key='bubble Chrome']").query == {"zoom": "Chrome"}
    reader.run("() => document.querySelector('#bubbles svg [tabindex=\"0\"]').focus()")
    assert reader.keys(Keys.END).text("#tooltip strong").startswith("Chrome 14")


def test_a_search_gives_the_verdict_and_no_click_is_lost_to_the_threshold(healthy, reader):
    now = counted(healthy, "browser_name")
    reader.go("tab=support").click("#feature").keys("has()", Keys.ENTER)
    assert "Which do you mean?" in reader.text(".matches")
    share = percent(now["Chrome"] + now["Safari"], total(now))
    verdict = reader.keys(Keys.ARROW_DOWN, Keys.ENTER).text(".verdict")
    assert verdict.startswith(f"No :has() works in {share} of views")

    reader.run("field => { field.focus(); field.select() }", reader.find(".threshold input"))
    query = reader.keys("12.345").click("[data-key='Range 7d']").query
    assert (query["min"], query["range"]) == ("12.345", "7d")
    assert reader.text(".answer") == "Yes"
    assert reader.run("f => f.scrollWidth <= f.clientWidth", reader.find(".threshold input"))
